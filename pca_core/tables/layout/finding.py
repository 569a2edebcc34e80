"""The first records of a file or sheet give its layout and its opening."""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np

from pca_core.tables.layout import rules
from pca_core.tables.layout.head import Head
from pca_core.tables.layout.opening import Opening
from pca_core.tables.layout.source import Layout
from pca_core.tables.limits import check_cells
from pca_core.tables.numbers import (
    CellBlock,
    Record,
    is_number,
    tidy,
)
from pca_core.tables.options import ReadOptions

HEAD_ROWS = 1000
HEAD_CELLS = 1_000_000
KEYS_KEPT = 3
_COMMENT = re.compile(r"#(?!N/A|[\w/]+[!?])|[%@]|!(?i:series|sample|platform)_|$")


def find_layout(
    records: list[Record], options: ReadOptions, spaced: bool = False
) -> tuple[Layout, Opening]:
    """Find the header and the body in the first records.

    `spaced` says that white space parts the cells, so that any sentence looks like a row.
    """
    header_line = options.header_row
    width = max((len(row) for _, row in records), default=0)
    check_cells(1, width - 1)
    records = records[: max(12, HEAD_CELLS // max(1, width))]
    head = Head(_uncommented(records, header_line), max(1, width), spaced, options.without_rules)
    metadata_columns, rows = _declared_by_gct(records, options)
    guessed = header_line is None and not rows
    rows = rows or head.header_rows(header_line)
    main = head.naming_row(rows) if rows and guessed else next(iter(rows), None)
    if main is None:
        layout = head.without_header(announce=header_line is None)
    else:
        layout = head.with_header(main, rows, guessed)
    body = np.flatnonzero((head.cells.lines >= layout.body_line) & (head.filled.sum(axis=1) > 1))
    top = layout.header_line or layout.body_line
    preamble = [list(map(str, row)) for line, row in records if line < top]
    keys = tuple(map(tidy, head.cells.column(0).take(body[:KEYS_KEPT]).to_pylist()))
    layout = replace(layout, first_keys=keys, without_rules=options.without_rules)
    return layout, Opening(head.cells, body, layout.numeric, preamble, metadata_columns)


def _declared_by_gct(records: list[Record], options: ReadOptions) -> tuple[int, list[int]]:
    """Return a GCT 1.3 file's number of leading columns, and its header and rows of metadata."""
    top = " ".join(str(cell) for _, row in records[:2] for cell in row[:5]).split()
    declared = re.fullmatch(r"#1\.3 \d+ \d+ (\d{1,5}) (\d{1,5})", " ".join(top), re.ASCII)
    if not (declared and rules.GCT_METADATA.is_on(options.without_rules)):
        return 0, []
    rows = list(range(2, 3 + int(declared[2])))
    fits = options.header_row in (None, 3) and rows[-1] + 1 < len(records)
    return 1 + int(declared[1]), rows if fits else []


def _is_comment(record: Record) -> bool:
    return bool(_COMMENT.match(" ".join(map(str, record[1][:2]))))


def _uncommented(records: list[Record], header_line: int | None) -> list[Record]:
    """Make titles of leading comments, unless they have a name for each column of numbers."""
    comments = list(takewhile(_is_comment, records))
    rest = records[len(comments) :]
    if not rest:
        return records
    width = len(rest[0][1])
    headerless = is_number(CellBlock.from_records(rest[:1], width).kinds).any()

    def bare(line: int, row: list[str]) -> list[str]:
        if row[:1] == ["#"]:
            cells = row[1:] if len(row) == width + 1 else row
        else:
            cells = [cell.lstrip("# ") for cell in row[:1]] + row[1:]
        return cells if line == header_line or (headerless and len(cells) == width) else row[:1]

    return [(line, bare(line, row)) for line, row in comments] + rest
