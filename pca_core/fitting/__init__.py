"""Complete numbers become a `Model`: their moments, then the solver."""

from pca_core.fitting.draws import Draw, decomposed, precision_for
from pca_core.fitting.model import Model
from pca_core.fitting.moments import NOISE, Moments, constant_columns, standard_columns
from pca_core.fitting.solving import SIGN_TIE, fit, fit_moments, usual_signs
from pca_core.fitting.triangle import Triangle

__all__ = [
    "NOISE",
    "SIGN_TIE",
    "Draw",
    "Model",
    "Moments",
    "Triangle",
    "constant_columns",
    "decomposed",
    "fit",
    "fit_moments",
    "precision_for",
    "standard_columns",
    "usual_signs",
]
