import numpy as np
import pytest

from pca_core.notices import InputError
from pca_core.tables import ReadOptions, open_files, read_table, written_columns
from tests.core.tables.garden import ROWS, VALUES, assert_garden, codes, lines, measured, notice

PLOTS = [row[0] for row in ROWS]
ORGANS = ["height", "leaf", "root"]
LONG = [[row[0], name, row[at]] for row in ROWS for at, name in enumerate(ORGANS, 1)]
NAMES = ["plot", "variable", "value"]


def read(header, rows, **options):
    return read_table(lines([header, *rows]).encode(), **options)


@pytest.mark.parametrize("header", [NAMES, ["plot", "organ", "cm"]])
@pytest.mark.parametrize("rows", [LONG, sorted(LONG, key=lambda row: row[1])])
def test_a_long_table_is_spread(header, rows):
    table = read(header, rows)
    assert_garden(table)
    assert table.row_names(range(9)) == PLOTS
    assert table.reading.long == tuple(header)
    assert_garden(read(header, rows, **vars(table.reading)))
    assert len(read(header, rows, without_rules=("long table",)).frame) == 27


def test_a_table_sorted_by_variable_is_judged_to_its_end():
    values = np.random.default_rng(0).normal(size=(3, 2000)).round(4)
    rows = [[f"s{at}", "abc"[column], it] for (column, at), it in np.ndenumerate(values)]
    np.testing.assert_array_equal(measured(read(["a", "b", "c"], rows)), values.T)


def test_decimal_commas_and_a_missing_line():
    text = lines([NAMES, *LONG[:-1]], ";").replace(".", ",")
    expected = VALUES.copy()
    expected[-1, -1] = np.nan
    np.testing.assert_array_equal(measured(read_table(text.encode())), expected)


def test_columns_about_the_rows_stay_and_replicates_are_averaged():
    twice = [[*row[:2], row[2] + step] for row in LONG for step in (-1, 1)]
    rows = [[f"A{at}", *row, row[0] < "E", len(row[0]), at / 99] for at, row in enumerate(twice)]
    table = read(["Well", "Sample", "Target", "Cq", "early", "age", "Cq SD"], rows)
    np.testing.assert_allclose(measured(table), VALUES)
    assert (table.roles["early"], table.roles["age"]) == ("group", "supplementary")
    assert notice(table, "replicates").values["count"] == 27
    assert notice(table, "spread_unused").values["columns"] == ("Well", "Cq SD")


def test_each_visit_to_a_site_is_a_row():
    rows = [[*row[:2], row[2] * year, 2020 + year] for year in (1, 2) for row in LONG]
    table = read(["site", "parameter", "result", "year"], rows)
    np.testing.assert_array_equal(measured(table), np.r_[VALUES, VALUES * 2])
    assert table.row_names([0, 9]) == ["Alder, 2021", "Alder, 2022"]


def test_two_units_are_never_mixed_in_one_column():
    rows = [[*row, "mm" if row[:2] == ["Elm", "root"] else "cm"] for row in LONG]
    table = read([*NAMES, "unit"], rows)
    assert table.frame["root cm"].isna().tolist() == [plot == "Elm" for plot in PLOTS]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (["plot", "test", "score", "pulse"], [[*row, 60.5 + at] for at, row in enumerate(LONG)]),
        (["sample", "plot", "organ", "rin"], [[f"s{at}", *row] for at, row in enumerate(LONG)]),
        (["plot", "organ", "cm"], LONG + LONG),
        (NAMES, LONG * 9),
        (NAMES, [[row[0], "ab"[at % 2], row[1]] for at, row in enumerate(ROWS)]),
    ],
    ids=["further measurements", "sample sheet", "groups", "no names for rows", "one each"],
)
def test_look_alikes_are_not_spread(header, rows):
    table = read(header, rows)
    assert "spread" not in codes(table)
    assert len(table.frame) == len(rows)


def test_the_three_columns_can_be_chosen():
    data = lines([["p", "o", "cm", "g"], *([*row, 1.5] for row in LONG)]).encode()
    assert written_columns(data, ReadOptions()) == ["p", "o", "cm", "g"]
    table = read_table(data, long=("p", "o", "cm"))
    assert_garden(table)
    assert_garden(read_table(data, schema=table.schema))
    np.testing.assert_array_equal(measured(read_table(data, long=["o", "p", "cm"])), VALUES.T)
    for wrong in (("p", "o", "kg"), ("p", "p", "cm"), ("p", "o")):
        with pytest.raises(InputError):
            read_table(data, long=wrong)


def test_a_stream_is_not_left_long(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text(lines([NAMES, *LONG]))
    with pytest.raises(InputError, match="long table"):
        open_files([path], ReadOptions())


def test_lines_without_a_name_are_left_out_and_counted():
    table = read(NAMES, [*LONG, ["", "root", 1.5], ["Elm", "", 2.5]])
    assert_garden(table)
    assert notice(table, "unnamed_lines").values["count"] == 2
