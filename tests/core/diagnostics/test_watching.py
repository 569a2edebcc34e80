"""Watching simulated processes whose faults are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.signal import lfilter
from sklearn.decomposition import PCA

from pca_core import InputError, Settings, analyze
from pca_core.diagnostics import has_reference_period, watch
from tests.core.simulated import plane, table_of


def process(values, reference=200, order=slice(None), **settings):
    count = len(values)
    period = np.where(np.arange(count) < reference, "good", "later")
    outside = {
        "period": ("group", period[order]),
        "hour": ("supplementary", np.arange(float(count))[order]),
    }
    outside["line"] = ("group", np.resize(["a", "b"], count)[order])
    table = table_of(values[order], **outside)
    return analyze(table, Settings(**{"where": ("period = good",), "keep": 2} | settings))


def faulty():
    values = plane(4, 400, 10)
    values[230, 1] += 30
    values[300:, 7] += 5
    return values


def test_the_alarm_begins_with_the_fault_and_not_with_a_spike():
    found, values = watch(process(faulty())), faulty()
    assert found.alarm.tolist() == list(range(300, 400))
    standard = (values - values[:200].mean(axis=0)) / values[:200].std(axis=0, ddof=1)
    pca = PCA(2).fit(standard[:200])
    scores = pca.transform(standard)
    squares = (standard - pca.inverse_transform(scores)) ** 2
    np.testing.assert_allclose(found.distances["q"], squares.sum(axis=1))
    np.testing.assert_allclose(found.distances["t2"], scores**2 @ (1 / pca.explained_variance_))
    parts = squares[300 : 300 + found.min_run].sum(axis=0)
    assert (found.causes.name, found.causes.index[0]) == ("q", "c7")
    np.testing.assert_allclose(found.causes, np.sort(parts / parts.sum())[::-1])
    assert found.limits.t2 >= 2 * (200**2 - 1) / (200 * 198) * stats.f.ppf(0.99, 2, 198)


def test_rows_are_taken_in_the_order_of_their_times():
    order = np.random.default_rng(0).permutation(400)
    found, in_order = watch(process(faulty(), order=order, time="hour")), watch(process(faulty()))
    assert order[found.alarm].tolist() == in_order.alarm.tolist()
    assert found.limits.q == pytest.approx(in_order.limits.q)


def test_an_alarm_stays_within_its_unit():
    values = plane(4, 400, 10)
    values[301::2, 7] += 5
    found = watch(process(values, time="hour", within=("line",)))
    assert found.alarm.tolist() == list(range(301, 400, 2))


def test_a_move_along_the_components_is_told_by_t2():
    values = plane(4, 400, 10)
    values[300:] += 8 * np.linalg.svd(values)[2][0] * values.std() * 3
    assert watch(process(values)).causes.name == "t2"


@pytest.mark.parametrize(("rows", "columns", "lag"), [(200, 8, 0), (30, 60, 0), (200, 8, 0.8)])
def test_a_steady_process_keeps_the_level(rows, columns, lag):
    series = (
        lfilter([1], [1, -lag], plane(seed, rows + 300, columns), axis=0) for seed in range(20)
    )
    found = [watch(process(values[50:], rows)) for values in series]
    assert sum(len(one.alarm) > 0 for one in found) <= 2
    beyond = pd.concat(
        one.distances[rows:][["t2", "q"]] > [one.limits.t2, one.limits.q] for one in found
    )
    assert beyond.mean().between(0.001, 0.02).all()


def test_only_a_stretch_of_rows_is_a_period():
    assert has_reference_period(process(faulty()))
    assert not has_reference_period(process(faulty(), where=("line = a",)))
    assert not has_reference_period(process(faulty(), where=()))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"reference": 400}, "no row to watch"),
        ({"reference": 10}, "20 or more"),
        ({"weights": "hour"}, "unweighted"),
    ],
)
def test_what_cannot_be_watched_is_refused(settings, reason):
    with pytest.raises(InputError, match=reason):
        watch(process(faulty(), **settings))
