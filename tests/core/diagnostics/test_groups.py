from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import pdist

from pca_core.analysis import analyze
from pca_core.diagnostics import compare_groups, compare_pairs, further_results, with_clusters
from pca_core.notices import InputError
from pca_core.settings import Settings
from tests.core.simulated import noise, plane, table_of


def grouped(values, labels, **settings):
    return analyze(table_of(values, g=("group", labels)), Settings(**settings))


def compared(values, labels, **settings):
    return compare_groups(grouped(values, labels, **settings), "g")


def andersons_r2(values, labels):
    """From the distances between rows alone."""

    def squares(rows):
        return (pdist(rows) ** 2).sum() / len(rows)

    return 1 - sum(squares(values[labels == it]) for it in set(labels)) / squares(values)


@pytest.mark.parametrize("settings", [{}, {"keep": 1}, {"keep": 3, "rotate": "promax"}])
def test_r2_is_permanovas_whatever_is_kept_and_passes_over_rows_without_a_group(settings):
    values, labels = plane(0, 31, 5), np.array([*"aabbbc" * 5, None])
    analysis = grouped(values, labels, **settings)
    test = compare_groups(analysis, "g")
    assert test.r2 == pytest.approx(andersons_r2(stats.zscore(values)[:30], labels[:30]))
    assert (test.names, test.sizes) == (("a", "b", "c"), (10, 15, 5))
    f = stats.f_oneway(*(analysis.scores()[labels == name] for name in "abc")).statistic
    assert_allclose(test.eta_squared, 2 * f / (2 * f + 27))


def test_p_is_near_that_of_every_possible_labelling_and_is_seeded():
    values, labels = noise(3, 11, 3), np.arange(11) < 5
    values[labels] += 0.8
    every = [andersons_r2(values, np.isin(range(11), it)) for it in combinations(range(11), 5)]
    exact = np.mean(np.array(every) >= every[0])
    first, again = (compared(values, labels, standardize=False) for _ in range(2))
    assert first.p == again.p == pytest.approx(exact, abs=3 * np.sqrt(exact / 999))


@pytest.mark.parametrize(("sizes", "columns"), [((8, 8, 8), 4), ((5, 6), 40)])
def test_random_labels_get_no_95_times_in_100(sizes, columns):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    analysis = grouped(plane(0, len(labels), columns), labels)
    random, tests = np.random.default_rng(0), []
    for _ in range(300):
        analysis.table.frame["g"] = random.permutation(labels)
        tests.append(compare_groups(analysis, "g"))
    assert 0.02 <= np.mean([test.differ for test in tests]) <= 0.08
    assert np.mean([test.differ_in_spread for test in tests]) <= 0.08
    assert np.mean([bool(test.axes) for test in tests]) <= 0.08


def test_groups_that_a_small_component_parts_differ_though_r2_is_slight():
    labels = np.arange(90) % 3
    values = 30 * noise(0, 90, 1) + noise(1, 90, 4) + np.outer(labels == 2, [3, -3, 0, 0])
    analysis = grouped(values, labels)
    test = compare_groups(analysis, "g")
    assert (test.p > 0.05, test.differ, test.axes) == (True, True, (1,))
    assert compare_pairs(analysis, test).differ.tolist() == [False, True, True]


def test_only_the_pairs_that_differ_are_found_after_holms_correction():
    labels = np.repeat([*"abcd"], 12)
    values = noise(0, 48, 3) + 4 * (labels == "d")[:, None]
    analysis = grouped(values, labels, standardize=False)
    pairs = compare_pairs(analysis, compare_groups(analysis, "g")).set_index(["first", "second"])
    assert pairs.index[pairs.differ].tolist() == [("a", "d"), ("b", "d"), ("c", "d")]
    assert pairs.p["a", "d"] == pytest.approx(6 / 1000)
    assert pairs.r2["a", "b"] == pytest.approx(andersons_r2(values[:24], labels[:24]))


def test_a_small_scattered_group_differs_in_spread_and_not_in_position():
    labels = np.arange(48) < 8
    scale = np.where(labels, 3, 1)[:, None]
    tests = [compared(noise(seed, 48, 5) * scale, labels) for seed in range(40)]
    assert np.mean([test.p < 0.05 for test in tests]) > 0.4
    assert np.mean([test.differ for test in tests]) <= 0.15
    assert all(test.differ_in_spread for test in tests)
    values = noise(0, 48, 5) * scale + 6 * labels[:, None]
    both = compared(values, labels, standardize=False)
    assert (both.differ, both.differ_in_spread) == (True, True)
    assert both.spreads[1] == pytest.approx(np.sqrt(values[:8].var(axis=0).sum()))


def test_a_shift_is_not_taken_for_spread():
    labels = np.arange(30) < 8
    tests = [compared(noise(seed, 30, 4) + 9 * labels[:, None], labels) for seed in range(40)]
    assert all(test.differ for test in tests)
    assert np.mean([test.differ_in_spread for test in tests]) <= 0.15


@pytest.mark.parametrize(
    ("sizes", "ways"), [((3, 3), 10), ((2, 2, 2), 15), ((1, 19), 20), ((3, 4), 35), ((4, 4), 35)]
)
def test_with_twenty_ways_to_label_the_rows_or_fewer_nothing_can_be_shown(sizes, ways):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    test = compared(noise(0, len(labels), 3) + 50 * labels[:, None], labels)
    assert test.min_p == pytest.approx(1 / ways)
    assert (test.too_few_rows, test.differ) == (ways <= 20, ways > 20)


def test_a_long_table_is_tested_on_a_sample_that_keeps_a_rare_group(monkeypatch):
    monkeypatch.setattr("pca_core.diagnostics.groups.MAX_OPERATIONS", 1)
    labels = np.arange(3_000) < 10
    values = noise(0, 3_000, 3) + 2 * labels[:, None]
    test = compared(values, labels, standardize=False)
    assert (test.rows_tested, test.differ) == (400, True)
    assert test.r2 == pytest.approx(andersons_r2(values, labels))


@pytest.mark.parametrize(
    ("column", "code"),
    [
        ("Cluster", "circular_test"),
        ("analysed", "circular_test"),
        ("same", "one_group"),
        ("blank", "one_group"),
        ("own", "no_replicates"),
        ("c0", "not_groups"),
    ],
)
def test_what_cannot_be_tested_is_refused_and_absent_from_the_json(column, code):
    table = table_of(
        noise(0, 12, 3),
        analysed=("category", [*"ab" * 6]),
        same=("group", "a"),
        blank=("group", None),
        own=("group", [*"abcdefghijkl"]),
    )
    analysis = with_clusters(analyze(table), 2)
    with pytest.raises(InputError) as refused:
        compare_groups(analysis, column)
    assert refused.value.notice.code == code
    assert list(further_results(analysis, column)) == ["cluster_sizes"]
