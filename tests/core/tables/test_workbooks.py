import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from pca_core.tables import limits, read_table, sheet_names
from tests.core.tables.garden import HEADER, ROWS, VALUES, assert_garden, codes, measured, notice
from tests.core.tables.test_formats import FRAME, saved, workbook
from tests.core.tables.test_refusals import refused

GARDEN = [HEADER, *ROWS]
TWO_TABLES = [*GARDEN[:4], [], ["year", "rain", "sun", "wind"], *ROWS[4:]]


def edited(change, data=None):
    book = openpyxl.load_workbook(io.BytesIO(data or workbook(garden=GARDEN)))
    change(book.worksheets[0])
    return saved(book.save)


def repacked(data, member, change):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return stream.getvalue()


def test_the_first_sheet_that_can_be_analysed_is_read():
    data = workbook(summary=TWO_TABLES, garden=GARDEN)
    table = read_table(data)
    assert_garden(table)
    assert "second table" in notice(table, "sheet_refused").text
    assert refused(data, sheet="summary").code == "second_table"
    assert refused(workbook(notes=[["About"], ["us"]], two=TWO_TABLES)).code == "second_table"


def test_a_refused_workbook_still_names_its_sheets():
    assert sheet_names(workbook(one=TWO_TABLES, two=[])) == ("one", "two")
    assert sheet_names(b"a,b\n1,2\n") == sheet_names(workbook(one=GARDEN)[:500]) == ()


def test_only_the_sheet_being_read_is_checked_for_size(monkeypatch):
    data = workbook(big=GARDEN + ROWS * 200, garden=GARDEN)
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 100)
    assert_garden(read_table(data, sheet="garden"))
    assert refused(data, sheet="big").code == "sheet_too_big"
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    assert_garden(read_table(data))


def test_a_formatted_blank_cell_takes_no_room():
    def format_corner(sheet):
        sheet["XFD1048576"].number_format = "0.0"

    assert_garden(read_table(edited(format_corner)))


def hide(sheet):
    sheet.row_dimensions[3].hidden = sheet.row_dimensions[40].hidden = True
    sheet.column_dimensions["C"].hidden = sheet.column_dimensions["K"].hidden = True


def hide_in_open_document(xml):
    row, hidden = b"<table:table-row", b' table:visibility="collapse"'
    first, second, third, rest = xml.split(row, 3)
    columns = b'<table:table-column table:number-columns-repeated="2"/><table:table-column%s/>'
    return row.join([first + columns % hidden, second, third, hidden + rest])


@pytest.mark.parametrize("form", ["xlsx", "ods"])
def test_hidden_rows_and_columns_are_said_and_can_be_left_out(form):
    ods = saved(FRAME.to_excel, index=False, engine="odf")
    data = edited(hide) if form == "xlsx" else repacked(ods, "content.xml", hide_in_open_document)
    table = read_table(data)
    assert_garden(table)
    assert notice(table, "hidden_rows").values["names"] == ("3",)
    assert notice(table, "hidden_columns").values["names"] == ("leaf",)
    shown = read_table(data, **notice(table, "hidden_rows").remedy.reading)
    np.testing.assert_array_equal(measured(shown), np.delete(VALUES, 1, 0)[:, [0, 2]])
    assert notice(shown, "hidden_left_out").values == {"rows": 1, "columns": 1}


def with_formulas(cells, results=None):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(GARDEN):
            sheet.write_row(at, 1, row)
        for at, (row, column) in enumerate(cells):
            sheet.write_formula(row + 1, column + 2, "=1+1", None, results[at] if results else 0)
    return stream.getvalue()


@pytest.mark.parametrize("resave", [False, True])
def test_a_formula_that_was_never_calculated_is_missing(resave):
    data = with_formulas([(2, 1), (4, 1)])
    table = read_table(edited(lambda sheet: None, data) if resave else data)
    assert np.argwhere(np.isnan(measured(table))).tolist() == [[2, 1], [4, 1]]
    assert notice(table, "uncalculated").values["count"] == 2


def test_a_calculated_zero_is_a_zero():
    given = with_formulas([(2, 1), (4, 1)], [0, 2])
    calculated = repacked(
        with_formulas([(2, 1)]),
        "xl/workbook.xml",
        lambda it: it.replace(b'fullCalcOnLoad="1"', b""),
    )
    for table in map(read_table, (given, calculated)):
        assert measured(table)[2, 1] == 0
        assert not table.notices


def test_a_sheet_of_uncalculated_formulas_is_refused_as_such():
    assert refused(with_formulas(list(np.ndindex(9, 3)))).code == "uncalculated_sheet"


@pytest.mark.parametrize(("number", "form"), [(-1e12, "yyyy-mm-dd"), (1e12, "[h]:mm:ss")])
def test_a_date_out_of_range_gets_a_message(number, form):
    def misformat(sheet):
        sheet["B4"], sheet["B4"].number_format = number, form

    assert refused(edited(misformat)).code == "date_out_of_range"


@pytest.mark.parametrize(
    "odd", [[], ["Source: the garden"], ["plot", 400, 410, 420], ["Oak", 1.5, "oops", True]]
)
def test_far_down_a_sheet_reads_as_its_text_does(odd):
    values = np.random.default_rng(0).normal(size=(1500, 3)).round(4)
    rows = [["plot", 400, 410, 420], *([f"p{at}", *row] for at, row in enumerate(values.tolist()))]
    rows.insert(1300, odd)
    rows[1200][2] = None
    table = read_table(workbook(long=rows))
    frame = pd.DataFrame(map(dict, map(enumerate, rows)), dtype=object)
    text = read_table(frame.to_csv(header=False, index=False).encode())
    np.testing.assert_array_equal(measured(table), measured(text))
    np.testing.assert_array_equal(measured(table)[-200:], values[-200:])
    assert codes(table) == codes(text)
