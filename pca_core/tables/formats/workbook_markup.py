"""What calamine does not tell about a sheet: its extent, hidden parts and uncalculated formulas.

A sheet's XML is searched as bytes, since parsing it twice would double the time of reading.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import pairwise
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZipFile

from pca_core.tables import limits

_SHEETS = "xl/worksheets/"
_WORKBOOK, _RELATIONS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_OPEN_DOCUMENT = "content.xml"
_LAST_COLUMN = 16_384
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)( [^>]*hidden="(?:1|true)"[^>]*)>')
_FORMULA = re.compile(
    rb' r="([A-Z]+)(\d+)"([^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*</[\w:]+>)\s*'
    rb"(?:<(?:\w+:)?v>([^<]*))?"
)
_ROW_NUMBER = re.compile(rb' r="[A-Z]*(\d{1,9})')
_FILLED_CELL = rb' r="(%s)(\d{1,9})"[^>]*(?<!/)>\s*<[^/]'
MAX_STRAYS = 10
FAR_ROWS, FAR_COLUMNS = 1000, 100
"""A stray cell has a gap as wide as this between it and the table."""
MIN_CELL_BYTES = 10

Range = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of two corners, from 0, as calamine gives them."""


@dataclass
class Markup:
    """Rows and columns are counted from 1, as the sheet counts them."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated: dict[int, set[int]] = field(default_factory=dict)
    """By column, the rows of formulas that have no result."""
    may_merge: bool = True
    """Whether to ask calamine for merged cells, which makes it parse an .xlsx sheet again."""
    is_sparse: bool = False
    """Whether the rectangle around the cells is mostly empty."""
    merged: list[Range] = field(default_factory=list)


class Package:
    """A zipped workbook. Each part is checked for size before calamine may load it."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive, names = archive, archive.namelist()
        self._check_size([name for name in names if not name.startswith(_SHEETS)])
        self._parts: dict[str, str] = {}
        self._never_calculated = False
        self._open_document = _OpenDocument()
        if _OPEN_DOCUMENT in names:
            parser = expat.ParserCreate()
            parser.StartElementHandler = self._open_document.add
            with archive.open(_OPEN_DOCUMENT) as member:
                parser.ParseFile(member)
        elif _WORKBOOK in names and _RELATIONS in names:
            self._read_index()

    def markup(self, sheet: str) -> Markup:
        known = self._archive.namelist()
        if self._parts.get(sheet) not in known:
            self._check_size(known)
            return self._open_document.sheets.get(sheet, Markup())
        self._check_size([name for name in known if name == self._parts[sheet]])
        with self._archive.open(self._parts[sheet]) as member:
            return _search(member, self._never_calculated)

    def without_strays(self, sheet: str) -> tuple[bytes, tuple[str, ...]] | None:
        """Return the workbook without the few cells far from a sheet's table, and their names."""
        archive, part = self._archive, self._parts.get(sheet, "")
        if part not in archive.namelist():
            return None
        # A sheet that is really full is refused without another search.
        if archive.getinfo(part).file_size > MIN_CELL_BYTES * limits.MAX_SHEET_CELLS:
            return None
        if not (strays := _stray_cells(archive.open(part))):
            return None
        cells = re.compile(
            rb'(?s)<((?:\w+:)?c)\b[^>]*? r="(?:%s)".*?</\1>' % "|".join(strays).encode()
        )
        stream = io.BytesIO()
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as copy:
            for name in dict.fromkeys(archive.namelist()):
                if name == part:
                    blocks = (cells.sub(b"", block) for block in _whole_rows(archive.open(part)))
                    copy.writestr(name, b"".join(blocks))
                elif not name.startswith(_SHEETS):
                    copy.writestr(name, archive.read(name))
        return stream.getvalue(), strays

    def _check_size(self, names: list[str]) -> None:
        limits.check_unpacked_size(sum(self._archive.getinfo(name).file_size for name in names))

    def _read_index(self) -> None:
        relations = ElementTree.fromstring(self._archive.read(_RELATIONS))
        targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        book = ElementTree.fromstring(self._archive.read(_WORKBOOK))
        for sheet in book.iterfind(".//{*}sheet"):
            relation = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            target = targets.get(relation, "").lstrip("/").removeprefix("xl/")
            self._parts[sheet.get("name", "")] = "xl/" + target
        self._never_calculated = any(
            setting.get("fullCalcOnLoad") in ("1", "true") for setting in book.iterfind("{*}calcPr")
        )


def _search(member: IO[bytes], never_calculated: bool) -> Markup:
    """Find a sheet's markup, and refuse one that is too large.

    Calamine sets aside the whole rectangle around a sheet's cells, however few they are.
    """
    markup, height, widest = Markup(may_merge=False), 0, b""
    size = 0
    empty: dict[bytes, set[int]] = defaultdict(set)
    zero: dict[bytes, set[int]] = defaultdict(set)
    calculated = set()
    for block in _whole_rows(member):
        found = [letters for letters, _ in re.findall(_filled_cell_beyond(widest), block)]
        widest = max([widest, *found], key=lambda letters: (len(letters), letters))
        height = max(height, _last_filled_row(block))
        limits.check_sheet(height, _column_number(widest))
        size += len(block)
        markup.may_merge |= b"mergeCell " in block
        if b'hidden="1' in block or b'hidden="t' in block:
            _note_hidden(block, markup)
        formulas = _FORMULA.findall(block) if b"<f" in block or b":f" in block else ()
        for column, row, attributes, result in formulas:
            if not result and (never_calculated or b't="str"' not in attributes):
                empty[column].add(int(row))
            elif result == b"0" and never_calculated:
                zero[column].add(int(row))
            elif result:
                calculated.add(column)
    # A program that cannot calculate writes 0 for every result, unless it was given the results.
    for column in zero.keys() - calculated:
        empty[column] |= zero[column]
    markup.is_sparse = height * _column_number(widest) * MIN_CELL_BYTES > size
    markup.uncalculated = {_column_number(column): rows for column, rows in empty.items()}
    return markup


