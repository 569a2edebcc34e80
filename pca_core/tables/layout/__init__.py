"""Stage 2: the separator, the header, the body, and which way round the table is."""

from pca_core.tables.layout.body import sift
from pca_core.tables.layout.head import HEAD_ROWS, Layout, find_layout, no_rows
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.orientation import transposed
from pca_core.tables.layout.records import (
    GAPS,
    LEFTOVERS,
    LONGEST_LINE,
    SPACES,
    not_a_table,
    split_records,
    unclosed_quote,
)
from pca_core.tables.layout.separator import guess_separator, spacing
from pca_core.tables.layout.source import BATCH_CELLS, Source

__all__ = [
    "BATCH_CELLS",
    "GAPS",
    "HEAD_ROWS",
    "LEFTOVERS",
    "LONGEST_LINE",
    "SPACES",
    "Layout",
    "Source",
    "find_layout",
    "guess_separator",
    "no_rows",
    "not_a_table",
    "sift",
    "spacing",
    "split_records",
    "transposed",
    "unclosed_quote",
    "unique_names",
]
