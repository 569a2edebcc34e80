"""Stage 1: a file's bytes are opened as rows of cells."""

from pca_core.tables.formats.delimited import open_delimited
from pca_core.tables.formats.frames import PARQUET_SIGNATURE, open_frame, open_parquet
from pca_core.tables.formats.statistical import STATISTICAL_SIGNATURE, open_statistical
from pca_core.tables.formats.workbook import SIGNATURES, open_workbook

__all__ = [
    "PARQUET_SIGNATURE",
    "SIGNATURES",
    "STATISTICAL_SIGNATURE",
    "open_delimited",
    "open_frame",
    "open_parquet",
    "open_statistical",
    "open_workbook",
]
