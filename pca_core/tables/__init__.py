"""A file becomes a Table: formats, layout, numbers, column roles."""

from pca_core.tables.limits import MAX_FILE_BYTES
from pca_core.tables.reader import read_table, table_from_frame
from pca_core.tables.summary import column_summary
from pca_core.tables.table import ROLES, ReadOptions, Role, Table

__all__ = [
    "MAX_FILE_BYTES",
    "ROLES",
    "ReadOptions",
    "Role",
    "Table",
    "column_summary",
    "read_table",
    "table_from_frame",
]
