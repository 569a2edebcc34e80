import numpy as np
import pandas as pd
import pytest

from pca_core.tables import read_table
from tests.core.tables.garden import (
    HEADER,
    ROWS,
    VALUES,
    assert_garden,
    codes,
    lines,
    measured,
    notice,
)

SUM = VALUES.sum(axis=0).round(2).tolist()


def read(rows, **options):
    return read_table(lines([HEADER, *rows]).encode(), **options)


@pytest.mark.parametrize("name", ["Total", "Tổng cộng", "Whole garden", ""])
@pytest.mark.parametrize("place", [0, 4, 9])
def test_a_total_is_left_out_until_undone(name, place):
    rows = [*ROWS[:place], [name, *SUM], *ROWS[place:]]
    table = read(rows)
    assert_garden(table)
    assert name in notice(table, "total_rows").text
    assert len(read(rows, **table.notices[0].remedy.reading).frame) == 10


@pytest.mark.parametrize(
    "foot",
    [
        [["Total", SUM[0], "", ""]],
        [["Total", SUM[0], SUM[1], 5.1]],
        [["Total", *np.round(SUM, 1)]],
        [["Mean", *VALUES.mean(axis=0).round(1)], ["SD", *VALUES.std(axis=0).round(2)]],
        [
            ["Garden average", *VALUES.mean(axis=0).round(1)],
            ["CV (%)", 9, 8, 7],
            ["LSD 5%", 1, 2, 1],
        ],
        [["Min", *VALUES.min(axis=0)], ["Max", *VALUES.max(axis=0)]],
        [["Total", *SUM], ["Average", *VALUES.mean(axis=0).round(2)]],
    ],
)
def test_partial_and_rounded_totals_and_means(foot):
    assert_garden(read(ROWS + foot))


def test_a_total_under_row_numbers():
    rows = [[at, *row[1:]] for at, row in enumerate(ROWS, 1)]
    table = read([*rows, ["Total", *SUM]])
    assert_garden(table)
    assert "stray_words" not in codes(table)


def test_a_total_ignores_missing_codes():
    rows = [*ROWS, ["Oak", -999, -999, 1], ["Garden", SUM[0], SUM[1], SUM[2] + 1]]
    assert read(rows).row_names([9]) == ["Oak"]
    assert len(read(rows).frame) == 10


@pytest.mark.parametrize(
    "row", [["Giant", 400, 70, 50], ["Giant", SUM[0], 7, 5], ["Total", 45, 8, 5], ["Max", 45, 8, 5]]
)
def test_a_row_that_does_not_add_up_stays(row):
    np.testing.assert_array_equal(measured(read([*ROWS, row]))[-1], row[1:])


def test_small_counts_are_not_taken_for_totals():
    random = np.random.default_rng(0)
    for _ in range(60):
        counts = random.integers(0, 6, size=(random.integers(6, 20), 3)).tolist()
        assert not read([[f"r{at}", *row] for at, row in enumerate(counts)]).notices


@pytest.mark.parametrize(
    ("changes", "is_total"),
    [([3, -2, 1, -1, -3, 2, 1], False), ([31.5, -20.2, 14.1, -9.3, 2.6], True)],
)
def test_a_sum_of_mixed_signs_needs_more_than_a_digit_or_two(changes, is_total):
    values = np.array([changes, changes[::-1], np.roll(changes, 2)]).T
    rows = [[f"r{at}", *row] for at, row in enumerate([*values, values.sum(axis=0).round(1)])]
    assert len(read(rows).frame) == len(rows) - is_total


def test_a_mean_on_top_and_a_total_at_both_ends():
    assert_garden(read([["Average", *VALUES.mean(axis=0).round(2)], *ROWS]))
    assert_garden(read([["Total", *SUM], *ROWS, ["Total", *SUM]]))


@pytest.mark.parametrize("name", ["", "Whole garden"])
@pytest.mark.parametrize("place", [0, 9])
@pytest.mark.parametrize("decimals", [2, 15])
def test_a_mean_that_is_not_called_one(name, place, decimals):
    mean = [name, *VALUES.mean(axis=0).round(decimals)]
    table = read([*ROWS[:place], mean, *ROWS[place:]])
    assert_garden(table)
    assert codes(table) == ["total_rows"]


