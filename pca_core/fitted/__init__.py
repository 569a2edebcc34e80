"""What was learnt from a table: the `Fit`, its file, and new rows placed by it."""

from pca_core.fitted.distances import distances, fitted_t2_limit
from pca_core.fitted.fit import AnyTable, Fit
from pca_core.fitted.held_out import Folds, Limits, matrix_folds, moment_folds, new_row_limits
from pca_core.fitted.model_file import dump_model, load_model, privacy_notice
from pca_core.fitted.new_rows import Placed, SavedModel, prepared_rows, project

__all__ = [
    "AnyTable",
    "Fit",
    "Folds",
    "Limits",
    "Placed",
    "SavedModel",
    "distances",
    "dump_model",
    "fitted_t2_limit",
    "load_model",
    "matrix_folds",
    "moment_folds",
    "new_row_limits",
    "prepared_rows",
    "privacy_notice",
    "project",
]
