"""Principal component analysis by Jacobi rotations: bytes or arrays in, numbers out."""

from pca_core.analysis import Analysis, analyze
from pca_core.axes import Axes
from pca_core.diagnostics import components_above_noise, outliers
from pca_core.fitted import Fit, dump_model, load_model, project
from pca_core.fitting import Model, Moments, fit
from pca_core.jacobi import ConvergenceError, jacobi_eigh
from pca_core.notices import InputError, Notice
from pca_core.sample_sheet import with_sample_sheet
from pca_core.settings import Settings
from pca_core.tables import ReadOptions, Schema, Table, read_table

__all__ = [
    "Analysis",
    "Axes",
    "ConvergenceError",
    "Fit",
    "InputError",
    "Model",
    "Moments",
    "Notice",
    "ReadOptions",
    "Schema",
    "Settings",
    "Table",
    "analyze",
    "components_above_noise",
    "dump_model",
    "fit",
    "jacobi_eigh",
    "load_model",
    "outliers",
    "project",
    "read_table",
    "with_sample_sheet",
]
