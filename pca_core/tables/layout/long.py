"""A long table, with one line for each row and variable, is known and its columns are found."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.notices import N_, refusal
from pca_core.tables.layout import rules
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.reshaping import column_text, read_body
from pca_core.tables.layout.source import TableSource
from pca_core.tables.numbers import PADDING, CellBlock, Indices, Kind
from pca_core.tables.vocabulary import names_identifier, words

MAX_COLUMNS = 100
MAX_UNNAMED_COLUMNS = 8
"""Every pair of them is tried when their names say nothing."""
MIN_ROWS = 3
FILLED_IF_NAMED = 0.3
FILLED_IF_UNNAMED = 0.6
"""The share of the spread table's cells that must have a line."""
VARIABLES_PER_ROW = 1.5
"""With fewer, the supposed variable is only each row's group."""
MAX_REPLICATES = 4
NEARLY_AS_FULL = 0.75

_VARIABLE = re.compile(
    r"(variable|var|parameter|param|analyte|indicator|characteristic|determinand|measure(ment)?"
    r"|metric|attribute|feature|trait|target|detector|assay|gene|protein|metabolite|compound"
    r"|element|pollutant|species|taxon|item|question|series|test|subject|key"
    r"|chi tieu|chi so|thong so|bien|mon( hoc)?)( ?(name|code|id|label))?"
)
_VALUE = re.compile(
    r"(obs |result (measure )?|data |measured )?(value|result|val)|c ?[tq]|conc(entration)?( .*)?"
    r"|measurement|reading|response|answer|score|counts?|abundance|cover|intensity|expression"
    r"|amount|estimate|gia tri|ket qua|nong do|ham luong|diem"
)
_ABOUT_VALUE = re.compile(
    r"\b(sd|se|sem|std|cv|error|uncertainty|mean|low(er)?|high|upper|ci|limit|lo[dq]|m?dl|rl"
    r"|threshold|baseline|tm|quantity|dilution|flag|precision|decimals|well)\b"
)
_INDEX = re.compile(
    r"|x|no|n|sample|site|plot|station|rep(licate)?|visit|wave|year|nam|quarter|month|week|day"
    r"|date|time( period)?|period"
)
_ROW = re.compile(r"(sample|subject|patient|respondent|student|site|station|country|mau)\b.*|id")


@dataclass(frozen=True, eq=False)
class Lines:
    """The body, with each column's cells numbered in the order in which they first appear."""

    blocks: list[CellBlock]
    codes: list[Indices]
    levels: list[pa.Array]

    def count(self, column: int) -> int:
        return len(self.levels[column])

    def cells(self, column: int) -> CellBlock:
        """Return one column of all the lines."""
        chosen = np.array([column])
        parts = [block.pick(block.places(np.arange(len(block)), chosen)) for block in self.blocks]
        return CellBlock.joined(parts, width=1)

    def joint(self, columns: Sequence[int]) -> Indices:
        """Return a number for each combination of these columns' cells."""
        codes = self.codes[columns[0]]
        for column in columns[1:]:
            codes = pd.factorize(codes * self.count(column) + self.codes[column])[0]
        return codes

    def distinct(self, *columns: int) -> int:
        return int(self.joint(columns).max()) + 1


@dataclass(frozen=True, eq=False)
class LongTable:
    lines: Lines
    keys: tuple[int, ...]
    """The columns that together tell the rows apart; the first names them."""
    variable: int
    value: int

    @property
    def rows(self) -> int:
        return self.lines.distinct(*self.keys)

    @property
    def cells(self) -> int:
        return self.lines.distinct(*self.keys, self.variable)

    @property
    def filled(self) -> float:
        return self.cells / (self.rows * self.lines.count(self.variable))

    def describes_rows(self, column: int) -> bool:
        return self.lines.distinct(*self.keys, column) == self.rows


def is_named_as_long(source: TableSource) -> bool:
    return bool(_named(source, _VARIABLE, False) and _named(source, _VALUE, True))


def find_long(source: TableSource, max_lines: int | None = None) -> LongTable | None:
    """Return the table that was asked for, or the one that the names or the only numbers show."""
    if source.reading.long:
        name, variable, value = _chosen(source, source.reading.long)
        return _with_more_keys(LongTable(_lines(source), (name,), variable, value), source)
    off = not rules.LONG_TABLE.is_on(source.reading.without_rules) or source.reading.transpose
    if off or source.opening is None or not 3 <= len(source.names) <= MAX_COLUMNS:
        return None
    amounts = amount_columns(source)
    others = [column for column in range(len(source.names)) if column not in amounts]
    named = is_named_as_long(source)
    if not named and (len(amounts) != 1 or not 2 <= len(others) <= MAX_UNNAMED_COLUMNS):
        return None
    lines = _lines(source, max_lines)
    tables = _by_names(source, lines, amounts) if named else _by_crossing(source, lines, amounts[0])
    return next(tables, None)


