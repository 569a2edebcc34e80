"""The table as the kept components rebuild it, and what that loses in each column's own unit."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats


def rebuilt(analysis: Analysis) -> pd.DataFrame:
    matrix = analysis.matrix
    return pd.DataFrame(_rebuilt_values(analysis), index=matrix.rows, columns=list(matrix.columns))


def rebuild_error(analysis: Analysis) -> pd.DataFrame:
    """Root mean square `error` and standard deviation (`spread`), over the measured cells.

    `kept` is the share of the column's variance as analysed, so after any logarithm.
    """
    matrix = analysis.matrix
    actual = matrix.in_own_units(matrix.measured())
    kept = (analysis.model.correlations[:, : analysis.kept] ** 2).sum(axis=1)
    return pd.DataFrame(
        {
            "error": _typical_size(actual - _rebuilt_values(analysis)),
            "spread": _typical_size(actual - np.nanmean(actual, axis=0)),
            "kept": np.minimum(kept, 1),
        },
        index=list(matrix.columns),
    )


def _rebuilt_values(analysis: Analysis) -> Floats:
    values, model = analysis.matrix.values, analysis.model
    # With every component kept, the product would only add rounding: 3 rooms as 2.9999999999999996.
    if analysis.kept < len(model.eigenvalues):
        values = model.inverse_transform(analysis.scores(analysis.kept))
    return analysis.matrix.in_own_units(values)


def _typical_size(deviations: Floats) -> Floats:
    measured = np.count_nonzero(~np.isnan(deviations), axis=0)
    return np.asarray(np.sqrt(np.nansum(deviations**2, axis=0) / (measured - 1)))
