"""Complete numbers become a `Model`: their moments, then the solver."""

from pca_core.fitting.model import Model
from pca_core.fitting.moments import Moments, constant_columns
from pca_core.fitting.solving import SIGN_TIE, fit, fit_moments

__all__ = ["SIGN_TIE", "Model", "Moments", "constant_columns", "fit", "fit_moments"]
