"""The table as the kept components rebuild it, and what that loses in each column's own unit."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.fitting import measured_sums


def rebuilt(analysis: Analysis) -> pd.DataFrame:
    """Return the table rebuilt from the kept components, with the steps undone where possible."""
    matrix = analysis.matrix
    return pd.DataFrame(_rebuilt_values(analysis), index=matrix.rows, columns=list(matrix.columns))


def rebuild_error(analysis: Analysis) -> pd.DataFrame:
    """Root mean square `error` and standard deviation (`spread`), over the measured cells.

    `kept` is the share of the column's variance as analysed, so after any logarithm. It is all
    that a column of categories has.
    """
    matrix = analysis.matrix
    actual = matrix.in_own_units(matrix.measured())
    mean = np.divide(*measured_sums(actual, matrix.weights))
    errors = pd.DataFrame(
        {
            "error": _root_mean_square(actual - _rebuilt_values(analysis), matrix.weights),
            "spread": _root_mean_square(actual - mean, matrix.weights),
            "kept": analysis.axes.communalities,
        },
        index=list(matrix.columns),
    )
    variables = analysis.axes.variables
    if not variables.is_level.any():
        return errors
    variances = analysis.model.spread**2
    parts = variables.sum_by_source(np.column_stack([errors["kept"] * variances, variances]))
    errors = errors[~variables.is_level].reindex(parts.index)
    return errors.assign(kept=parts[0] / parts[1])


def _rebuilt_values(analysis: Analysis) -> Floats:
    model, matrix = analysis.model, analysis.matrix
    return matrix.in_own_units(model.rebuilt_from(analysis.axes.principal_scores(analysis.kept)))


def _root_mean_square(deviations: Floats, weights: Floats | None) -> Floats:
    squares, total = measured_sums(deviations**2, weights)
    lost = 1 if weights is None else weights**2 @ ~np.isnan(deviations) / total
    return np.asarray(np.sqrt(squares / (total - lost)))
