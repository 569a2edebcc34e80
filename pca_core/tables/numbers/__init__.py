"""Stage 3: what each cell is, how each column writes its numbers, and their values."""

from pca_core.tables.numbers.cells import TEXT, Batch, Cells, Indices, Record, stored_text, tidy
from pca_core.tables.numbers.conversion import Chunk, as_text, convert
from pca_core.tables.numbers.issues import ParseIssues
from pca_core.tables.numbers.number_format import Evidence, NumberFormat, decide, measure_anyway
from pca_core.tables.numbers.shapes import (
    PADDING,
    Kind,
    Shapes,
    is_number,
    is_text,
    shapes_of,
    values_of,
)

__all__ = [
    "PADDING",
    "TEXT",
    "Batch",
    "Cells",
    "Chunk",
    "Evidence",
    "Indices",
    "Kind",
    "NumberFormat",
    "ParseIssues",
    "Record",
    "Shapes",
    "as_text",
    "convert",
    "decide",
    "is_number",
    "is_text",
    "measure_anyway",
    "shapes_of",
    "stored_text",
    "tidy",
    "values_of",
]
