"""SPSS, Stata and web pages."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from pca_core.tables import read_table, sheet_names
from tests.core.tables.garden import HEADER, PLOTS, ROWS, assert_garden, measured, notice
from tests.core.tables.test_formats import FRAME
from tests.core.tables.test_refusals import refused

ANSWERS = pd.DataFrame(
    {
        "q1": [1, 2, 3, 3, 2, 9, 1, 2],
        "q2": [2, 2, 3, 1, 1, 3, 8, 2],
        "region": [1, 2, 3, 1, 2, 3, 2, 1],
        "age": [31, 45, 90, 28, 52, 37, 61, 44],
    },
    dtype=float,
)
LABELS = {
    "q1": {1: "Không đồng ý", 2: "Bình thường", 3: "Đồng ý"},
    "q2": {1: "Never", 2: "Now and then", 3: "Always", 8: "Don't know"},
    "region": {1: "North", 2: "Centre", 3: "South"},
    "age": {90: "90 or more"},
}


@pytest.fixture
def written(tmp_path):
    def write(frame, writer=pyreadstat.write_sav, **options):
        writer(frame, tmp_path / "file", **options)
        return (tmp_path / "file").read_bytes()

    return write


@pytest.mark.parametrize(
    ("writer", "options"),
    [
        (pyreadstat.write_sav, {}),
        (pyreadstat.write_sav, {"compress": True}),
        (pyreadstat.write_dta, {}),
        (pyreadstat.write_dta, {"version": 10}),
    ],
)
def test_spss_and_stata(written, writer, options):
    data = written(FRAME, writer, **options)
    assert_garden(read_table(data))
    assert refused(data[:300]).code == "not_a_table"


@pytest.mark.parametrize("writer", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_scales_stay_numbers_and_nominal_codes_become_groups(written, writer):
    data = written(ANSWERS, writer, variable_value_labels=LABELS)
    table = read_table(data)
    assert table.columns_with("measurement") == ["q1", "q2", "age"]
    assert table.frame["region"].tolist()[:3] == ["North", "Centre", "South"]
    undone = read_table(data, **notice(table, "labelled_groups").remedy.reading)
    assert undone.frame["region"].tolist() == ANSWERS["region"].tolist()
    assert read_table(data, schema=undone.schema).frame.equals(undone.frame)


def test_items_with_the_same_labels_are_a_scale_whatever_their_words(written):
    labels = dict.fromkeys("abc", LABELS["region"])
    frame = pd.DataFrame({name: np.roll(ANSWERS["region"], at) for at, name in enumerate(labels)})
    data = written(frame, variable_value_labels=labels)
    np.testing.assert_array_equal(measured(read_table(data)), frame)


def test_declared_missing_values(written):
    data = written(ANSWERS, variable_value_labels=LABELS, missing_ranges={"q1": [9]})
    table = read_table(data)
    assert np.argwhere(np.isnan(measured(table))).tolist() == [[5, 0], [6, 1]]
    undone = read_table(data, **notice(table, "declared_missing").remedy.reading)
    assert undone.frame["q1"][5] == 9


def test_labels_replace_automatic_names(written):
    frame = FRAME.set_axis(["plot", "VAR00001", "VAR00002", "root"], axis=1)
    assert_garden(read_table(written(frame, column_labels=["Where", "height", "leaf", "Depth"])))


def html(rows):
    return "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_web_page_gives_its_table_of_numbers(encoding):
    body = html([HEADER, *ROWS]).replace("Elm", "<b>Huế</b> &amp;<br>co")
    body = body.replace("49.8", "49.8<sup><a href='#1'>1</a></sup>")
    page = f"<html><table>{html([['Home', 'About']])}</table><table>{body}</table>".encode(encoding)
    table = read_table(page)
    assert_garden(table)
    assert table.row_names([4]) == ["Huế & co"]
    assert sheet_names(page) == ("1", "2")


def test_cells_that_span_rows_and_columns():
    top = "<tr><th rowspan=2>bed<th rowspan=2>plot<th colspan=2>size<th>root<tr><th>up<th>leaf<th>"
    body = html(ROWS).replace("<tr>", "<tr><td rowspan=9>north", 1)
    table = read_table(f"<table>{top}{body}</table>".encode())
    assert_garden(table, ["size up", "size leaf", "root"])
    assert table.row_names(range(9)) == PLOTS
    assert table.frame["bed"].tolist() == ["north"] * 9


@pytest.mark.parametrize(
    ("code", "label", "is_missing"),
    [
        (1, "Refuse to buy", False),
        (5, "Từ chối mua", False),
        (1, "Không biết", False),
        (5, "Don't know / Refused", True),
        (5, "Prefer not to say", True),
        (9, "Refused this question", True),
    ],
)
def test_a_label_blanks_a_code_only_off_the_scale(written, code, label, is_missing):
    frame = pd.DataFrame(
        {name: np.roll([code, 2, 3, 4, 3, 2.0], n) for n, name in enumerate("abc")}
    )
    labels = {2: "Unlikely", 3: "Perhaps", 4: "Likely", code: label}
    table = read_table(written(frame, variable_value_labels=dict.fromkeys("abc", labels)))
    np.testing.assert_array_equal(np.isnan(measured(table)), (frame == code) & is_missing)
