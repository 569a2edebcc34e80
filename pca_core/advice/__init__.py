"""Checks of the finished result, in case the reader or the settings have missed something."""

from pca_core.advice.artefacts import few_rows_dominate, only_row_totals, rows_in_mixed_units
from pca_core.advice.doubtful_columns import (
    DOUBTFUL_COLUMNS,
    doubtful_columns,
    open_doubts,
    reason_for,
)
from pca_core.advice.foreign_columns import foreign_columns, foreign_in_row_sums
from pca_core.advice.hidden_structure import batch_offer, robust_offer
from pca_core.advice.off_scale import off_scale_answers
from pca_core.advice.remedies import with_working_remedy
from pca_core.advice.scaling import skewed_columns, unit_dominates
from pca_core.advice.text_columns import unordered_answers, unused_text
from pca_core.advice.unequal_rows import changes_offer, weights_offer
from pca_core.fitted import Fit
from pca_core.notices import Notice
from pca_core.preparation import RowSample, RowSource
from pca_core.settings import Settings

__all__ = [
    "DOUBTFUL_COLUMNS",
    "advice",
    "batch_offer",
    "changes_offer",
    "foreign_columns",
    "foreign_in_row_sums",
    "off_scale_answers",
    "open_doubts",
    "reason_for",
    "robust_offer",
    "unordered_answers",
    "weights_offer",
    "with_working_remedy",
]


def advice(fit: Fit, settings: Settings, rows: RowSource, sample: RowSample) -> tuple[Notice, ...]:
    """Return the doubts about a fit. The prepared `rows` are read again only if there is cause."""
    # The other doubts would only be its symptoms.
    if mixed := rows_in_mixed_units(fit, sample):
        return tuple(filter(None, (unused_text(fit), mixed)))
    found = (
        unused_text(fit),
        doubtful_columns(fit, settings),
        few_rows_dominate(fit, settings, rows, sample),
        only_row_totals(fit, settings, sample),
        unit_dominates(fit),
        skewed_columns(fit, settings, sample),
    )
    return tuple(filter(None, found))
