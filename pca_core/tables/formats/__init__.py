"""Stage 1: a file's bytes are opened as rows of cells."""

from pca_core.tables.formats.arrays import array_names
from pca_core.tables.formats.files import open_array, open_file, open_in_place, sheet_names
from pca_core.tables.formats.frames import open_frame

__all__ = ["array_names", "open_array", "open_file", "open_frame", "open_in_place", "sheet_names"]
