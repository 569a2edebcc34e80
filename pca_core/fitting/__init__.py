"""Complete numbers become a `Model`: their moments, then the solver."""

from pca_core.fitting.draws import Draw, decompose_draws, precision_for
from pca_core.fitting.model import Model
from pca_core.fitting.moments import ROUNDING_SPREAD, Moments, constant_columns, standard_columns
from pca_core.fitting.robust import oddness
from pca_core.fitting.solving import SIGN_TIE, conventional_signs, fit, fit_moments
from pca_core.fitting.triangle import Triangle
from pca_core.fitting.weights import column_spreads, effective_rows, measured_sums

__all__ = [
    "ROUNDING_SPREAD",
    "SIGN_TIE",
    "Draw",
    "Model",
    "Moments",
    "Triangle",
    "column_spreads",
    "constant_columns",
    "conventional_signs",
    "decompose_draws",
    "effective_rows",
    "fit",
    "fit_moments",
    "measured_sums",
    "oddness",
    "precision_for",
    "standard_columns",
]
