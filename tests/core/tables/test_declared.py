"""What a file declares: where each rule must fire, and look-alikes where it must not."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt
from numpy.testing import assert_allclose, assert_array_equal

from pca_core import analyze
from pca_core.estimator import TablePCA
from pca_core.tables import limits, read_table, sheet_names
from tests.core.tables.garden import codes, notice
from tests.core.tables.test_formats import saved, workbook
from tests.core.tables.test_refusals import refused
from tests.core.tables.test_workbooks import edited

ROWS = 24
NAMES = ["lead", "zinc", "iron"]
VALUES = np.random.default_rng(5).normal([20, 50, 80], 4, (ROWS, 3)).round(2)
FRAME = pd.DataFrame(VALUES, columns=NAMES)
CSV = FRAME.to_csv(index=False).encode()
SHEET = [NAMES, *VALUES.tolist()]


def assert_plain(table):
    assert list(table.columns_with("measurement")) == NAMES
    assert_array_equal(table.frame[NAMES], VALUES)


@pytest.fixture
def written(tmp_path):
    def write(frame, writer=pyreadstat.write_sav, **options):
        writer(frame, tmp_path / "file", **options)
        return (tmp_path / "file").read_bytes()

    return write


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


@pytest.mark.parametrize("data", [CSV, saved(FRAME.to_parquet), workbook(one=SHEET)], ids=range(3))
def test_a_packed_table_is_read(data):
    assert_plain(read_table(gzip.compress(data)))
    clutter = {"lô/": "", "__MACOSX/lô/._đất": "x", "lô/.DS_Store": "x", "README.txt": "Hello"}
    assert_plain(read_table(zipped({"lô/đất": data, **clutter})))


def test_archives_that_are_refused(monkeypatch):
    assert sheet_names(gzip.compress(workbook(one=SHEET, two=[]))) == ("one", "two")
    assert "b.csv" in refused(zipped({"a.csv": CSV, "b.csv": CSV})).text
    assert refused(gzip.compress(CSV)[:-20]).code == "not_a_table"
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10 * len(CSV))
    for data in (gzip.compress(CSV * 11), zipped({"a.csv": CSV * 11})):
        assert refused(data).code == "archive_too_big"


def gct(version, columns, rows):
    samples = [f"w{number}" for number in range(6)]
    lines = [[version], [ROWS, 6, len(columns), len(rows)], ["id", *columns, *samples]]
    lines += [[name, *[-666] * len(columns), *cells] for name, cells in rows.items()]
    values = np.c_[VALUES, VALUES[::-1]].tolist()
    lines += [[f"p{row}", *[row % 5] * len(columns), *values[row]] for row in range(ROWS)]
    return "\n".join("\t".join(map(str, line)) for line in lines).encode()


def test_gct_metadata_are_neither_samples_nor_variables():
    data = gct("#1.3", ["bead", "pool"], {"liều": [0.5, 5, 50] * 2, "passage": [3, 4] * 3})
    table = read_table(data)
    assert_array_equal(
        table.frame[list(table.columns_with("measurement"))], np.c_[VALUES, VALUES[::-1]].T
    )
    assert table.frame["passage"].tolist() == ["3", "4"] * 3
    assert len(read_table(data, transpose=False).measurements) == 6
    assert len(read_table(data, without_rules=("gct metadata",)).measurements) == ROWS + 2
    plain = read_table(gct("#1.3", [], {}))
    assert (len(plain.frame), len(plain.measurements)) == (6, ROWS)


@pytest.mark.parametrize(
    ("flag", "left"), [("Only identified by site", 21), ("Contaminant", 21), ("Validated", 24)]
)
def test_proteins_that_maxquant_flags(flag, left):
    frame = FRAME.add_prefix("iBAQ ").assign(**{flag: ["+", *[""] * 7] * 3})
    frame.insert(0, "Protein IDs", [f"B{row}XYZ" for row in range(ROWS)])
    data = frame.to_csv(sep="\t", index=False).encode()
    table = read_table(data)
    assert len(table.measurements) == left
    assert left == ROWS or "B8XYZ" in notice(table, "flagged_rows").text
    assert len(read_table(data, without_rules=("flagged rows",)).measurements) == ROWS


@pytest.mark.parametrize(
    ("written_as", "number", "date"),
    [
        ("%tq", 201, "2010-04-01"),
        ("%tmCCYY", -1, "1959-12-01"),
        ("%tw", 54, "1961-01-15"),
        ("%th", 3, "1961-07-01"),
        ("%ty", 1987, "1987-01-01"),
        ("%tdCCYY.NN.DD", 366, "1961-01-01"),
        ("QYR8", 13_000_000_000, "1994-09-26"),
    ],
)
def test_date_formats(written, written_as, number, date):
    writer = pyreadstat.write_dta if "%" in written_as else pyreadstat.write_sav
    frame = FRAME.assign(kỳ=[np.nan, *(number + np.arange(ROWS - 1) % 7)])
    data = written(frame, writer, variable_format={"kỳ": written_as})
    table = read_table(data)
    assert (table.roles["kỳ"], table.frame["kỳ"][1]) == ("date", date)
    assert pd.isna(table.frame["kỳ"][0])
    assert read_table(data, roles={"kỳ": "measurement"}).frame["kỳ"][1] == number
    assert "declared_dates" not in codes(read_table(written(frame, writer)))


def test_nominal_columns_beside_scales(written):
    rng = np.random.default_rng(1)
    items = {f"q{item}": rng.integers(1, 6, ROWS) for item in range(3)}
    frame = FRAME.assign(xã=rng.integers(1, 10, ROWS), dose=rng.random(ROWS), **items)
    measures = dict.fromkeys(frame, "nominal")
    data = written(frame, variable_measure=measures | dict.fromkeys(NAMES, "scale"))
    table = read_table(data)
    assert list(table.columns_with("group")) == ["xã"]
    undo = notice(table, "declared_nominal").remedy.reading
    assert len(read_table(data, **undo).measurements) == 8
    assert len(read_table(written(frame, variable_measure=measures)).measurements) == 8


def test_spss_durations_do_not_wrap_at_midnight(written):
    seconds = VALUES[:, 0].round() * 4000
    frame = FRAME.assign(a=seconds, b=seconds / 10, c=seconds / 10)
    table = read_table(written(frame, variable_format={"a": "TIME8", "b": "DTIME11", "c": "TIME8"}))
    assert seconds.max() > 86_400
    assert_array_equal(table.frame[["a", "b"]], frame[["a", "b"]])
    assert table.roles["c"] == "date"


def test_missing_values_of_a_text_variable(written):
    frame = FRAME.assign(soil=["clay", "sand", "XX"] * 8, site=["XX", "YY"] * 12)
    table = read_table(written(frame, missing_ranges={"soil": ["XX"]}))
    assert table.frame[["soil", "site"]].isna().sum().tolist() == [8, 0]


def test_a_declared_code_that_is_kept_falls_to_no_other_rule(written):
    frame = FRAME.copy()
    frame.loc[[2, 9], ["lead", "zinc"]] = -999
    data = written(frame, missing_ranges={"lead": [-999]})
    table = read_table(data, **notice(read_table(data), "declared_missing").remedy.reading)
    assert table.frame["lead"][2] == -999
    assert np.isnan(table.frame["zinc"][2])


@pytest.mark.parametrize("version", [114, 117, 118])
def test_the_encoding_of_an_old_stata_file(version):
    frame = FRAME.assign(town=["QQQQQQ", "Minsk"] * 12)
    data = saved(frame.to_stata, version=version, write_index=False)
    word = "Москва".encode("cp1251") if version < 118 else "Мос".encode()
    data = data.replace(b"QQQQQQ", word)
    assert "Москва".startswith(read_table(data, encoding="cp1251").frame["town"][0])
    assert ("guessed_encoding" in codes(read_table(data))) == (version < 118)


def test_an_old_stata_file_in_vietnamese():
    frame = FRAME.assign(town=pd.Categorical(["QQQQQQQ", "Vinh"] * 12), name=["QQQQQQQ", "An"] * 12)
    data = saved(frame.to_stata, version=114, write_index=False)
    table = read_table(data.replace(b"QQQQQQQ", "Sơn Đào".encode("cp1258")), encoding="cp1258")
    assert table.frame.loc[0, ["town", "name"]].tolist() == ["Sơn Đào"] * 2


def with_depths(merge):
    def change(sheet):
        sheet["D1"] = "depth"
        for top in range(2, ROWS + 2, 4):
            sheet[f"D{top}"] = top / 4
            if merge:
                sheet.merge_cells(f"D{top}:D{top + 3}")

    return edited(change, workbook(one=SHEET))


def old_excel(change):
    book = xlwt.Workbook()
    book.add_sheet("notes").row(7).hidden = True
    sheet = book.add_sheet("one")
    for row, cells in enumerate(SHEET):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    change(sheet)
    return saved(book.save)


def test_a_merged_cell_belongs_to_every_row_that_it_spans():
    def merge(sheet):
        sheet.write(0, 3, "depth")
        for top in range(1, ROWS, 4):
            sheet.write_merge(top, top + 3, 3, 3, (top + 1) / 4)

    depths = np.repeat(np.arange(6) + 0.5, 4)
    index = pd.MultiIndex.from_arrays([depths, VALUES[:, 0]], names=["depth", "x"])
    open_document = saved(FRAME.set_index(index).to_excel, engine="odf")
    for data in (with_depths(True), old_excel(merge), open_document):
        table = read_table(data)
        assert_array_equal(table.frame["depth"], depths)
        undone = read_table(data, **notice(table, "merged_cells").remedy.reading)
        assert undone.frame["depth"].count() == 6
    assert read_table(with_depths(False)).frame["depth"].count() == 6


def test_hidden_rows_and_columns_of_an_old_workbook():
    def hide(sheet):
        sheet.row(3).hidden = sheet.col(1).hidden = True

    table = read_table(old_excel(hide))
    assert_plain(table)
    assert notice(table, "hidden_rows").text.startswith("Row 4 ")
    assert notice(table, "hidden_columns").text.startswith("zinc ")
    skipped = read_table(old_excel(hide), skip_hidden=True)
    assert_array_equal(skipped.frame, np.delete(VALUES, 2, 0)[:, [0, 2]])
    assert not {"hidden_rows", "hidden_columns"} & {*codes(read_table(old_excel(lambda _: None)))}


@pytest.mark.parametrize(
    ("hours", "is_duration"),
    [
        (np.arange(ROWS) * 2.5, True),
        (np.arange(ROWS) * 7.25 + 30, True),
        (np.arange(ROWS) / 2 + 13, True),
        (np.arange(ROWS) + 1, False),
        (np.arange(ROWS) / 2 + 24, False),
        (np.arange(ROWS) * 24 + 24, False),
        (np.arange(ROWS) * 7.25 + 24 * 45_000, False),
    ],
)
def test_a_time_past_24_hours_is_a_duration(hours, is_duration):
    def add(sheet):
        sheet["D1"] = "ủ"
        for row, value in enumerate(hours, 2):
            sheet.cell(row, 4, value / 24).number_format = "h:mm"

    table = read_table(edited(add, workbook(one=SHEET)))
    assert table.roles["ủ"] == ("measurement" if is_duration else "date")
    if is_duration:
        assert_array_equal(table.frame["ủ"], hours * 3600)


@pytest.mark.parametrize(
    "cells", [["XFD1048576"], ["Z5000"], ["B1048000", "XFD2"], ["AF700000", "AG700001"]]
)
def test_a_few_far_cells_do_not_refuse_a_sheet(cells):
    def add(sheet):
        for cell in cells:
            sheet[cell] = 7

    table = read_table(edited(add, workbook(one=SHEET)))
    assert_plain(table)
    assert all(cell in notice(table, "far_cells").text for cell in cells)
    # With any of the others, the sheet would be refused for its size.
    assert (notice(table, "far_cells").remedy is not None) == (cells == ["Z5000"])


def test_rows_after_a_long_gap_are_no_far_cells():
    def move(sheet):
        sheet.move_range(f"A14:C{ROWS + 1}", rows=3000)

    assert_plain(read_table(edited(move, workbook(one=SHEET))))


@pytest.mark.parametrize("code", [-999.9, 9999.99, -1e30])
def test_a_code_in_single_precision(written, code):
    frame = FRAME.astype("float32")
    frame.loc[[3, 8], "zinc"] = np.float32(code)
    for data in (saved(frame.to_parquet), saved(frame.to_stata, write_index=False)):
        table = read_table(data)
        assert np.flatnonzero(table.frame["zinc"].isna()).tolist() == [3, 8]
        assert f"{code:g}" in notice(table, "missing_codes").text
    frame["zinc"] = np.float32(code) * np.linspace(0.5, 1, ROWS, dtype="float32")
    assert read_table(saved(frame.to_parquet)).frame["zinc"].count() == ROWS


@pytest.mark.parametrize("amount", [1e6, 1e7, -1e8])
def test_a_round_million_is_no_code_in_single_precision(amount):
    frame = FRAME.copy()
    frame.loc[[3, 8], "zinc"] = amount
    assert read_table(frame.to_csv(index=False).encode()).frame["zinc"][3] == amount


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("names", [("Sample", "Analyte", "Value"), ("hố", "kim loại", "ppm")])
@pytest.mark.parametrize("labels", [["a", "b", "c"], [7, 8, 9]])
def test_a_few_new_rows_in_long_form(count, names, labels):
    new = FRAME[:count].assign(**{names[0]: labels[:count]})
    lines = new.melt(names[0], var_name=names[1], value_name=names[2])
    table = analyze(read_table(CSV)).fit.read(lines.to_csv(index=False).encode())
    assert_array_equal(table.frame[NAMES], VALUES[:count])


def test_new_rows_in_columns_are_no_long_form():
    turned = FRAME[:2].set_axis(["a", "b"]).T.to_csv(index_label="metal").encode()
    assert_array_equal(analyze(read_table(CSV)).fit.read(turned).frame[NAMES], VALUES[:2])


def test_a_comma_splits_a_name_only_if_the_rows_have_room():
    body = CSV.partition(b"\n")[2]
    table = read_table("chì, mg/kg,zinc,iron\n".encode() + body)
    assert_array_equal(table.frame[["chì, mg/kg", "zinc", "iron"]], VALUES)
    assert "chì, mg/kg" in notice(table, "commas_in_names").text
    assert_plain(read_table(b"lead, zinc,iron\n" + body))
    assert "commas_in_names" not in codes(read_table(b"lead,zinc,iron,note\n" + body))


def test_a_frame_is_searched_for_codes_and_totals():
    frame = FRAME.assign(plot=[f"p{row}" for row in range(ROWS)])
    frame = pd.concat([FRAME.sum().to_frame().T.assign(plot="Tổng"), frame], ignore_index=True)
    frame["tin"] = [np.nan, -999, *VALUES[1:, 0] + VALUES[::-1, 1][1:] ** 2 % 7]
    frame.index += 100
    analysis, from_file = analyze(frame), analyze(read_table(frame.to_csv(index=False).encode()))
    assert len(analysis.table.frame) == ROWS
    assert np.isnan(analysis.table.frame["tin"][0])
    assert_allclose(analysis.scores(2), from_file.scores(2))
    assert analysis.score_frame().index[-1] == 124
    assert len(TablePCA(2).fit_transform(frame.drop(columns="tin"))) == ROWS + 1


@pytest.mark.parametrize("encoding", [None, "cp1250", "cp1251", "cp1252", "cp1258"])
@pytest.mark.parametrize("cell", ["{}.500đ", "{}.500 ₫", "{}.500 VNĐ", "£{},500", "{}.500 đô"])
def test_no_sum_of_money_depends_on_the_code_page(cell, encoding):
    frame = FRAME.assign(price=[cell.format(12 + row) for row in range(ROWS)])
    table = read_table(frame.to_csv(sep="\t", index=False).encode("cp1258"), encoding=encoding)
    if "đô" in cell:
        assert "price" in notice(table, "ambiguous_numbers").text
    else:
        assert table.frame["price"][0] == 12_500


def test_a_column_that_was_never_detected_is_not_called_text():
    frame = FRAME.assign(tin=["ND<3", "ND<5", "ND"] * 8, age=["<18", ">65"] * 12)
    analysis = analyze(read_table(frame.to_csv(index=False).encode()))
    assert_plain(analysis.table)
    assert notice(analysis, "never_detected").values["columns"] == ("tin",)
    assert notice(analysis, "unused_text").values["columns"] == ("age",)
    frame.loc[:11, "tin"] = VALUES[:12, 0].astype(str)
    assert read_table(frame.to_csv(index=False).encode()).roles["tin"] == "measurement"
