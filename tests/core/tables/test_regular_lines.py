"""Arrow's split, and its conversion of plain columns, must give what the parser gives alone."""

import numpy as np
import pytest

from pca_core import InputError
from pca_core.tables import read_table
from pca_core.tables.formats import delimited_body, row_ends
from pca_core.tables.numbers import CellBlock
from tests.core.tables.garden import lines, measured, notice

ROWS = 240
ODD_CELLS = (
    *("", "NA", "nan", "-", "inf", "-Infinity", "1e999", "1e3", "+7", " 7", "7 ", '"7"', "7."),
    *("007", "-007", " 007", "0x1F", "1.234", "1,234", "1.5", "1,5", "<0.5", "12 kg", "oops"),
    *("9007199254740993", "1_000", "７", '"a\nb"', '5" disk', ' "a;b"', "-999"),
)
ODD_LINES = ("", ";;;", "NA;NA;NA;NA", "Note:;5;;", "# by hand", "x;1", "name;count;size;depth")


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited_body, "FIRST_BLOCK", 400)
    monkeypatch.setattr(delimited_body, "BLOCK", 900)


def plain_rows(seed=0, header=("name", "count", "size", "depth", "mass")):
    rng = np.random.default_rng(seed)
    values = np.c_[rng.integers(1, 2000, ROWS), rng.uniform(1, 900, (ROWS, 3)).round(2)]
    rows = [[f"r{at}", int(count), *rest] for at, (count, *rest) in enumerate(values.tolist())]
    return [list(header), *rows], values


def outcome(data):
    try:
        table = read_table(data)
    except InputError as error:
        return str(error)
    return table.frame.to_csv(), table.schema, table.notices


def by_the_parser_alone(data, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(delimited_body, "whole_rows", lambda *_: None)
        return outcome(data)


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_plain_columns_come_as_numbers_whatever_the_line_end(mark, end, monkeypatch):
    converted, wrap = [], CellBlock.from_numbers

    def counting(numbers, width, rows, others, kinds):
        converted.append(len(rows) * np.count_nonzero(kinds))
        return wrap(numbers, width, rows, others, kinds)

    monkeypatch.setattr(CellBlock, "from_numbers", counting)
    rows, values = plain_rows()
    rows[200][2], values[199, 1] = "NA", np.nan
    table = read_table(lines(rows, ";").replace(".", mark).replace("\n", end).encode())
    np.testing.assert_array_equal(measured(table), values)
    assert sum(converted) > 0.9 * values.size


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("cell", ODD_CELLS)
def test_an_odd_cell_in_a_plain_column(cell, mark, monkeypatch):
    for column, first in ((1, 150), (1, 30), (3, 150), (3, 30)):
        rows, _ = plain_rows()
        rows = [[str(value).replace(".", mark) for value in row] for row in rows]
        for row in rows[first : None if first < 100 else first + 1]:
            row[column] = cell
        data = lines(rows, ";").encode()
        assert outcome(data) == by_the_parser_alone(data, monkeypatch)


@pytest.mark.parametrize("line", ODD_LINES)
def test_an_odd_line_among_plain_ones(line, monkeypatch):
    rows = [row[:4] for row in plain_rows()[0]]
    data = lines([*rows[:150], [line], *rows[150:]], ";").encode()
    assert outcome(data) == by_the_parser_alone(data, monkeypatch)


def test_a_repeated_header_of_numbers_is_no_row():
    rows, values = plain_rows(header=("name", "4000", "4000.50", "4001.00", "4001.50"))
    table = read_table(lines([*rows[:150], rows[0], *rows[150:]]).encode())
    np.testing.assert_array_equal(measured(table), values)
    assert notice(table, "skipped_lines").values["lines"] == ("151",)


def test_later_commas_outvote_a_few_points():
    rows, values = plain_rows()
    for at, row in enumerate(rows[21:], 20):
        row[2] = "2.500" if at < 150 else "7,25"
        values[at, 1] = 2500 if at < 150 else 7.25
    np.testing.assert_array_equal(measured(read_table(lines(rows, ";").encode())), values)


@pytest.mark.parametrize("size", range(40, 52))
def test_a_block_may_end_inside_a_line_end_or_a_letter(size, monkeypatch):
    monkeypatch.setattr(delimited_body, "BLOCK", size)
    rows, _ = plain_rows()
    rows[60][0], rows[61][2] = "Thừa Thiên Huế", "oops"
    table = read_table(lines(rows[:70]).replace("\n", "\r\n").encode())
    assert table.row_names([59]) == ["Thừa Thiên Huế"]
    assert "(line 62)" in notice(table, "stray_words").text


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ('"a, b",1\n2,"say ""hi"""\r\n"",3\n', [0, 1, 2]),
        ('"a\r\n\r\nb",1\r\nc,2\r\n"d\r\n', [0, 3]),
        ('5" disk,1\n"a, b",2\n', [0, 1]),
        ('5" disk,"a\n', None),
        ('a, "b, c"\n', None),
        ('a,"b""\n', None),
        ('"a,1,2\nb,3,4\nc",5,6\n', None),
    ],
)
def test_the_lines_on_which_rows_start(text, starts):
    rows = row_ends.whole_rows(text.encode(), text.count("\n"), ",", ())
    assert (rows and rows.lines.tolist()) == starts


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_quotes_reads_as_the_csv_module_reads_it(seed, monkeypatch):
    rng, (rows, _) = np.random.default_rng(seed), plain_rows()
    cells = ['"a\nb"', '"a,\n\n""b"""', '"x, y"', '5" disk', '"a\nb" c', '"open', 'shut"', ' "p"']
    for cell in rng.choice(cells, 1 + seed % 3, p=[0.3, 0.25, 0.15, 0.1, 0.05, 0.05, 0.05, 0.05]):
        for row in rng.integers(20, ROWS, rng.choice([1, 30])):
            rows[row][0] = cell
    rows[-3][2] = "oops"
    data = lines(rows).replace("\n", rng.choice(["\n", "\r\n"])).encode()
    assert outcome(data) == by_the_parser_alone(data, monkeypatch)


def test_a_byte_far_down_that_is_not_of_the_named_encoding_is_refused():
    data = lines(plain_rows()[0]).encode() + b"r,1,2.5,3.5,4.5\n" * 2000 + b"\xe9,1,2.5,3.5,4.5\n"
    with pytest.raises(InputError, match="not all utf-8 text"):
        read_table(data, encoding="utf-8")


def test_a_flood_of_blank_lines_is_not_made_into_cells(monkeypatch):
    monkeypatch.setattr(delimited_body, "BLOCK", 100_000)
    parsed, parse = [], CellBlock.from_text
    monkeypatch.setattr(
        CellBlock, "from_text", lambda text, *rest: parsed.append(len(text)) or parse(text, *rest)
    )
    rows, values = plain_rows()
    table = read_table(lines(rows).encode() + b"\n" * 300_000)
    np.testing.assert_array_equal(measured(table), values)
    assert sum(parsed) < 20 * values.size
