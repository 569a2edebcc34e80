"""Between a batch's typed numbers and its text, for the steps that move cells about."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.tables.numbers import TEXT, Batch, Cells, Indices, stored_text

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
    return values, np.asarray(pc.or_(plain, pc.is_in(flat, _ABSENT))).reshape(shape).all(axis=1)
