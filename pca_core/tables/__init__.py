"""A file becomes a Table.

Sniffing finds a `Schema` in four stages, each a folder:

1. `formats` opens the bytes as rows of cells.
2. `layout` finds the separator, the header, the body, and turns or spreads the table.
3. `numbers` decides which columns hold numbers and how they are written, and converts them.
4. `meaning` gives each column a role, and finds codes for missing values and total rows.

`assembly` then applies the schema. `reader` runs the first two stages and `sniffing` the last two,
on rows that are kept `in_memory` or stay `in_files`.
"""

from pca_core.tables.dates import parse_dates, parse_period
from pca_core.tables.formats import array_names, sheet_names
from pca_core.tables.in_files import Blocks, Runner, TableInFiles, read_in_passes
from pca_core.tables.item_names import families, only_counts
from pca_core.tables.items import (
    MAX_ITEMS,
    MAX_SCALE_SPAN,
    MIN_ITEMS,
    SharedAnswers,
    items_among,
    items_of,
    max_off_scale,
    scale_ends,
    shared_answers,
)
from pca_core.tables.layout import LONG_TABLE
from pca_core.tables.limits import (
    MAX_CELLS,
    MAX_FILE_BYTES,
    MAX_SMALLER_SIDE,
    check_cells,
    check_smaller_side,
)
from pca_core.tables.meaning import PERSONAL, ROW_RULES, totals_in_force
from pca_core.tables.numbers import (
    SCALES,
    TEXT,
    answer_in,
    bytes_of,
    plain_numbers,
    written_numbers,
)
from pca_core.tables.options import ANSWER_SEPARATOR, NUMERIC_ROLES, ROLES, ReadOptions, Role
from pca_core.tables.preview import headers_by_encoding, written_columns
from pca_core.tables.reader import open_files, read_table, table_from_frame
from pca_core.tables.rulebook import all_rules, rules_newer_than
from pca_core.tables.schema import CHOSEN, NAMED_RULE, SAMPLE_SHEET, ColumnSchema, Doubt, Schema
from pca_core.tables.spellings import (
    SPELLINGS,
    respellings,
    spelling_key,
    spelling_notices,
    with_one_spelling,
)
from pca_core.tables.summary import column_summary
from pca_core.tables.table import Table, distinct_names
from pca_core.tables.variables import Variables, numbered_series
from pca_core.tables.vocabulary import folded

__all__ = [
    "ANSWER_SEPARATOR",
    "CHOSEN",
    "LONG_TABLE",
    "MAX_CELLS",
    "MAX_FILE_BYTES",
    "MAX_ITEMS",
    "MAX_SCALE_SPAN",
    "MAX_SMALLER_SIDE",
    "MIN_ITEMS",
    "NAMED_RULE",
    "NUMERIC_ROLES",
    "PERSONAL",
    "ROLES",
    "ROW_RULES",
    "SAMPLE_SHEET",
    "SCALES",
    "SPELLINGS",
    "TEXT",
    "Blocks",
    "ColumnSchema",
    "Doubt",
    "ReadOptions",
    "Role",
    "Runner",
    "Schema",
    "SharedAnswers",
    "Table",
    "TableInFiles",
    "Variables",
    "all_rules",
    "answer_in",
    "array_names",
    "bytes_of",
    "check_cells",
    "check_smaller_side",
    "column_summary",
    "distinct_names",
    "families",
    "folded",
    "headers_by_encoding",
    "items_among",
    "items_of",
    "max_off_scale",
    "numbered_series",
    "only_counts",
    "open_files",
    "parse_dates",
    "parse_period",
    "plain_numbers",
    "read_in_passes",
    "read_table",
    "respellings",
    "rules_newer_than",
    "scale_ends",
    "shared_answers",
    "sheet_names",
    "spelling_key",
    "spelling_notices",
    "table_from_frame",
    "totals_in_force",
    "with_one_spelling",
    "written_columns",
    "written_numbers",
]
