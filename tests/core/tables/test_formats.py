import datetime
import io
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

from pca_core.tables import ReadOptions, headers_by_encoding, read_table
from tests.core.tables.garden import (
    BODY,
    CSV,
    HEADER,
    PLOTS,
    ROWS,
    assert_garden,
    codes,
    measured,
    notice,
)

FRAME = pd.DataFrame(ROWS, columns=HEADER)
VIETNAMESE = ["Chiều cao", "Độ dài lá", "Khối lượng rễ"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def saved(save, **options):
    stream = io.BytesIO()
    save(stream, **options)
    return stream.getvalue()


def old_excel(stream):
    book = xlwt.Workbook()
    sheet = book.add_sheet("garden")
    for at, row in enumerate([HEADER, *ROWS]):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    book.save(stream)


@pytest.mark.parametrize(
    "write",
    [
        lambda stream: FRAME.to_excel(stream, index=False, engine="openpyxl"),
        lambda stream: FRAME.to_excel(stream, index=False, engine="odf"),
        lambda stream: FRAME.to_excel(stream, index=False, startrow=3, startcol=2),
        old_excel,
        FRAME.to_parquet,
        FRAME.set_index("plot").to_parquet,
        FRAME.set_axis([9, 3, 4, 1, 7, 12, 0, 5, 2]).to_parquet,
        FRAME.astype(str).to_parquet,
    ],
)
def test_formats_are_told_by_content(write, tmp_path):
    path = tmp_path / "misnamed.csv"
    path.write_bytes(saved(write))
    table = read_table(path)
    assert_garden(table)
    assert table.row_names(range(9)) == PLOTS
    assert not table.notices


def test_the_first_sheet_with_a_table_is_read_and_others_can_be_chosen():
    notes = [["About"], ["Version", 2], ["Rows", 9]]
    data = workbook(empty=[], notes=notes, garden=[HEADER, *ROWS], few=[HEADER, *ROWS[:3]])
    table = read_table(data)
    assert_garden(table)
    assert table.sheets == ("empty", "notes", "garden", "few")
    assert table.reading.sheet == "garden"
    assert codes(table) == ["sheet"]
    assert len(read_table(data, sheet="few").frame) == 3


def test_header_row_counts_from_the_top_of_the_sheet():
    data = saved(FRAME.to_excel, index=False, startrow=3, startcol=2)
    assert read_table(data).reading.header_row == 4
    assert_garden(read_table(data, header_row=4))


def test_titles_merged_headers_and_footnotes_in_a_sheet():
    top = [["Bảng 1"], [], ["STT", "plot", "size", None, "root"], [None, None, "height", "leaf"]]
    rows = [[at, *row] for at, row in enumerate(ROWS, 1)]
    table = read_table(workbook(garden=[*top, *rows, [], ["Nguồn: vườn"], [None, None, "Signed"]]))
    assert_garden(table, ["size height", "size leaf", "root"])
    assert table.frame["STT"].tolist() == [str(at) for at in range(1, 10)]


def test_typed_cells_keep_their_meaning_beside_text_numbers():
    day = datetime.date(2024, 3, 1)
    rows = [[1.234, "1,5", day, True], [2.345, "2,25", day, False], [1e-20, "#DIV/0!", day, True]]
    table = read_table(workbook(one=[["a", "b", "day", "wet"], *rows]))
    np.testing.assert_array_equal(measured(table), [[1.234, 1.5], [2.345, 2.25], [1e-20, np.nan]])
    assert (table.roles["day"], table.roles["wet"]) == ("date", "group")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode(encoding, form):
    text = ",".join(["Ô", *VIETNAMESE]) + "\n" + BODY.replace("Elm", "Huế")
    table = read_table(unicodedata.normalize(form, text).encode(encoding))
    assert_garden(table, VIETNAMESE)
    assert table.row_names([4]) == ["Huế"]
    assert not table.notices


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", "Größe"), ("cp1251", "Высота"), ("cp1250", "Výška"), ("cp1258", "Chiê\u0300u cao")],
)
def test_code_pages_are_guessed_aloud_and_can_be_named(encoding, name):
    data = CSV.replace("height", name).encode(encoding)
    table = read_table(data)
    assert_garden(table, names=None)
    assert table.reading.encoding in notice(table, "guessed_encoding").text
    named = read_table(data, encoding=encoding)
    assert_garden(named, [unicodedata.normalize("NFC", name), "leaf", "root"])
    assert not named.notices


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down(encoding):
    table = read_table((CSV + BODY * 2000 + "Café,1,2,3\n").encode(encoding))
    assert measured(table)[-1].tolist() == [1, 2, 3]
    assert table.frame["plot"].iloc[-1].startswith("Caf")


def test_the_header_under_each_encoding():
    data = CSV.replace("height", "Výška").encode("cp1250")
    headers = headers_by_encoding(data, ReadOptions(), ["utf-8", "cp1250", "cp1251"])
    assert {name: it[1] for name, it in headers.items()} == {"cp1250": "Výška", "cp1251": "Vэљka"}
