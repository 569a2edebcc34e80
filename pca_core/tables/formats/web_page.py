"""The tables of a web page, which is what many sites send as an ".xls" file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from pca_core.tables import limits
from pca_core.tables.formats.decoding import about_encoding, guess_encoding, open_text
from pca_core.tables.formats.sheets import chosen_sheet
from pca_core.tables.layout import (
    BLOCK_CELLS,
    HEAD_ROWS,
    Layout,
    Piece,
    TableSource,
    filter_records,
    find_layout,
    not_a_table,
)
from pca_core.tables.numbers import Record, tidy
from pca_core.tables.options import ReadOptions

_START = re.compile(
    rb"(?i)[\s\xef\xbb\xbf\xfe\xff]*<([!?]|(html|head|meta|style|body|div|table)\b)"
)


def is_web_page(data: bytes) -> bool:
    # Without its zeros, UTF-16 starts like any other encoding.
    return _START.match(data[:200].replace(b"\0", b"")) is not None


def open_web_page(data: bytes, options: ReadOptions) -> TableSource:
    """Open a web page. Each of its tables counts as a sheet, named by its number."""
    encoding = options.encoding or guess_encoding(data)
    tables = _tables(data, encoding)
    reading = replace(options, separator=None, encoding=encoding)
    source = chosen_sheet(list(tables), (), partial(_open_table, tables, reading), options)
    return replace(source, notices=(*about_encoding(encoding, options), *source.notices))


def web_page_sheets(data: bytes) -> tuple[str, ...]:
    return tuple(_tables(data, guess_encoding(data)))


def _tables(data: bytes, encoding: str) -> dict[str, Any]:
    from lxml import etree

    with open_text(data, encoding) as text:
        page = etree.fromstring(text.read().encode(), etree.HTMLParser(encoding="utf-8"))
    # A table around other tables only lays out the page.
    tables = [] if page is None else page.xpath("//table[not(.//table)][tr|*/tr]")
    if not tables:
        raise not_a_table()
    # Footnote marks and hidden keys for sorting would run into the numbers.
    for mark in page.xpath("//td//sup[a]|//td//*[contains(@style, 'display:none')]"):
        mark.clear(keep_tail=True)
    for line_break in page.iter("br"):
        line_break.text = " "
    return {str(number): table for number, table in enumerate(tables, 1)}


def _open_table(tables: dict[str, Any], options: ReadOptions, name: str) -> TableSource:
    records = _records(tables[name])
    layout, opening = find_layout(records[: HEAD_ROWS + (options.header_row or 0)], options)
    body = [record for record in records if record[0] >= layout.body_line]
    reading = replace(options, sheet=name, header_row=layout.header_line)
    pieces = partial(_pieces, body, layout)
    return TableSource(
        layout.names, pieces, len(body), reading, layout.notices, layout, opening=opening
    )


def _records(table: Any) -> list[Record]:
    """Return the rows. A cell is followed by blanks across columns, and repeated down rows."""
    records: list[Record] = []
    spanning: dict[int, tuple[int, str]] = {}
    for line, row in enumerate(table.iter("tr"), 1):
        texts: list[str] = []
        for cell in [*row.iter("td", "th"), None]:
            while (above := spanning.get(len(texts))) and above[0] >= line:
                texts.append(above[1])
            if cell is None:
                break
            last_line = line + _span(cell, "rowspan") - 1
            for text in [tidy("".join(cell.itertext())), *[""] * (_span(cell, "colspan") - 1)]:
                spanning[len(texts)] = last_line, text
                texts.append(text)
            limits.check_sheet(line, len(spanning))
        records.append((line, texts))
    return records


def _span(cell: Any, direction: str) -> int:
    count = cell.get(direction, "")
    return max(1, int(count[:4])) if count.isdecimal() else 1


def _pieces(body: list[Record], layout: Layout) -> Iterator[Piece]:
    step = max(1, BLOCK_CELLS // len(layout.names))
    for start in range(0, len(body), step):
        parse = partial(filter_records, body[start : start + step], layout)
        yield Piece(parse, min(1, (start + step) / len(body)))
