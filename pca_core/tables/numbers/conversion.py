"""A batch of cells becomes numbers and text, by the number format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from pca_core.arrays import Floats, Mask
from pca_core.notices import NAMES_LISTED
from pca_core.tables.numbers.cells import TEXT, Batch, Indices, Scattered, tidy, tidy_column
from pca_core.tables.numbers.evidence import has_letters, pairs
from pca_core.tables.numbers.issues import ParseIssues, Stray
from pca_core.tables.numbers.notations import NO_NOTATION, Notations
from pca_core.tables.numbers.number_format import NumberFormat
from pca_core.tables.numbers.rules import SCALES, UNDETECTED
from pca_core.tables.numbers.scales import score
from pca_core.tables.numbers.shapes import Form, Kind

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
    numeric, cells = number_format.numeric, batch.cells
    as_words = np.flatnonzero(~numeric[~batch.typed]).tolist()
    texts = [tidy_column(cells.column(place)) for place in as_words]
    numbers = batch.values
    if len(numbers) < numeric.sum():
        numbers = np.empty((int(numeric.sum()), len(cells)))
        numbers[batch.typed[numeric]] = batch.values
    places = np.cumsum(numeric) - 1
    strays, leading, count = [], [], 0
    for written in batch.written():
        if not (wanted := numeric[written.columns]).any():
            continue
        values = _values(written, number_format)
        numbers[places[written.columns[wanted]], written.rows[wanted]] = values[wanted]
        unread = wanted & np.isnan(values) & (written.cells.kinds.ravel() > Kind.MISSING)
        found = np.flatnonzero(unread)
        count += len(found)
        strays += _strays(written, found[:NAMES_LISTED], cells.lines)
        leading += _strays(written, found[written.columns[found] == 0][-NAMES_LISTED:], cells.lines)
    if (infinite := np.isinf(numbers)).any():
        numbers[infinite] = np.nan
    captions = {stray.row: stray.text for stray in leading}
    issues = ParseIssues.of(batch, sorted(strays)[:NAMES_LISTED], count)
    return Chunk(numbers, texts, captions), issues


def _values(written: Scattered, number_format: NumberFormat) -> Floats:
    """NaN for each cell that its column cannot take."""
    cells, _, columns = written
    shapes, notations = cells.shapes, number_format.reading
    values, digits = cells.numbers.copy(), shapes.each(lambda shape: shape.digits)
    if (unsure := np.flatnonzero(digits >= Kind.UNSURE_POINT)).size:
        grouped = (digits[unsure] == Kind.UNSURE_POINT) == number_format.comma[columns[unsure]]
        values[unsure[grouped]] = np.round(values[unsure[grouped]] * 1000)
    if number_format.decimal:
        values[digits == (Kind.COMMA if number_format.decimal == "." else Kind.POINT)] = np.nan

    rescaled = [at for at, it in notations.of.items() if "" in dict(it.factors)]
    special = shapes.where(lambda shape: not shape.is_plain) | np.isin(columns, rescaled)
    special &= number_format.numeric[columns]
    found, of_cell = pairs(columns[special], shapes.of_cell[special])
    factors = np.array([notations.factor(at, shapes.distinct[shape]) for at, shape in found])
    values[special] *= factors[of_cell]
    _apply_limits(values, written, notations)
    _score_answers(values, written, notations)
    return values


def _apply_limits(values: Floats, written: Scattered, notations: Notations) -> None:
    forms = written.cells.shapes.each(lambda shape: shape.form)
    # Half of a negative limit would lie above it.
    values[(forms == Form.BELOW) & (values > 0)] /= 2
    values[(forms >= Form.CLOCK) & np.isinf(values)] = np.nan
    if UNDETECTED.is_on(notations.without_rules):
        chosen = (forms == Form.UNDETECTED) | (forms == Form.PERHAPS_UNDETECTED)
        limits = [
            notations.of.get(at, NO_NOTATION).limit for at in written.columns[chosen].tolist()
        ]
        values[chosen] = np.array(limits, float) / 2


def _score_answers(values: Floats, written: Scattered, notations: Notations) -> None:
    if not (scales := notations.by_rule(SCALES)):
        return
    cells, _, columns = written
    chosen = cells.shapes.where(has_letters) & np.isin(columns, scales)
    encoded = cells.flat.filter(chosen).dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    found, of_cell = pairs(columns[chosen], np.asarray(encoded.indices))
    values[chosen] = np.array([score(texts[text], notations.of[at]) for at, text in found])[of_cell]


def _strays(written: Scattered, places: Indices, lines: Indices) -> list[Stray]:
    texts = written.cells.flat.take(places).to_pylist()
    rows, columns = written.rows[places].tolist(), written.columns[places].tolist()
    return [
        Stray(row, int(lines[row]), column, tidy(text)[:LONGEST_QUOTED])
        for row, column, text in zip(rows, columns, texts, strict=True)
    ]


def as_text(numbers: Floats) -> pa.Array:
    """Whole numbers are written without a fraction or an exponent."""
    values = pa.array(numbers, from_pandas=True)
    whole = not ((numbers % 1 > 0) | (np.abs(numbers) >= 2.0**63)).any()
    return (values.cast(pa.int64(), safe=False) if whole else values).cast(TEXT)
