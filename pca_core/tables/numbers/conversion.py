"""A batch of cells becomes numbers and text, by the number format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from pca_core.arrays import Floats, Mask
from pca_core.notices import NAMES_LISTED
from pca_core.tables.numbers.cells import TEXT, Batch, Indices, tidy, tidy_column
from pca_core.tables.numbers.issues import ParseIssues, Stray
from pca_core.tables.numbers.number_format import NumberFormat
from pca_core.tables.numbers.shapes import Kind, Shapes, is_number, values_of

LONGEST_QUOTED = 40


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


def convert(batch: Batch, number_format: NumberFormat) -> tuple[Chunk, ParseIssues]:
    cells = batch.cells
    written = np.flatnonzero(~batch.typed)
    wanted = number_format.numeric[written]
    texts = [tidy_column(cells.column(place)) for place in np.flatnonzero(~wanted).tolist()]
    numbers, issues, captions = batch.values, ParseIssues.of(batch), {}
    if wanted.any():
        readable = _readable(batch, number_format, written) & wanted
        kinds = cells.kinds
        comma = (kinds == Kind.COMMA) | (
            (kinds >= Kind.UNSURE_POINT) & number_format.comma[written]
        )
        chosen = readable.ravel()
        shapes = Shapes(cells.shapes.distinct, cells.shapes.of_cell[chosen])
        parsed = np.full(kinds.shape, np.nan)
        parsed[readable] = values_of(cells.flat.filter(chosen), shapes, comma[readable])
        numbers = np.empty((int(number_format.numeric.sum()), len(cells)))
        numbers[batch.typed[number_format.numeric]] = batch.values
        numbers[~batch.typed[number_format.numeric]] = parsed.T[wanted]
        strays = np.argwhere((kinds > Kind.MISSING) & wanted & ~readable)
        examples = [_stray(batch, written, *place) for place in strays[:NAMES_LISTED].tolist()]
        issues = ParseIssues.of(batch, examples, len(strays))
        leading = strays[written[strays[:, 1]] == 0, 0][-NAMES_LISTED:].tolist()
        captions = {row: _stray(batch, written, row, 0).text for row in leading}
    numbers[np.isinf(numbers)] = np.nan
    return Chunk(numbers, texts, captions), issues


def _readable(batch: Batch, number_format: NumberFormat, written: Indices) -> Mask:
    kinds = batch.cells.kinds
    readable = is_number(kinds)
    if number_format.decimal:
        readable &= kinds != (Kind.COMMA if number_format.decimal == "." else Kind.POINT)
    codes = {unit: at for at, unit in enumerate(batch.cells.unit_names)}
    if len(codes) > 1:
        units = batch.cells.units
        expected = [
            codes.get(number_format.units.get(column, ""), -1) for column in written.tolist()
        ]
        readable &= (units == codes[""]) | (units == expected)
    return readable


def _stray(batch: Batch, written: Indices, row: int, place: int) -> Stray:
    cells = batch.cells
    text = tidy(cells.flat[row * cells.width + place].as_py())[:LONGEST_QUOTED]
    return Stray(row, int(cells.lines[row]), int(written[place]), text)


def as_text(numbers: Floats) -> pa.Array:
    """Whole numbers are written without a fraction or an exponent."""
    values = pa.array(numbers, from_pandas=True)
    whole = not ((numbers % 1 > 0) | (np.abs(numbers) >= 2.0**63)).any()
    return (values.cast(pa.int64(), safe=False) if whole else values).cast(TEXT)
