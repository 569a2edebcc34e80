"""A file is read in blocks. Each cell must read as it would have in the first."""

import numpy as np
import pytest

from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, read_table
from pca_core.tables.formats import delimited_body
from tests.core.tables.garden import lines, measured, notice

ODD = {"<0.5": 0.25, ">90": 90, "ND": 0.25, "-": np.nan, "1.5e1": 15, " 7 ": 7, "3*": 3}
ODD |= {"60+": 60}
ODD |= {"oops": np.nan, "1.2.3": np.nan, "": np.nan, "NA": np.nan, "-2.5": -2.5, "4-": -4}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited_body, "FIRST_BLOCK", 500)
    monkeypatch.setattr(delimited_body, "BLOCK", 3000)


def long_file(comma):
    values = np.random.default_rng(0).uniform(1, 50, (900, 4)).round(2)
    cells = values.astype(str).astype(object)
    for at, (cell, value) in enumerate([*ODD.items()] * 4):
        row, column = 60 + 14 * at, at // len(ODD)
        cells[row, column], values[row, column] = cell, value
    text = lines([["name", *"abcd"], *([f"r{at}", *row] for at, row in enumerate(cells))], ";")
    return (text.replace(".", ",") if comma else text).encode(), values


@pytest.mark.parametrize("comma", [False, True])
def test_odd_cells_far_down(comma):
    data, values = long_file(comma)
    table = read_table(data)
    np.testing.assert_array_equal(measured(table), values)
    assert notice(table, "detection_limits").values["count"] == 4
    assert "“oops” in row r172 (line 174), column a" in notice(table, "stray_words").text


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("padded", "is_measured"), [(200, False), (5, True)])
def test_padded_codes_have_one_role_wherever_they_stand(padded, is_measured, order):
    rng = np.random.default_rng(0)
    codes = [*rng.integers(10_000, 99_999, 900 - padded), *rng.integers(1000, 9999, padded)]
    rows = [[f"{code:05}", *rng.uniform(1, 50, 2).round(1)] for code in codes]
    table = read_table(lines([["Tract", "a", "b"], *rows[::order]]).encode())
    assert (table.roles["Tract"] == "measurement") == is_measured


def test_turned_after_the_fast_path():
    data, values = long_file(False)
    turned = read_table(data, transpose=True).frame
    assert turned["r60"].tolist() == values[60].tolist()


def test_a_stream_reads_limits_as_memory_does(tmp_path):
    data, values = long_file(True)
    (path := tmp_path / "long.csv").write_bytes(data)
    complete = values[~np.isnan(values).any(axis=1)]
    streamed = fit_stream([path], ReadOptions(), Settings())
    np.testing.assert_allclose(streamed.model.mean, complete.mean(axis=0))


@pytest.mark.parametrize(
    ("early", "late", "values"),
    [
        ("850", "1.5K", [850, 1500]),
        ("0.52", "45%", [0.52, 0.45]),
        ("ND", "<0.4", [0.2, 0.2]),
        ("850,5", "1.234,5", [850.5, 1234.5]),
        ("850,5", "1.234", [850.5, 1234]),
        ("850.5", "1,234", [850.5, 1234]),
    ],
)
def test_what_first_shows_far_down_holds_for_the_whole_column(early, late, values):
    rows = [[early, 3, 1], ["0.9" if early == "ND" else early, 5, 2]] * 400 + [[late, 4, 7]]
    table = read_table(lines([["a", "b", "c"], *rows], "\t").encode())
    np.testing.assert_allclose(table.frame["a"].iloc[[0, -1]], values)


def test_a_file_with_no_mark_of_its_own_is_not_parsed_by_the_wrong_one(tmp_path):
    (first := tmp_path / "a.csv").write_text("a;b\n" + "850,5;3\n920,5;5\n" * 100)
    (second := tmp_path / "b.csv").write_text("a;b\n" + "850;3\n920;5\n" * 100 + "1.234;4\n")
    mean = fit_stream([first, second], ReadOptions(), Settings()).model.mean[0]
    assert mean == pytest.approx((1771 * 100 + 1770 * 100 + 1234) / 401)


def test_limits_in_a_long_table_go_by_their_own_variable():
    rows = [[f"s{at}", "lead", "<0.4" if at == 3 else at / 8 + 1] for at in range(100)]
    rows += [[f"s{at}", "zinc", {5: "<6", 90: "ND"}.get(at, at % 7 + 9.5)] for at in range(100)]
    data = lines([["sample", "analyte", "result"], *rows]).encode()
    frame = read_table(data, long=("sample", "analyte", "result")).frame
    assert [frame["lead"][3], frame["zinc"][5], frame["zinc"][90]] == [0.2, 3, 3]