@pytest.mark.parametrize("decimals", [0, 1, 2])
def test_an_ordinary_row_near_the_mean_stays(decimals):
    near = VALUES.mean(axis=0).round(decimals) + np.array([0, 0, 0.02 * (decimals == 2)])
    assert len(read([*ROWS, ["Oak", *near]]).frame) == 10


def test_a_row_of_zeros_under_sparse_counts_stays():
    counts = np.vstack([np.tile(np.eye(40, dtype=int) * 15, (3, 1)), np.zeros(40, int)])
    assert len(read_table(lines([[f"s{n}" for n in range(40)], *counts]).encode()).frame) == 121


def test_a_big_firm_called_total_stays():
    assert len(read([*ROWS[:4], ["Total Energies", 900, 200, 300], *ROWS[4:]]).frame) == 10


MISLEADING = ["N", "F", "P", "P54", "SD", "SE", "Max", "Min", "Mean", "TB", "Total", "All", "CV"]


def invented(random, rows, columns):
    """Lengths, skewed amounts, ratings or changes, as people would round them."""
    shape = (rows, columns)
    return [
        random.normal(50, 10, shape).round(1),
        random.lognormal(3, 1, shape).round(2),
        random.integers(1, 6, shape).astype(float),
        random.normal(0, 10, shape).round(2),
    ][random.integers(4)]


@pytest.mark.parametrize("seed", range(60))
def test_whatever_the_labels_a_table_plus_its_total_reads_as_the_table(seed):
    random = np.random.default_rng(seed)
    count = int(random.choice([8, 15, 40, 400]))
    values = invented(random, count, int(random.integers(3, 7)))
    names = [f"P{at}" for at in range(count - 7)] + random.permutation(MISLEADING)[:7].tolist()
    kinds = random.choice(random.choice(MISLEADING, 3), count)
    rows = [[name, kind, *row] for name, kind, row in zip(names, kinds, values, strict=True)]
    total = [
        random.choice(["Total", "Tổng cộng", "Everyone", ""]),
        "",
        *values.sum(axis=0).round(2),
    ]
    header = ["plot", "kind", *"abcdef"[: values.shape[1]]]
    for table in (rows, [*rows, total]):
        np.testing.assert_array_equal(
            measured(read_table(lines([header, *table]).encode())), values
        )


def test_a_statistical_summary_at_the_foot():
    summary = pd.DataFrame(VALUES).describe().round(3).reset_index().to_numpy().tolist()
    table = read(ROWS + summary)
    assert_garden(table)
    assert notice(table, "total_rows").values["count"] == 8


def test_a_grade_called_average_is_no_mean():
    near = VALUES.mean(axis=0).round(1) + 0.1
    rows = [[*row, "Trung bình"] for row in [*ROWS, ["Oak", *near]]]
    assert len(read_table(lines([[*HEADER, "grade"], *rows]).encode()).frame) == 10


@pytest.mark.parametrize("rest", [VALUES.mean(axis=0)[1:].round(2), [SUM[1], 5.0]])
def test_a_row_of_sums_and_means(rest):
    rows = [*ROWS, ["Garden", SUM[0], *rest]]
    assert_garden(table := read(rows))
    assert len(read(rows, **table.notices[0].remedy.reading).frame) == 10


@pytest.mark.parametrize("name", ["Total", "Garden"])
def test_a_row_beneath_the_total_stays_unless_it_is_a_statistic(name):
    assert_garden(read([*ROWS, [name, *SUM], ["% of last year", 104, 98, 101]]))
    late = read([*ROWS[:8], [name, *VALUES[:8].sum(axis=0).round(2)], ROWS[8]])
    assert_garden(late)
    assert notice(late, "total_rows").values["rows"] == (name,)


@pytest.mark.parametrize("name", ["Total", "Everyone"])
@pytest.mark.parametrize("place", [999, 1000])
def test_a_row_that_the_total_counts_stays_however_little_it_adds(name, place):
    values = np.random.default_rng(0).normal(50, 10, (1000, 3)).round(1)
    rows = [[f"r{at}" if at < 999 else "SD", *row] for at, row in enumerate(values)]
    rows.insert(place, [name, *values.sum(axis=0).round(1)])
    np.testing.assert_array_equal(measured(read(rows)), values)


def test_a_lone_median_goes_if_it_is_one():
    assert_garden(read([*ROWS, ["Median", *np.median(VALUES, axis=0)]]))
    assert len(read([*ROWS, ["Median", 44.1, 8.2, 5.4]]).frame) == len(ROWS) + 1
