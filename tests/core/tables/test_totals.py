import numpy as np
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


@pytest.mark.parametrize("heads", [True, False])
def test_subtotals_stay_with_an_offer(heads):
    rows = [["Garden", *SUM]]
    for name, start in (("North", 0), ("Middle", 3), ("South", 6)):
        subtotal = [[name, *VALUES[start : start + 3].sum(axis=0).round(2)]]
        rows += subtotal + ROWS[start : start + 3] if heads else ROWS[start : start + 3] + subtotal
    table = read(rows)
    assert len(table.frame) == 12
    offer = notice(table, "subtotal_rows")
    assert offer.values["rows"] == ("North", "Middle", "South")
    assert_garden(read(rows, **offer.remedy.reading))


def test_small_counts_are_not_taken_for_totals():
    random = np.random.default_rng(0)
    for _ in range(60):
        counts = random.integers(0, 6, size=(random.integers(6, 20), 3)).tolist()
        assert not read([[f"r{at}", *row] for at, row in enumerate(counts)]).notices


def test_a_mean_on_top_and_a_total_at_both_ends():
    assert_garden(read([["Average", *VALUES.mean(axis=0).round(2)], *ROWS]))
    assert_garden(read([["Total", *SUM], *ROWS, ["Total", *SUM]]))


def test_a_big_firm_called_total_stays():
    assert len(read([*ROWS[:4], ["Total Energies", 900, 200, 300], *ROWS[4:]]).frame) == 10