def _stray_cells(member: IO[bytes]) -> tuple[str, ...]:
    """Name the few filled cells that lie beyond a wide gap, below or to the right."""
    lowest: list[tuple[int, bytes]] = []
    rightmost: list[tuple[int, bytes]] = []
    for block in _whole_rows(member):
        cells = re.findall(_FILLED_CELL % b"[A-Z]{1,3}", block)
        lowest += [(int(row), column + row) for column, row in cells]
        rightmost += [(_column_number(column), column + row) for column, row in cells]
        lowest, rightmost = (nlargest(MAX_STRAYS + 1, ends) for ends in (lowest, rightmost))
    strays = set()
    for ends, far in ((lowest, FAR_ROWS), (rightmost, FAR_COLUMNS)):
        for count, (outer, inner) in enumerate(pairwise(ends), 1):
            if outer[0] - inner[0] > far:
                strays |= {name.decode() for _, name in ends[:count]}
    return tuple(sorted(strays))


def _whole_rows(member: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := member.read(limits.MEGABYTE // 4):
        block = rest + block
        end = block.rfind(b"row>") + len(b"row>") if b"row>" in block else len(block)
        yield block[:end]
        rest = block[end:]
    yield rest


def _filled_cell_beyond(letters: bytes) -> bytes:
    """Return a pattern for the columns after this one, which soon matches nothing."""
    later = [
        b"%s[%c-Z][A-Z]{%d}" % (letters[:index], letter + 1, len(letters) - index - 1)
        for index, letter in enumerate(letters)
        if letter < ord("Z")
    ]
    longer = b"[A-Z]{%d,}" % (len(letters) + 1)
    return _FILLED_CELL % b"|".join([longer, *later])


def _last_filled_row(block: bytes) -> int:
    end = max(0, *map(block.rfind, (b"v>", b"is>", b"f>")))
    found = _ROW_NUMBER.match(block, max(0, block.rfind(b' r="', 0, end))) if end else None
    return int(found[1]) if found else 0


def _note_hidden(block: bytes, markup: Markup) -> None:
    for tag, attributes in _HIDDEN.findall(block):
        numbers = {key: int(value) for key, value in re.findall(rb' (\w+)="(\d{1,9})"', attributes)}
        if tag == b"row" and b"r" in numbers:
            markup.hidden_rows.add(numbers[b"r"])
        elif b"min" in numbers:
            last = min(numbers.get(b"max", 0), _LAST_COLUMN)
            markup.hidden_columns.update(range(numbers[b"min"], last + 1))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


class _OpenDocument:
    """A few bytes can repeat a row a million times, and all sheets are loaded at once."""

    def __init__(self) -> None:
        self.sheets: dict[str, Markup] = {}
        self._markup, self._hidden = Markup(), range(0)
        self._earlier_cells = self._declared_columns = 0
        self._row = self._column = self._height = self._width = 0

    def add(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := _repeats(attributes, "rows", "spanned")) > 1:
                top, column = self._row - 1, self._column
                self._markup.merged.append(((top, column), (top + rows - 1, column)))
            self._column += _repeats(attributes, "columns")
            if "office:value-type" in attributes or "table:formula" in attributes:
                self._add_filled_cell()
        elif tag == "table:table-row":
            first = self._row + 1
            self._row, self._column = self._row + _repeats(attributes, "rows"), 0
            self._hidden = range(first, self._row + 1) if _is_hidden(attributes) else range(0)
        elif tag == "table:table-column":
            first = self._declared_columns + 1
            self._declared_columns += _repeats(attributes, "columns")
            if _is_hidden(attributes):
                last = min(self._declared_columns, _LAST_COLUMN)
                self._markup.hidden_columns.update(range(first, last + 1))
        elif tag == "table:table":
            self._earlier_cells += self._height * self._width
            self._row = self._height = self._width = self._declared_columns = 0
            self._markup = self.sheets[attributes.get("table:name", "")] = Markup(may_merge=False)

    def _add_filled_cell(self) -> None:
        if self._row > self._height or self._column > self._width:
            self._height, self._width = self._row, max(self._width, self._column)
            limits.check_sheet(self._earlier_cells + self._height * self._width, 1)
            self._markup.hidden_rows.update(self._hidden)
            self._hidden = range(0)


def _repeats(attributes: dict[str, str], direction: str, how: str = "repeated") -> int:
    count = attributes.get(f"table:number-{direction}-{how}", "")
    return int(count[:18]) if count.isdecimal() else 1


def _is_hidden(attributes: dict[str, str]) -> bool:
    return attributes.get("table:visibility", "visible") != "visible"
