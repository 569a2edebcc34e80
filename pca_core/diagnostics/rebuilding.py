"""The table as the kept components rebuild it, and what that loses in each column's own unit."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats


def rebuilt(analysis: Analysis) -> pd.DataFrame:
    """Indexed by position in the table. A logarithm is undone; a normalization cannot be."""
    matrix = analysis.matrix
    return pd.DataFrame(_rebuilt_values(analysis), index=matrix.rows, columns=list(matrix.columns))


def rebuild_error(analysis: Analysis) -> pd.DataFrame:
    """Root mean square `error` and standard deviation (`spread`), over the measured cells.

    `kept` is the share of the column's variance as analysed, so after any logarithm.
    """
    matrix = analysis.matrix
    actual = matrix.in_own_units(matrix.measured())
    return pd.DataFrame(
        {
            "error": _typical_size(actual - _rebuilt_values(analysis)),
            "spread": _typical_size(actual - np.nanmean(actual, axis=0)),
            "kept": analysis.axes.communalities,
        },
        index=list(matrix.columns),
    )


def _rebuilt_values(analysis: Analysis) -> Floats:
    model, matrix = analysis.model, analysis.matrix
    return matrix.in_own_units(model.rebuilt_from(model.scores_of(matrix.values, analysis.kept)))


def _typical_size(deviations: Floats) -> Floats:
    measured = np.count_nonzero(~np.isnan(deviations), axis=0)
    return np.asarray(np.sqrt(np.nansum(deviations**2, axis=0) / (measured - 1)))
