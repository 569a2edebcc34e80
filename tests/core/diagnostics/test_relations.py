import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.analysis import analyze
from pca_core.diagnostics import (
    clear_relations,
    column_correlations,
    outside_relations,
    supplementary_correlations,
)
from pca_core.settings import Settings
from tests.core.simulated import analysis_of, noise, plane, table_of

VALUES = plane(0, 31, 4)


def relations_of(values, **outside):
    return {it.column: it for it in outside_relations(analyze(table_of(values, **outside)))}


def test_numbers_get_a_correlation_and_groups_eta_squared_on_the_rows_that_have_them():
    age = np.append(VALUES[:30, 0] + noise(1, 30, 1)[:, 0], np.nan)
    table = table_of(VALUES, age=("supplementary", age), site=("group", [*"abc" * 10, None]))
    analysis = analyze(table, Settings(left_out_rows=(0, 1, 2), flipped_axes=(2,)))
    found, pc2 = {it.column: it for it in outside_relations(analysis)}, analysis.scores()[:27, 1]
    line = stats.pearsonr(age[3:30], pc2)
    assert (found["age"].measure[1], found["age"].p[1]) == pytest.approx(tuple(line))
    assert supplementary_correlations(analysis, 2).PC2["age"] == pytest.approx(line.statistic)
    f, p = stats.f_oneway(*pc2.reshape(9, 3).T)
    assert (found["site"].measure[1], found["site"].p[1]) == pytest.approx((f / (f + 12), p))


def test_meaningless_columns_are_skipped():
    assert not relations_of(
        VALUES,
        same=("group", "a"),
        unique=("group", [f"g{row}" for row in range(31)]),
        flat=("supplementary", 1.0),
        blank=("supplementary", np.nan),
        never=("date", None),
    )


def test_many_small_groups_do_not_pass_for_an_effect():
    (pairs,) = relations_of(noise(0, 400, 3), pair=("group", np.arange(400) // 2)).values()
    assert pairs.share.min() > 0.4
    assert pairs.adjusted_share.max() < 0.15
    assert not clear_relations([pairs])


def test_a_batch_effect_past_the_kept_components_is_found_among_idle_columns():
    batch = np.arange(60) % 2
    values = 20 * noise(0, 60, 1) + noise(1, 60, 4) + np.outer(batch, [3, -3, 0, 0])
    idle = {f"x{at}": ("supplementary", noise(at + 2, 60, 1)[:, 0]) for at in range(20)}
    analysis = analyze(table_of(values, batch=("group", batch), **idle))
    assert analysis.kept == 1
    assert clear_relations(outside_relations(analysis)) == {"batch": [1]}


@pytest.mark.parametrize("layout", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", None])
@pytest.mark.parametrize("days", [range(0, 93, 3), [*range(12), *range(31, 43)]])
def test_drift_over_time_is_found_however_dates_are_written(layout, days):
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(list(days), "D")
    cells = dates.strftime(layout) if layout else dates
    found = relations_of(np.outer(days, [1, 2]), day=("date", cells))["day"]
    assert (found.kind, found.measure[0]) == ("time", pytest.approx(1))


def test_a_few_dates_are_batches_whose_effect_need_be_no_trend():
    days = np.repeat(["2024-01-01", "2024-01-02", "2024-01-03"], 5)
    found = relations_of(np.outer(days == days[5], [1, 2]), day=("date", days))["day"]
    assert (found.kind, found.share[0]) == ("groups", pytest.approx(1))


def test_column_correlations_match_numpy_when_raw_too():
    found = column_correlations(analysis_of(VALUES, standardize=False).axes, [3, 0, 1])
    assert_allclose(found, np.corrcoef(VALUES.T[[3, 0, 1]]))
