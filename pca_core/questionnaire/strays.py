"""Answers that are not on the answer scale, such as 55 typed for 5."""

import numpy as np

from pca_core.analysis import Analysis
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.questionnaire.items import STRAY_SHARE
from pca_core.questionnaire.scales import analysed_items

REACHING_SHARE = 0.2
"""The scale ends at the highest answer that this share of the items has had."""


def stray_answers(analysis: Analysis) -> Notice | None:
    """A doubt that names the rows of `analysis` with such answers, and offers to leave them out."""
    if not (items := analysed_items(analysis)):
        return None
    block = analysis.matrix.source.only(items)
    values, reaching = block.values, max(2, round(REACHING_SHARE * len(items)))
    top = np.sort(np.nanmax(values, axis=0))[-reaching]
    # Few people give the lowest answer, so a lone 1 is no slip.
    bottom = min(np.sort(np.nanmin(values, axis=0))[reaching - 1], 1)
    off = (values > top) | (values < bottom)
    # A column with many is on a longer scale of its own.
    off &= off.sum(axis=0) <= max(1, STRAY_SHARE * len(values))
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
        "bottom": float(bottom),
        "top": float(top),
        "answers": tuple(np.unique(values[off]).tolist()),
        "columns": tuple(block.columns[at] for at in np.flatnonzero(off.any(axis=0))),
        "rows": analysis.table.listed_rows(rows),
    }
    left_out = (*analysis.settings.left_out_rows, *rows)
    remedy = Remedy(N_("Leave these rows out"), {"left_out_rows": left_out})
    return Notice("stray_answers", text, found, remedy, "doubt")
