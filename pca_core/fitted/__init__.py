"""What was learnt from a table: the `Fit`, its file, and new rows placed by it."""

from pca_core.fitted.distances import distances, fitted_t2_limit
from pca_core.fitted.fit import AnyTable, Fit
from pca_core.fitted.held_out import Limits, held_out_of_matrix, held_out_of_moments, new_row_limits
from pca_core.fitted.model_file import dump_model, load_model, what_it_reveals
from pca_core.fitted.new_rows import Placed, SavedModel, prepared_rows, project

__all__ = [
    "AnyTable",
    "Fit",
    "Limits",
    "Placed",
    "SavedModel",
    "distances",
    "dump_model",
    "fitted_t2_limit",
    "held_out_of_matrix",
    "held_out_of_moments",
    "load_model",
    "new_row_limits",
    "prepared_rows",
    "project",
    "what_it_reveals",
]
