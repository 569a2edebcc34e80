"""What was learnt from a table: the `Fit`, its file, and new rows placed by it."""

from pca_core.fitted.model_file import Placed, SavedModel, dump_model, load_model, project

__all__ = ["Placed", "SavedModel", "dump_model", "load_model", "project"]
