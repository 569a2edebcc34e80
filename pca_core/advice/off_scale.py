"""Answers that are not on the answer scale, such as 55 typed for 5."""

import numpy as np

from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.preparation import Matrix
from pca_core.settings import Settings
from pca_core.tables import Table, items_among, max_off_scale, scale_ends

MIN_SHARE_AT_TOP = 0.03
"""Answers gather at a scale's end. Scores that merely thin out there may go a little further."""


def off_scale_answers(table: Table, matrix: Matrix, settings: Settings) -> Notice | None:
    """A doubt that names the analysed rows with such answers, and offers to leave them out."""
    # Such steps are for amounts and counts, which end nowhere.
    if settings.log or settings.normalize:
        return None
    if not (items := items_among(table, matrix.source.numeric_columns)):
        return None
    block = matrix.source.only(items)
    values = block.values
    bottom, top = scale_ends(np.nanmin(values, axis=0), np.nanmax(values, axis=0))
    highest = top if np.mean(values == top) >= MIN_SHARE_AT_TOP else 2 * top
    off = (values > highest) | (values < bottom)
    off &= off.sum(axis=0) <= max_off_scale(len(values))
    if not off.any():
        return None
    rows = block.rows[off.any(axis=1)].tolist()
    text = Nn_(
        "{count} answer lies outside the scale from {bottom} to {top}: {answers}, in {columns}. "
        "Row: {rows}.",
        "{count} answers lie outside the scale from {bottom} to {top}: {answers}, in {columns}. "
        "Rows: {rows}.",
    )
    found: dict[str, Value] = {
        "count": int(off.sum()),
        "bottom": bottom,
        "top": top,
        "answers": tuple(dict.fromkeys(values.T[off.T].tolist())),
        "columns": tuple(block.columns[column] for column in np.flatnonzero(off.any(axis=0))),
        "rows": table.listed_rows(rows),
    }
    left_out = (*settings.left_out_rows, *rows)
    remedy = Remedy(N_("Leave these rows out"), {"left_out_rows": left_out})
    return Notice("stray_answers", text, found, remedy, "doubt")
