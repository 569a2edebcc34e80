import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pca_core.notices import InputError
from pca_core.tables import MAX_FILE_BYTES, limits, read_table, table_from_frame
from tests.core.tables.garden import BODY, CSV, HEAD, HEADER, ROWS, lines
from tests.core.tables.test_formats import FRAME, saved, workbook


def refused(source, **options):
    with pytest.raises(InputError) as caught:
        read_table(source, **options)
    return caught.value.notice


def zipped(stream):
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("letter.pdf", "%PDF-1.7\nDear reader")


@pytest.mark.parametrize(
    "data",
    [
        np.random.default_rng(0).bytes(3000),
        b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        b"%PDF-1.7\n1 0 obj\n",
        b"<!DOCTYPE html>\n<p>1,2</p>",
        b'[\n  {"a": 1, "b": 2},\n  {"a": 3, "b": 4}\n]',
        gzip.compress(CSV.encode(), mtime=0)[:-12],
        saved(zipped),
        saved(FRAME.to_excel)[:900],
        saved(FRAME.to_parquet)[:900],
        b"\xd0\xcf\x11\xe0" + bytes(600),
    ],
    ids=lambda data: repr(data[:4]),
)
def test_what_is_not_a_table(data):
    assert refused(data).code == "not_a_table"


@pytest.mark.parametrize("data", [b"", b"\n \n", b",,\n,,\n", HEAD.encode(), b"\xef\xbb\xbf"])
def test_empty(data):
    assert refused(data).code == "empty_table"


def test_empty_workbook_and_frame():
    assert refused(workbook(one=[])).code == "empty_table"
    with pytest.raises(InputError, match="empty"):
        table_from_frame(pd.DataFrame())


@pytest.mark.parametrize("copies", [0, 1000])
@pytest.mark.parametrize(
    ("rest", "code"),
    [
        ('"Oak,1,2,3\n' + BODY, "unclosed_quote"),
        ('"Oak,1,2,3\n' + BODY * 2000, "unclosed_quote"),
        ('"Oak,1,2,3\n"Yew",4,5,6\n', "unclosed_quote"),
        ('Oak,1,2,"3\n', "unclosed_quote"),
        ("Oak,1,2,3,4\n" + BODY, "surplus_values"),
        ("Oak, old,1,2,3\n", "surplus_values"),
    ],
    ids=range(6),
)
def test_a_broken_row_is_named_by_its_line(copies, rest, code):
    found = refused((CSV + BODY * copies + rest).encode())
    assert found.code == code
    assert f"ine {11 + 9 * copies} " in found.text


def test_unquoted_decimal_commas_between_commas():
    assert refused(CSV.replace(".", ",").encode()).code == "surplus_values"


def test_a_second_table():
    assert "line 12" in refused((CSV + "\nbed,sun,rain,wind\n" + BODY).encode()).text


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"encoding": "klingon"}, "klingon"),
        ({"encoding": "hex"}, "hex"),
        ({"encoding": "ascii"}, "ascii"),
        ({"separator": ",,"}, "separator"),
        ({"decimal": ";"}, "decimal"),
        ({"header_row": 99}, "99"),
        ({"header_row": -1}, "-1"),
        ({"totals": "some"}, "some"),
        ({"roles": {"stem": "group"}}, "stem"),
        ({"roles": {"leaf": "colour"}}, "colour"),
    ],
)
def test_bad_overrides(options, word):
    assert word in refused(CSV.replace("Elm", "Huế").encode(), **options).text


def test_unknown_sheet_and_missing_file(tmp_path):
    assert "garden" in refused(workbook(garden=[HEADER, *ROWS]), sheet="field").text
    assert "absent.csv" in refused(tmp_path / "absent.csv").text
    assert refused(tmp_path).code == "unreadable_file"


def test_file_size_limit(tmp_path):
    path = tmp_path / "big.csv"
    with path.open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    assert "200 MB" in refused(path).text


def test_column_limit():
    assert "100,000" in refused(lines([["1"] * 100_001] * 3).encode()).text


