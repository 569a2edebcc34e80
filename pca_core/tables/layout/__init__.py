"""Stage 2: the separator, the header, the body, and which way round the table is."""

from pca_core.tables.layout import rules
from pca_core.tables.layout.body import filter_records, filter_rows
from pca_core.tables.layout.finding import HEAD_ROWS, find_layout
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.long import is_named_as_long, long_columns
from pca_core.tables.layout.opening import Opening
from pca_core.tables.layout.pieces import Piece, map_pieces
from pca_core.tables.layout.records import (
    GAPS,
    LEFTOVERS,
    MAX_LINE_LENGTH,
    SPACES,
    date_out_of_range,
    no_rows,
    not_a_table,
    split_records,
    unclosed_quote,
)
from pca_core.tables.layout.refusals import refuse_correlations, refuse_wrapped_records
from pca_core.tables.layout.rules import LONG_TABLE
from pca_core.tables.layout.separator import guess_separator, spacing
from pca_core.tables.layout.shape import shaped, shaped_as_it_is
from pca_core.tables.layout.source import BLOCK_CELLS, Layout, TableSource

__all__ = [
    "BLOCK_CELLS",
    "GAPS",
    "HEAD_ROWS",
    "LEFTOVERS",
    "LONG_TABLE",
    "MAX_LINE_LENGTH",
    "SPACES",
    "Layout",
    "Opening",
    "Piece",
    "TableSource",
    "date_out_of_range",
    "filter_records",
    "filter_rows",
    "find_layout",
    "guess_separator",
    "is_named_as_long",
    "long_columns",
    "map_pieces",
    "no_rows",
    "not_a_table",
    "refuse_correlations",
    "refuse_wrapped_records",
    "rules",
    "shaped",
    "shaped_as_it_is",
    "spacing",
    "split_records",
    "unclosed_quote",
    "unique_names",
]
