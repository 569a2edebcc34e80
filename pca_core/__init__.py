"""Principal component analysis by Jacobi rotations: bytes or arrays in, numbers out."""

from pca_core.analysis import Analysis, analyze
from pca_core.diagnostics import components_above_noise, outliers
from pca_core.fitting import Model, Moments, fit
from pca_core.jacobi import ConvergenceError, jacobi_eigh
from pca_core.notices import InputError, Notice
from pca_core.settings import Settings
from pca_core.tables import ReadOptions, Table, read_table

__all__ = [
    "Analysis",
    "ConvergenceError",
    "InputError",
    "Model",
    "Moments",
    "Notice",
    "ReadOptions",
    "Settings",
    "Table",
    "analyze",
    "components_above_noise",
    "fit",
    "jacobi_eigh",
    "outliers",
    "read_table",
]
