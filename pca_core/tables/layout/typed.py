"""Cells are moved about for turning and spreading, and plain numbers stay numbers on the way."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.tables import limits
from pca_core.tables.layout.records import no_rows
from pca_core.tables.layout.source import BATCH_CELLS, Source
from pca_core.tables.numbers import (
    TEXT,
    Batch,
    Cells,
    Evidence,
    Indices,
    Kind,
    decide,
    shapes_of,
    stored_text,
)

FEWEST_BATCH_ROWS = 32
"""Every batch costs something for each of its columns."""
_EXACT = stored_text(0.5).removeprefix("0.5")
_PLAIN = rf"^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d\d?)?{_EXACT}?$"
_ABSENT = pa.array(["", "NA", "NaN"], TEXT)


def exact_text(values: Floats) -> pa.Array:
    """`stored_text` for a whole array, row after row."""
    flat = values.ravel()
    finite = np.isfinite(flat)
    whole = finite & (np.trunc(flat) == flat) & (np.abs(flat) < 1e18)
    integers = pa.array(np.where(whole, flat, 0).astype(np.int64)).cast(TEXT)
    if whole.all():
        return integers
    fractions = pa.array(flat, mask=~finite).cast(TEXT)
    marked = pc.binary_join_element_wise(fractions, pa.scalar(_EXACT, TEXT), pa.scalar("", TEXT))
    return pc.if_else(whole, integers, marked).fill_null("")


def text_of(batch: Batch, columns: Indices, rows: Indices | None = None) -> Cells:
    """These columns of a batch, whether it holds them as numbers or as text."""
    rows = np.arange(len(batch.cells)) if rows is None else rows
    typed, cells = batch.typed[columns], batch.cells
    place = np.where(batch.typed, np.cumsum(batch.typed), np.cumsum(~batch.typed))[columns] - 1
    numbers = exact_text(batch.values[np.ix_(place[typed], rows)])
    texts = cells.flat.take((place[~typed, None] + rows * cells.width).ravel())
    order = np.argsort(np.argsort(~typed, kind="stable"))
    places = order * len(rows) + np.arange(len(rows))[:, None]
    flat = pa.concat_arrays([numbers, texts]).take(places.ravel())
    return Cells(flat, len(columns), cells.lines[rows], np.full(len(rows), len(columns)))


def numbers_of(batch: Batch, columns: Indices) -> tuple[Floats, Mask]:
    """These columns by row, and the rows in which each cell is a plain number or absent."""
    typed = batch.typed[columns]
    values = np.empty((len(batch.cells), len(columns)))
    values[:, typed] = batch.values[np.cumsum(batch.typed)[columns[typed]] - 1].T
    if typed.all():
        return values, np.ones(len(values), bool)
    flat, shape = text_of(batch, columns[~typed]).flat, (len(values), int((~typed).sum()))
    plain = pc.match_substring_regex(flat, _PLAIN)
    digits = pc.utf8_rtrim(pc.if_else(plain, flat, None), _EXACT)
    values[:, ~typed] = digits.cast(pa.float64()).to_numpy(zero_copy_only=False).reshape(shape)
    readable = np.asarray(pc.or_(plain, pc.is_in(flat, _ABSENT))).reshape(shape)
    return values, np.asarray(readable.all(axis=1))


def column_of(batches: list[Batch], column: int) -> pa.Array:
    return pa.concat_arrays([text_of(batch, np.array([column])).flat for batch in batches])


def gathered(
    source: Source,
    written: int | None = None,
    check: Callable[[int, int], None] = limits.check_cells,
    most: int | None = None,
) -> tuple[list[Batch], Mask]:
    """The body, and the columns whose numbers can be read in only one way.

    The column `written` stays as it was written. `check` is told the rows so far and the
    columns, and reading ends soon after `most` rows.
    """
    first = next(source.batches(None), None)
    if first is None:
        raise no_rows()
    number_format = decide(Evidence.of(first[0]), source.names, {}, source.reading)
    plain = number_format.plain
    batches, rows = [], 0
    for batch, _ in source.batches(plain & (np.arange(len(plain)) != written)):
        rows += len(batch.cells)
        check(rows, len(plain))
        batches.append(batch.dense())
        if most and rows >= most:
            break
    if not rows:
        raise no_rows()
    return batches, plain & ~number_format.comma


@dataclass(frozen=True, eq=False)
class ByColumn:
    """A reshaped table, held column after column."""

    typed: Mask
    values: Floats
    """The typed columns, one in each row of the array."""
    texts: pa.Array
    """The others, one after another."""

    @classmethod
    def of(
        cls, batches: list[Batch], samples: Indices, top: list[list[str]], kept: Mask, plain: bool
    ) -> "ByColumn":
        """The columns `top`, then the `kept` rows of the batches at their columns `samples`.

        One with any odd cell stays text, so that it is read by its own cells; all do unless the
        numbers are `plain`.
        """
        typed, values = [np.zeros(len(top), bool)], []
        texts = [pa.array([cell for row in top for cell in row], TEXT)]
        ends = np.cumsum([len(batch.cells) for batch in batches])
        for batch, stays in zip(batches, np.split(kept, ends[:-1]), strict=True):
            numbers, readable = numbers_of(batch, samples)
            readable &= plain
            odd = text_of(batch, samples, np.flatnonzero(stays & ~readable))
            if plain and (odd.kinds == Kind.COMMA).any():
                return cls.of(batches, samples, top, kept, False)
            typed.append(readable[stays])
            values.append(numbers[stays & readable])
            texts.append(odd.flat)
        return cls(np.concatenate(typed), np.concatenate(values), pa.concat_arrays(texts))

    @cached_property
    def are_counts(self) -> bool:
        values = self.values
        if not values.size:
            return not (shapes_of(self.texts).kinds >= Kind.STORED).any()
        return not ((values < 0) | (np.trunc(values) < values)).any()

    def batches(self, plain: Mask | None) -> Iterator[tuple[Batch, float]]:
        typed = self.typed if plain is None else self.typed & plain
        stays, rows = typed[self.typed], self.values.shape[1]
        flat = pa.concat_arrays([self.texts, exact_text(self.values[~stays])])
        order = np.argsort(np.r_[np.flatnonzero(~self.typed), np.flatnonzero(self.typed & ~typed)])
        step = max(BATCH_CELLS // len(typed), min(FEWEST_BATCH_ROWS, BATCH_CELLS // len(order)))
        for start in range(0, rows, step):
            chosen = np.arange(start, min(start + step, rows))
            texts = flat.take((chosen[:, None] + order * rows).ravel())
            cells = Cells(texts, len(order), chosen * 0, np.full(len(chosen), len(order)))
            values = self.values[stays, start : start + step]
            yield Batch(cells, typed, values), (start + len(chosen)) / rows
