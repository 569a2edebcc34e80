"""Stage 4: the columns' roles, codes for missing values, and rows that sum up others.

`interpretation` runs the rules of `roles`, `codes`, `totals`, `subtotals` and `statistics`. Beside
each stands an `_evidence` module with its tests of the values.
"""

from pca_core.tables.meaning.codes import CODE_RULES, blank_codes
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.columns import KnownColumns
from pca_core.tables.meaning.interpretation import Interpretation, interpret
from pca_core.tables.meaning.personal import PERSONAL
from pca_core.tables.meaning.roles import ROLE_RULES
from pca_core.tables.meaning.rows import TableRows
from pca_core.tables.meaning.summary_rows import ROW_RULES, totals_in_force
from pca_core.tables.meaning.texts import REGION_NA

__all__ = [
    "CODE_RULES",
    "PERSONAL",
    "REGION_NA",
    "ROLE_RULES",
    "ROW_RULES",
    "ColumnStats",
    "Interpretation",
    "KnownColumns",
    "TableRows",
    "blank_codes",
    "interpret",
    "totals_in_force",
]
