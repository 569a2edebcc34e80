"""Stage 4: the columns' roles, codes for missing values, and rows that sum up others.

`interpretation` runs the rules of `roles`, `codes`, `totals` and `subtotals`. Beside each of these
stands an `_evidence` module with its tests of the values.
"""

from pca_core.tables.meaning.codes import CODE_RULES, blank_codes
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.columns import KnownColumns
from pca_core.tables.meaning.interpretation import Interpretation, interpret
from pca_core.tables.meaning.personal import PERSONAL
from pca_core.tables.meaning.roles import ROLE_RULES
from pca_core.tables.meaning.rows import TableRows
from pca_core.tables.meaning.subtotals import SUBTOTALS
from pca_core.tables.meaning.texts import REGION_NA
from pca_core.tables.meaning.totals import TOTAL_RULES

__all__ = [
    "CODE_RULES",
    "PERSONAL",
    "REGION_NA",
    "ROLE_RULES",
    "SUBTOTALS",
    "TOTAL_RULES",
    "ColumnStats",
    "Interpretation",
    "KnownColumns",
    "TableRows",
    "blank_codes",
    "interpret",
]
