"""A file becomes a Table: formats, layout, numbers, column roles."""

from pca_core.tables.assembly import as_text, assemble
from pca_core.tables.formats import (
    PARQUET_SIGNATURE,
    SIGNATURES,
    open_delimited,
    open_frame,
    open_parquet,
)
from pca_core.tables.layout import Source
from pca_core.tables.limits import MAX_FILE_BYTES
from pca_core.tables.meaning import Codes, ColumnStats, Row, blank_codes
from pca_core.tables.numbers import Chunk, Indices, NumberFormat, convert
from pca_core.tables.options import ROLES, ReadOptions, Role
from pca_core.tables.reader import read_table, table_from_frame, unreadable
from pca_core.tables.summary import column_summary
from pca_core.tables.survey import Survey, Surveyor, Verdict, read_chunks
from pca_core.tables.table import Table

__all__ = [
    "MAX_FILE_BYTES",
    "PARQUET_SIGNATURE",
    "ROLES",
    "SIGNATURES",
    "Chunk",
    "Codes",
    "ColumnStats",
    "Indices",
    "NumberFormat",
    "ReadOptions",
    "Role",
    "Row",
    "Source",
    "Survey",
    "Surveyor",
    "Table",
    "Verdict",
    "as_text",
    "assemble",
    "blank_codes",
    "column_summary",
    "convert",
    "open_delimited",
    "open_frame",
    "open_parquet",
    "read_chunks",
    "read_table",
    "table_from_frame",
    "unreadable",
]
