"""CSV and other delimited text: its encoding, separator and header."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from pca_core.notices import Notice
from pca_core.tables import limits
from pca_core.tables.formats.decoding import about_encoding, guess_encoding, open_bytes, open_text
from pca_core.tables.formats.delimited_body import BLOCK, read_pieces
from pca_core.tables.formats.row_ends import count_line_ends
from pca_core.tables.layout import (
    GAPS,
    HEAD_ROWS,
    MAX_LINE_LENGTH,
    SPACES,
    Layout,
    TableSource,
    find_layout,
    guess_separator,
    no_rows,
    not_a_table,
    refuse_wrapped_records,
    rules,
    spacing,
    split_records,
    unclosed_quote,
)
from pca_core.tables.numbers import Record
from pca_core.tables.options import ReadOptions

HEAD_LETTERS = limits.MEGABYTE
ENCODING_SAMPLE = 32 * limits.MEGABYTE
"""How much of a file that stays on disk is shown to the encoding detector."""
_DOCUMENT = re.compile(r'\s*(<svg\b|%PDF|\{\\rtf|\{\s*"|\[\s*[\[{])', re.I)


def open_delimited(file: Path | bytes, options: ReadOptions) -> TableSource:
    with open_bytes(file) as stream:
        sample = file if isinstance(file, bytes) else stream.read(ENCODING_SAMPLE)
    encoding = options.encoding or guess_encoding(sample)
    lines = _head(file, encoding, options.header_row or 0)
    declared = re.fullmatch(r'(?i)"?sep=(.)"?\W*', lines[0])
    if declared:
        lines[0] = "\n"
    separator = options.separator or (declared[1] if declared else guess_separator(lines))
    reading = replace(options, separator=separator, encoding=encoding, sheet=None)
    if separator == SPACES:
        separator = spacing(lines)
    limits.check_cells(1, max(line.count(separator) for line in lines) * (separator != SPACES))
    records, unfinished = split_records("".join(lines), separator, 1, options.without_rules)
    if unfinished and len(records) < 3:
        raise unclosed_quote(len(lines) - unfinished.count("\n") + 1)
    refuse_wrapped_records(records, options.without_rules)
    mended = _mend_header(records, lines[0], options) if separator == "," else []
    layout, opening = find_layout(records, options, spaced=separator in (SPACES, GAPS))
    return TableSource(
        layout.names,
        partial(read_pieces, file, encoding, separator, layout),
        _max_rows(file, encoding, layout) if isinstance(file, bytes) else 0,
        replace(reading, header_row=layout.header_line),
        (*about_encoding(encoding, options), *mended, *layout.notices),
        layout,
        opening=opening,
    )


def _mend_header(records: list[Record], line: str, options: ReadOptions) -> list[Notice]:
    """Join in place the names, such as "weight, kg", that a header without quotes has split."""
    names = re.split(",(?! )", line.rstrip())
    width = max((len(row) for _, row in records[1:]), default=0)
    plain = ", " in line and '"' not in line and not line.startswith("#")
    fits = plain and max(2, width - 1) <= len(names) <= width < len(records[0][1])
    if not (fits and rules.COMMAS_IN_NAMES.is_on(options.without_rules)):
        return []
    records[0] = records[0][0], names
    return [rules.COMMAS_IN_NAMES.notice(names=tuple(f"“{name}”" for name in names if "," in name))]


def _head(file: Path | bytes, encoding: str, header_line: int) -> list[str]:
    lines: list[str] = []
    letters = 0
    with open_text(file, encoding) as text:
        while line := text.readline(MAX_LINE_LENGTH):
            if len(line) == MAX_LINE_LENGTH:
                limits.check_cells(1, max(map(line.count, ",;\t| ")))
                raise not_a_table()
            lines.append(line)
            # A GEO series describes its samples at length before the header.
            letters += 0 if line.startswith("!Sample_") else len(line)
            past_header = len(lines) - header_line
            if past_header >= HEAD_ROWS or (past_header >= 12 and letters > HEAD_LETTERS):
                break
    if not any(line.strip("\ufeff \t\n") for line in lines):
        raise no_rows()
    lines[0] = lines[0].lstrip("\ufeff")
    if _DOCUMENT.match("".join(line[:100] for line in lines[:5])):
        raise not_a_table()
    return lines


def _max_rows(data: bytes, encoding: str, layout: Layout) -> int:
    """Count the body's lines, and refuse a table far past the limit before it is parsed."""
    # In UTF-16 and UTF-32 the count is too high, which does no harm.
    ends_open = "16" in encoding or not data.endswith((b"\n", b"\r"))
    rows = max(0, count_line_ends(data) + ends_open - layout.body_line + 1)
    width = len(layout.names)
    if rows * width > limits.MAX_CELLS or min(rows, width) > limits.MAX_SMALLER_SIDE:
        with open_text(data, encoding) as text:
            blocks = iter(lambda: text.read(BLOCK) + text.readline(), "")
            filled = sum(len(re.findall(r"(?m)^[,;\t ]*[^\s,;]", block)) for block in blocks)
        filled -= min(layout.body_line, HEAD_ROWS) - 1
        limits.check_cells(filled, width)
        limits.check_smaller_side(filled, int(layout.numeric.sum()))
    return rows