def long_columns(source: TableSource, variables: Collection[str]) -> tuple[str, str, str] | None:
    """Name the columns of new rows in long form, however few, by the `variables` that they list."""
    opening, names = source.opening, unique_names(source.names)[0]
    if opening is None or not 3 <= len(names) <= MAX_COLUMNS or set(names) >= set(variables):
        return None
    listed = [
        len(set(opening.texts(column)).intersection(variables)) for column in range(len(names))
    ]
    variable = int(np.argmax(listed))
    values = [*_named(source, _VALUE, True), *amount_columns(source)[::-1]]
    value = next((column for column in values if column != variable), None)
    if listed[variable] < 2 or value is None:
        return None
    lines = _lines(source)
    others = sorted(set(range(len(names))) - {variable, value}, key=lines.count, reverse=True)
    for name in others:
        table = LongTable(lines, (name,), variable, value)
        if _crosses(table, FILLED_IF_UNNAMED, min_rows=1):
            return names[name], names[variable], names[value]
    return None


def amount_columns(source: TableSource) -> list[int]:
    """Return columns of numbers that neither number nor date the lines."""
    numeric = np.flatnonzero(source.opening.numeric).tolist() if source.opening else []
    names = source.names
    return [
        column
        for column in numeric
        if not (names_identifier(names[column]) or _INDEX.fullmatch(words(names[column])))
        or _has_fractions(source, column)
    ]


def _has_fractions(source: TableSource, column: int) -> bool:
    return bool(source.opening and (source.opening.kinds(column) >= Kind.STORED).any())


def _named(source: TableSource, pattern: re.Pattern[str], numeric: bool) -> list[int]:
    if source.opening is None or len(source.names) > MAX_COLUMNS:
        return []
    columns = np.flatnonzero(source.opening.numeric == numeric).tolist()
    return [column for column in columns if pattern.fullmatch(words(source.names[column]))]


def _chosen(source: TableSource, chosen: Sequence[str]) -> list[int]:
    names = unique_names(source.names)[0]
    if unknown := tuple(name for name in chosen if name not in names):
        text = N_("No column is called {unknown}. The table has {columns}.")
        raise refusal("unknown_long_column", text, unknown=unknown, columns=tuple(names))
    return [names.index(name) for name in chosen]


def _lines(source: TableSource, most: int | None = None) -> Lines:
    blocks = read_body(source, max_rows=most)
    columns = (column_text(blocks, column) for column in range(len(source.names)))
    encoded = [pc.utf8_trim(column, PADDING).dictionary_encode() for column in columns]
    codes = [np.asarray(column.indices).astype(np.intp) for column in encoded]
    return Lines(blocks, codes, [column.dictionary for column in encoded])


def _by_names(source: TableSource, lines: Lines, amounts: list[int]) -> Iterator[LongTable]:
    value = _named(source, _VALUE, True)[0]
    keys = [column for column in range(len(source.names)) if column not in (*amounts, value)]
    keys.sort(key=lambda column: -lines.count(column))
    for variable, name in product(_named(source, _VARIABLE, False), keys):
        table = LongTable(lines, (name,), variable, value)
        if not _crosses(table, FILLED_IF_NAMED):
            continue
        table = _with_more_keys(table, source)
        # Further measurements on each line make the lines observations in their own right.
        alone = all(
            column == value
            or _ABOUT_VALUE.search(words(source.names[column]))
            or table.describes_rows(column)
            for column in amounts
        )
        if alone and len(lines.codes[0]) <= MAX_REPLICATES * table.cells:
            yield table


def _by_crossing(source: TableSource, lines: Lines, value: int) -> Iterator[LongTable]:
    """Find two columns whose every pair occurs once, beside the table's only numbers."""
    count = len(lines.codes[0])
    others = [column for column in range(len(source.names)) if column != value]
    if any(lines.count(column) == count and source.names[column] for column in others):
        return

    def as_rows(column: int) -> tuple[bool, bool, int]:
        name = words(source.names[column])
        dated = re.fullmatch("year|nam", name) or _VARIABLE.fullmatch(name)
        return bool(_ROW.fullmatch(name)), not dated, lines.count(column)

    others.sort(key=as_rows, reverse=True)
    for name, variable in product(others, others):
        table = LongTable(lines, (name,), variable, value)
        if _crosses(table, FILLED_IF_UNNAMED) and table.cells == count:
            yield table


def _crosses(table: LongTable, filled: float, min_rows: int = MIN_ROWS) -> bool:
    rows = table.rows
    return rows >= min_rows and table.cells >= VARIABLES_PER_ROW * rows and table.filled >= filled


def _with_more_keys(table: LongTable, source: TableSource) -> LongTable:
    """Add keys: a site sampled on several dates is several rows; a well of a plate is none."""
    taken = {*amount_columns(source), *table.keys, table.variable, table.value}
    for column in range(len(source.names)):
        if table.cells == len(table.lines.codes[0]):
            break
        finer = LongTable(table.lines, (*table.keys, column), table.variable, table.value)
        parts = column not in taken and finer.cells > table.cells
        if parts and finer.filled >= NEARLY_AS_FULL * table.filled:
            table = finer
    return table
