"""Text becomes records: lines, split into cells."""

import csv
import re
from collections import Counter

from pca_core.notices import N_, InputError, refusal
from pca_core.tables.layout import rules
from pca_core.tables.limits import MEGABYTE
from pca_core.tables.numbers import Record

SPACES = " "
GAPS = "  "
"""Columns lined up with two spaces or more, so that a name may hold one."""
MAX_LINE_LENGTH = 16 * MEGABYTE
LEFTOVERS = {",": ";", ";": ","}
"""What a spreadsheet that expects the other separator adds to the end of each line."""

# A map outline or a gene sequence in one cell passes the default of 128 kB.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))

_SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d\s*")
MIN_SHARE = 0.8
_GAP = re.compile(r"\s{2,}|\t")


def no_rows() -> InputError:
    return refusal("empty_table", N_("The table is empty: it has no rows of data."))


def not_a_table() -> InputError:
    return refusal(
        "not_a_table",
        N_(
            "This file is not a table that can be read, or it is damaged. "
            "Use CSV or other delimited text, Excel, OpenDocument, Parquet, SPSS or Stata."
        ),
    )


def date_out_of_range() -> InputError:
    text = N_(
        "A cell is formatted as a date, but its number is outside the calendar. "
        "Format its column as numbers, and save the file again."
    )
    return refusal("date_out_of_range", text)


def unclosed_quote(line: int) -> InputError:
    return refusal(
        "unclosed_quote",
        N_("A quote that opens on line {line} is never closed. Close it or remove it."),
        line=str(line),
    )


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]


def _unwrapped(row: list[str], separator: str) -> list[str]:
    """Unquote a line that a spreadsheet took for one cell. Prose, which has spaces, stays."""
    if len(row) == 1 and row[0].count(separator) > row[0].count(separator + " ") * 1.5:
        return _cells(row[0], separator)
    return row


def split_line(line: str, separator: str) -> list[str]:
    if separator == GAPS:
        return _GAP.split(line.strip())
    if separator != SPACES:
        line = line.rstrip("\n" + LEFTOVERS.get(separator, ""))
        return _unwrapped(_cells(line, separator), separator)
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _SPACED_CELL.findall(line)]


def _swallowed(lines: list[str], separator: str, width: int) -> list[list[str]] | None:
    """Return the rows between two stray quotes; None for a cell of several lines."""
    rows = [
        line[:-1].split(separator) if line.count('"') % 2 else _cells(line, separator)
        for line in lines
    ]
    filled = [row for row in rows if any(row)]
    length, lines_of_it = Counter(len(row) for row in filled).most_common(1)[0]
    numbers = Counter(
        index for row in filled for index, cell in enumerate(row) if _NUMBER.fullmatch(cell)
    )
    numeric = sum(count >= MIN_SHARE * len(filled) for count in numbers.values())
    whole = length >= width and lines_of_it >= MIN_SHARE * len(filled)
    return rows if whole and numeric > 1 else None


def split_records(
    text: str, separator: str, first_line: int, without_rules: tuple[str, ...] = ()
) -> tuple[list[Record], str]:
    """Return the complete records, and the text of a last one whose quote is still open."""
    lines = text.removesuffix("\n").split("\n")
    if separator in LEFTOVERS:
        lines = [line.rstrip(LEFTOVERS[separator]) for line in lines]
    # One blank line says as much as a run of them.
    numbered = (
        (index + first_line, line) for index, line in enumerate(lines) if line or lines[index - 1]
    )
    if separator in (SPACES, GAPS):
        return [(number, split_line(line, separator)) for number, line in numbered], ""
    if '"' not in text:
        return [(number, line.split(separator)) for number, line in numbered], ""
    # An open quote swallows the extra line, which gives it away.
    ended = [line + "\n" for line in [*lines, ""]]
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    records: list[Record] = []
    start, mend = 0, rules.STRAY_QUOTES.is_on(without_rules)
    try:
        for row in reader:
            if reader.line_num > len(lines):
                break
            spanned = ended[start : reader.line_num]
            if len(spanned) > 1:
                # A quote left open ends at the next cell's opening quote, which strict refuses.
                next(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            if len(spanned) > 1 and mend and (rows := _swallowed(spanned, separator, len(row))):
                records += enumerate(rows, first_line + start)
            elif row or lines[start - 1]:
                records.append((first_line + start, _unwrapped(row, separator)))
            start = reader.line_num
    except csv.Error as error:
        raise unclosed_quote(first_line + start) from error
    return records, "".join(ended[start:-1])
