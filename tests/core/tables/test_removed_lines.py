"""Lines that are no rows of data, the rows that only look so, and how notices name them."""

import numpy as np
import pytest

from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, read_table
from tests.core.tables.garden import codes, lines, measured, notice

VALUES = np.random.default_rng(0).lognormal(3, 0.3, (12, 4)).round(1)
HEADER = ["Mẫu", "Bờ", "Cu", "Pb", "Zn", "Ni"]
ROWS = [[f"M{n + 2:02}", ("tả", "hữu")[n % 2], *row] for n, row in enumerate(VALUES)]


def read(rows, **options):
    return read_table(lines(rows).encode(), **options)


@pytest.mark.parametrize(
    "first",
    [
        ["M01", "", *["chưa đo"] * 4],
        ["Cầu Đá", "tả", *["perdu"] * 4],
        ["Cầu Đá", "", "offen", "offen", "offen", 21.5],
    ],
)
def test_a_first_row_with_words_for_its_numbers_is_a_row(first):
    table = read([HEADER, first, *ROWS])
    assert len(table.frame) == 13
    assert notice(table, "stray_words").text.count(first[0]) == 1
    assert len(read([HEADER, first, *ROWS], without_rules=("first row gaps",)).frame) == 12


@pytest.mark.parametrize(
    "units",
    [
        ["Đơn vị", "", *["ppm"] * 4],
        ["", "", *["ppb"] * 4],
        ["Einheit", "-", "ppm", "ppm", "ppm", 1],
    ],
)
def test_a_row_of_units_is_none(units):
    table = read([HEADER, units, *ROWS])
    np.testing.assert_array_equal(measured(table), VALUES)
    assert codes(table) == ["annotation_rows"]


@pytest.mark.parametrize(
    ("code", "place", "text"),
    [
        ("title_lines", 0, "Kim loại nặng"),
        ("annotation_rows", 0, "Unit"),
        ("skipped_lines", 12, "Nguồn: Sở"),
    ],
)
def test_each_removed_line_comes_back_alone_also_in_a_stream(code, place, text, tmp_path):
    rows = [["Kim loại nặng"], HEADER, ["Unit", "", *["ppm"] * 4], *ROWS, ["Nguồn: Sở"]]
    undo = notice(read(rows), code).remedy.reading
    table = read(rows, **undo)
    assert table.row_names([place]) == [text]
    np.testing.assert_array_equal(np.delete(measured(table), place, axis=0), VALUES)
    assert code not in codes(table)
    (path := tmp_path / "metals.csv").write_text(lines(rows), "utf-8")
    streamed = fit_stream([path], ReadOptions(**undo), Settings(missing="drop"))
    assert streamed.notices[: len(table.notices)] == table.notices


def test_a_word_in_many_cells_is_quoted_once():
    rows = [[*row[:2], *(["fermé"] * 4 if n % 4 == 3 else row[2:])] for n, row in enumerate(ROWS)]
    said = notice(read([HEADER, *rows]), "stray_words").text
    assert said.startswith("12 cells")
    assert said.count("fermé") == 1


@pytest.mark.parametrize(
    ("texts", "name"), [(["Việt Nam", "cả hai"], "cả hai"), (["Việt Nam", "tả"], "Việt Nam (#13)")]
)
def test_a_total_is_named_by_what_tells_it_from_the_other_rows(texts, name):
    rows = [["Việt Nam", *row[1:]] for row in ROWS]
    table = read([HEADER, *rows, [*texts, *VALUES.sum(axis=0).round(1)]])
    assert notice(table, "total_rows").values["rows"] == (name,)