def test_smaller_side_limit():
    assert "4,000" in refused(lines([["1"] * 4002]).encode() * 4003).text


@pytest.mark.parametrize(
    "data", [CSV.encode(), saved(FRAME.to_parquet), saved(FRAME.to_excel)], ids=range(3)
)
def test_cell_limit(data, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 30)
    assert refused(data).code == "too_many_cells"


def test_unpacked_size_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    assert "1 GB" in refused(saved(FRAME.to_excel)).text


def test_many_cells_in_the_far_corner_of_a_sheet():
    book = openpyxl.load_workbook(io.BytesIO(saved(FRAME.to_excel)))
    for row in range(1048560, 1048577):
        book.active[f"XFD{row}"] = 1
    assert refused(saved(book.save)).code == "too_many_cells"


@pytest.mark.parametrize(("rows", "sheets"), [(9, 1), (3, 3)])
def test_repeated_cells_of_an_opendocument_file_are_counted_first(rows, sheets, monkeypatch):
    sheet = (
        f'<table:table><table:table-row table:number-rows-repeated="{rows}">'
        '<table:table-cell table:number-columns-repeated="4" office:value-type="float"/>'
        "</table:table-row></table:table>"
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("content.xml", f"<document>{sheet * sheets}</document>")
    monkeypatch.setattr(limits, "MAX_CELLS", 30)
    assert refused(stream.getvalue()).code == "too_many_cells"


def test_repeated_text_in_a_parquet_file_counts_in_full(monkeypatch):
    data = saved(pd.DataFrame({"text": ["x" * 500] * 2000, "n": 1}).to_parquet)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 500_000)
    assert refused(data).code == "unpacks_too_big"


@pytest.mark.parametrize("metadata", [b"{", b"[1]", b"\xff"])
def test_damaged_parquet_metadata(metadata):
    table = pa.Table.from_pandas(FRAME).replace_schema_metadata({"pandas": metadata})
    assert refused(saved(lambda stream: pq.write_table(table, stream))).code == "not_a_table"


@pytest.mark.parametrize("between", ["\nCounts\n" + HEAD, "\nCounts,,,\n" + HEAD, "\n" + HEAD])
def test_stacked_tables(between):
    data = (CSV + between + BODY).encode()
    found = refused(data)
    assert found.code == "second_table"
    assert len(read_table(data, **found.remedy.reading).frame) >= 18
    assert len(read_table((CSV + between + BODY.lower()).encode()).frame) >= 18


CORRELATIONS = FRAME.assign(a=range(9)).corr(numeric_only=True).round(3)


@pytest.mark.parametrize(
    "text",
    [
        CORRELATIONS.to_csv(),
        CORRELATIONS.to_csv(index=False),
        CORRELATIONS.to_csv(sep=";", decimal=","),
        CORRELATIONS.where(np.tri(4, dtype=bool)).to_csv(),
    ],
)
def test_a_correlation_matrix(text):
    found = refused(text.encode())
    assert found.code == "correlation_matrix"
    assert len(read_table(text.encode(), **found.remedy.reading).frame) == 4


def test_a_square_of_shares_is_no_correlation_matrix():
    assert len(read_table((CORRELATIONS * (1 + np.tri(4)) / 2).to_csv().encode()).frame) == 4


def test_wrapped_records():
    wrapped = lines([part for row in ROWS for part in (row[1:] * 2, row[1:3])], " ")
    assert "2 lines" in refused(("About the garden\n\n" + wrapped).encode()).text
    ragged = [row[: 4 - at % 2] for at, row in enumerate(ROWS * 2)]
    assert len(read_table(lines([HEADER, *ragged]).encode()).frame) == 18


def test_a_covariance_matrix_is_refused_but_not_any_square():
    rows = pd.DataFrame(np.random.default_rng(0).normal(50, 5, (20, 4)), columns=list("abcd"))
    assert refused(rows.cov().round(2).to_csv().encode()).code == "covariance_matrix"
    assert len(read_table(rows[:4].round(2).to_csv().encode()).frame) == 4
