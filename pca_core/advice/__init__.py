"""Checks of the finished result, in case the reader or the settings have missed something."""

from pca_core.advice.artefacts import few_rows_dominate, only_row_totals
from pca_core.advice.off_scale import off_scale_answers
from pca_core.advice.scaling import skewed_columns, unit_dominates
from pca_core.advice.sums import columns_that_sum_others
from pca_core.advice.text_columns import unused_text
from pca_core.fitted import Fit
from pca_core.notices import Notice
from pca_core.preparation import RowSample, RowSource
from pca_core.settings import Settings

__all__ = ["advice", "off_scale_answers"]


def advice(fit: Fit, settings: Settings, rows: RowSource, sample: RowSample) -> tuple[Notice, ...]:
    """Return the doubts about a fit. The prepared `rows` are read again only if there is cause."""
    found = (
        unused_text(fit),
        few_rows_dominate(fit, settings, rows, sample),
        only_row_totals(fit, settings, sample),
        columns_that_sum_others(fit, settings, sample),
        unit_dominates(fit),
        skewed_columns(fit, settings, sample),
    )
    return tuple(filter(None, found))
