import numpy as np
import pandas as pd
import pytest

from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, read_table
from pca_core.tables.meaning import subtotals
from tests.core.tables.garden import HEADER, ROWS, VALUES, codes, lines, measured, notice


def read(rows, **options):
    return read_table(lines([HEADER, *rows]).encode(), **options)


def grouped(values, sizes, above, name="Region {}", summary=np.nansum):
    rows = []
    for at, part in enumerate(np.split(values, np.cumsum(sizes)[:-1])):
        head = [[name.format(at), *summary(part, axis=0).round(2)]]
        body = [[f"place {at}.{place}", *row] for place, row in enumerate(part)]
        rows += head + body if above else body + head
    return rows


def amounts(rows, seed=0):
    return np.random.default_rng(seed).lognormal(3, 1, (rows, 3)).round(1)


@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize("name", ["Region {}", "Subtotal", "Cộng", ""])
@pytest.mark.parametrize("sizes", [(3, 3, 3), (12, 3), (5, 1, 9, 2, 30)])
def test_subtotals_go(sizes, name, above):
    values = amounts(sum(sizes))
    table = read(grouped(values, sizes, above, name))
    np.testing.assert_array_equal(measured(table), values)


def test_the_total_and_the_subtotals_each_have_their_own_undo():
    rows = [["Garden", *VALUES.sum(axis=0).round(2)], *grouped(VALUES, (3, 3, 3), True)]
    table = read(rows)
    total, parts = notice(table, "total_rows"), notice(table, "subtotal_rows")
    assert parts.values["rows"] == ("Region 0", "Region 1", "Region 2")
    assert read(rows, **total.remedy.reading).row_names([0, 1]) == ["Garden", "place 0.0"]
    kept = read(rows, **parts.remedy.reading)
    assert len(kept.frame) == 12
    assert notice(kept, "subtotals_kept").remedy.reading == {"totals": "all"}


@pytest.mark.parametrize("above", [True, False])
def test_three_levels(above):
    values, rows = amounts(60), []
    for at, part in enumerate(np.split(values, 3)):
        head, body = [[f"Land {at}", *part.sum(axis=0).round(1)]], grouped(part, (4, 9, 7), above)
        rows += head + body if above else body + head
    table = read([*rows, ["Total", *values.sum(axis=0).round(1)]])
    np.testing.assert_array_equal(measured(table), values)


def test_parts_with_gaps_rounding_mixed_signs_and_a_rate():
    exact = np.random.default_rng(1).normal(20, 300, (40, 3))
    exact[[3, 17], [0, 1]] = np.nan
    rows = [[name, *np.round(row, 1)] for name, *row in grouped(exact, (9, 11, 8, 12), True)]
    np.testing.assert_array_equal(measured(read(rows)), exact.round(1))
    rows = [
        [*row[:3], round(row[1] / row[2], 2)] for row in grouped(amounts(30), (9, 11, 10), True)
    ]
    assert len(read(rows).frame) == 30


def test_means_of_groups_go_if_they_are_called_so():
    values = amounts(30)
    table = read(grouped(values, (9, 11, 10), False, "Mean", np.mean))
    np.testing.assert_array_equal(measured(table), values)


def test_totals_that_are_listed_apart_from_their_parts():
    women, men = amounts(10, 1), amounts(10, 2)
    blocks = {"Women": women, "Men": men, "Total": (women + men).round(1)}
    table = read([[name, *row] for name, block in blocks.items() for row in block])
    np.testing.assert_array_equal(measured(table), np.vstack([women, men]))


@pytest.mark.parametrize(
    "more",
    [
        [["Total Corn Flakes", 44, 8, 5], ["Total Raisin Bran", 41, 9, 4], ["Total", 47, 7, 6]],
        [["4 pieces", 16.4, 2.76, 1.88], ["6 pieces", 24.7, 4.13, 2.83], ["10", 41.1, 6.89, 4.71]],
    ],
)
def test_brands_and_portions_are_no_subtotals(more):
    table = read([*ROWS[:5], *more, *ROWS[5:]])
    assert len(table.frame) == 12
    assert not table.notices


@pytest.mark.parametrize("seed", range(10))
def test_chance_makes_no_subtotals(seed):
    random = np.random.default_rng(seed)
    size = random.lognormal(3, 1.5, (500, 1))
    panel = np.repeat(amounts(100, seed), 5, axis=0) * (random.random((500, 1)) < 0.6)
    for values in (random.poisson(1.2, (500, 3)), (size * [1, 2.2, 37]).round(2), panel):
        assert len(read([[f"r{at}", *row] for at, row in enumerate(values)]).frame) == 500


@pytest.mark.parametrize("sizes", [[7] * 300, [700, 900, 500]])
def test_a_long_table_loses_the_same_rows_in_memory_and_as_a_stream(sizes, tmp_path, monkeypatch):
    monkeypatch.setattr(subtotals, "FIRST_ROWS_SEARCHED", 200)
    monkeypatch.setattr(subtotals, "WINDOW", 1900)
    values, path = amounts(2100), tmp_path / "long.csv"
    path.write_text(lines([HEADER, *grouped(values, sizes, False)]))
    table = read_table(path)
    np.testing.assert_array_equal(measured(table), values)
    assert codes(table) == ["subtotal_rows"]
    streamed = fit_stream([path], ReadOptions(), Settings())
    assert streamed.notices[0] == table.notices[0]
    np.testing.assert_allclose(streamed.model.mean, values.mean(axis=0))


@pytest.mark.parametrize("above", [True, False])
def test_subtotals_in_a_block_of_their_own_go(above):
    values = amounts(20)
    rows = grouped(values, (5, 1, 9, 5), True)
    rows.sort(key=lambda row: row[0].startswith("Region") != above)
    np.testing.assert_array_equal(measured(read(rows)), values)


def test_a_block_that_sums_the_rows_of_each_name_goes():
    men, women = amounts(12), amounts(12, seed=1)
    blocks = ((men + women).round(1), men, women)
    rows = [[f"town {at}", *row] for block in blocks for at, row in enumerate(block)]
    np.testing.assert_array_equal(measured(read(rows)), np.vstack([men, women]))


def test_two_blocks_that_only_balance_stay():
    assets = amounts(12)
    debts = (np.random.default_rng(1).dirichlet([5] * 4, 3).T * assets.sum(axis=0)).round(1)
    values = np.vstack([assets, debts])
    table = read([[f"item {at}", *row] for at, row in enumerate(values)])
    np.testing.assert_array_equal(measured(table), values)


@pytest.mark.parametrize(
    ("factors", "ratio", "left_out"), [(2, 1.001, ()), (2, 1, (300,)), (10, 1.001, (300,))]
)
def test_columns_that_follow_from_others_are_no_further_proof_of_a_sum(factors, ratio, left_out):
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(600, factors))
    scores[300] = scores[301:361].sum(axis=0) * ratio
    frame = pd.DataFrame(scores @ rng.normal(size=(factors, 10))).add_prefix("v")
    assert read_table(frame.to_csv(index=False).encode()).summary_rows == left_out
