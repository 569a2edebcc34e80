"""The hidden rows and columns of an .xls sheet, which calamine does not tell."""

import io
import struct
from collections.abc import Iterator

import olefile

from pca_core.tables.formats.workbook_markup import Markup

_END, _SHEET, _ROW, _COLUMNS = 0x0A, 0x85, 0x208, 0x7D
"""The records EOF, BoundSheet8, Row and ColInfo of Microsoft's [MS-XLS]."""
_HIDDEN_ROW, _HIDDEN_COLUMNS = 0x20, 0x01
_MAX_COLUMNS = 256


def xls_markup(data: bytes, sheet: int) -> Markup:
    """Return what is hidden in the sheet at this position."""
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    sheets = [start for kind, start in _records(stream, 0) if kind == _SHEET]
    markup = Markup()
    for kind, start in _records(stream, struct.unpack_from("<I", stream, sheets[sheet])[0]):
        if kind == _ROW:
            row, flags = struct.unpack_from("<H10xH", stream, start)
            if flags & _HIDDEN_ROW:
                markup.hidden_rows.add(row + 1)
        elif kind == _COLUMNS:
            first, last, flags = struct.unpack_from("<HH4xH", stream, start)
            if flags & _HIDDEN_COLUMNS:
                markup.hidden_columns.update(range(first + 1, min(last + 1, _MAX_COLUMNS) + 1))
    return markup


def _records(stream: bytes, start: int) -> Iterator[tuple[int, int]]:
    """Yield each record's type and where its content starts, up to the end of this part."""
    header, kind = struct.Struct("<HH"), 0
    while kind != _END and start + header.size <= len(stream):
        kind, size = header.unpack_from(stream, start)
        start += header.size
        yield kind, start
        start += size
