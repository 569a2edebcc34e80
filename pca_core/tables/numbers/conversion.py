"""A block of cells becomes numbers and text, by the number format."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from pca_core.arrays import Floats, Mask
from pca_core.notices import NAMES_LISTED
from pca_core.tables.numbers.cells import TEXT, CellBlock, Indices, tidy, tidy_column
from pca_core.tables.numbers.evidence import has_letters, pairs
from pca_core.tables.numbers.issues import ParseIssues, Stray
from pca_core.tables.numbers.notations import NO_NOTATION, Notations
from pca_core.tables.numbers.number_format import NumberFormat
from pca_core.tables.numbers.rules import SCALES, UNDETECTED
from pca_core.tables.numbers.scales import score
from pca_core.tables.numbers.shapes import Form, Kind, Shape

MAX_QUOTED_LENGTH = 40


@dataclass(frozen=True, eq=False)
class Chunk:
    numbers: Floats
    """The number format's numeric columns, one in each row of the array."""
    texts: list[pa.Array]
    """The other columns."""
    captions: Mapping[int, str] = field(default_factory=dict)
    """Words that open a row in place of a number, as "Total" does under a column of years."""

    def __len__(self) -> int:
        return int(self.numbers.shape[1])

    def keep(self, rows: Mask) -> "Chunk":
        if rows.all():
            return self
        return Chunk(self.numbers[:, rows], [text.filter(rows) for text in self.texts])


def convert(block: CellBlock, number_format: NumberFormat) -> tuple[Chunk, ParseIssues]:
    """Return the block's numbers and texts, and the cells that should have been numbers."""
    numeric = number_format.numeric
    texts = [tidy_column(block.column(column)) for column in np.flatnonzero(~numeric).tolist()]
    values, issues = _values(block, number_format), ParseIssues.of(block)
    captions: dict[int, str] = {}
    if not np.isfinite(values).all():
        unread = block.grid(np.isnan(values)) & (block.kinds > Kind.MISSING.value) & numeric
        if unread.any():
            issues, captions = _about_unread(block, unread)
        values = np.where(np.isinf(values), np.nan, values)
    numbers = block.grid(values).T
    return Chunk(numbers if numeric.all() else numbers[numeric], texts, captions), issues


def _about_unread(block: CellBlock, unread: Mask) -> tuple[ParseIssues, dict[int, str]]:
    """Return the issues with these cells, and the captions among them."""
    columns, rows = np.divmod(np.flatnonzero(unread.T), len(block))
    first, leading = np.lexsort((columns, rows))[:NAMES_LISTED], rows[columns == 0][-NAMES_LISTED:]
    captions = {stray.row: stray.text for stray in _strays(block, leading, leading * 0)}
    issues = ParseIssues.of(block, _strays(block, rows[first], columns[first]), len(rows))
    strayed, starts = np.unique(columns, return_index=True)
    first_strays = dict(zip(strayed.tolist(), rows[starts].tolist(), strict=True))
    return replace(issues, first_strays=first_strays), captions


def _values(block: CellBlock, number_format: NumberFormat) -> Floats:
    """Return each cell's value in its column, or NaN if the column cannot take it."""
    shapes, notations = block.shapes, number_format.reading
    if not (notations.of or number_format.decimal) and all(map(_needs_nothing, shapes.distinct)):
        return block.numbers
    values, digits = block.numbers.copy(), shapes.each(lambda shape: shape.digits)
    thousands = np.where(number_format.comma, Kind.UNSURE_POINT, Kind.UNSURE_COMMA).astype(np.uint8)
    grouped = np.flatnonzero((block.grid(digits) == thousands).T)
    values[grouped] = np.round(values[grouped] * 1000)
    if number_format.decimal:
        values[digits == (Kind.COMMA if number_format.decimal == "." else Kind.POINT)] = np.nan

    special = shapes.where(lambda shape: not shape.is_plain)
    rescaled = [column for column, notation in notations.of.items() if "" in dict(notation.factors)]
    block.grid(special)[:, rescaled] = True
    block.grid(special)[:, ~number_format.numeric] = False
    places = np.flatnonzero(special)
    found, of_cell = pairs(places // max(1, len(block)), shapes.of_cell[places])
    factors = [notations.factor(column, shapes.distinct[shape]) for column, shape in found]
    values[places] *= np.array(factors)[of_cell]
    _apply_limits(values, block, places, notations)
    _score_answers(values, block, notations)
    if zeros := [column for column, notation in notations.of.items() if notation.dash_is_zero]:
        dashes = block.grid(shapes.where(lambda shape: shape.dash))
        block.grid(values)[dashes & np.isin(np.arange(block.width), zeros)] = 0
    return values


def _needs_nothing(shape: Shape) -> bool:
    return shape.is_plain and shape.digits < Kind.UNSURE_POINT


def _apply_limits(values: Floats, block: CellBlock, places: Indices, notations: Notations) -> None:
    shapes = block.shapes.take(places)
    forms = shapes.each(lambda shape: shape.form)
    # Half of a negative limit would lie above it.
    values[places[(forms == Form.BELOW) & (values[places] > 0)]] /= 2
    values[places[shapes.where(lambda shape: shape.is_time) & np.isinf(values[places])]] = np.nan
    if UNDETECTED.is_on(notations.without_rules):
        chosen = places[(forms == Form.UNDETECTED) | (forms == Form.PERHAPS_UNDETECTED)]
        columns = (chosen // max(1, len(block))).tolist()
        limits = [notations.of.get(column, NO_NOTATION).limit for column in columns]
        values[chosen] = np.array(limits, float) / 2


def _score_answers(values: Floats, block: CellBlock, notations: Notations) -> None:
    if not (scales := notations.by_rule(SCALES)):
        return
    places = block.places(np.arange(len(block)), np.array(scales)).ravel()
    places = places[block.shapes.take(places).where(has_letters)]
    encoded = block.text.take(places).dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    found, of_cell = pairs(places // max(1, len(block)), np.asarray(encoded.indices))
    scores = [score(texts[text], notations.of[column]) for column, text in found]
    values[places] = np.array(scores)[of_cell]


def _strays(block: CellBlock, rows: Indices, columns: Indices) -> list[Stray]:
    texts = block.text.take(columns * len(block) + rows).to_pylist()
    return [
        Stray(row, int(block.lines[row]), column, tidy(text)[:MAX_QUOTED_LENGTH])
        for row, column, text in zip(rows.tolist(), columns.tolist(), texts, strict=True)
    ]


def as_text(numbers: Floats) -> pa.Array:
    """Return numbers as text, whole ones without a fraction or an exponent."""
    values = pa.array(numbers, from_pandas=True)
    whole = not ((numbers > np.floor(numbers)) | (np.abs(numbers) >= 2.0**63)).any()
    return (values.cast(pa.int64(), safe=False) if whole else values).cast(TEXT)
