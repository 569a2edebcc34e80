"""Stage 4: the columns' roles, codes for missing values, and rows that sum up others."""

from pca_core.tables.meaning.codes import Codes, about_codes, blank_codes, find_codes
from pca_core.tables.meaning.column_stats import ColumnStats, Row
from pca_core.tables.meaning.roles import (
    Reason,
    about_roles,
    best_label,
    not_measurements,
    text_role,
)
from pca_core.tables.meaning.totals import (
    about_subtotals,
    about_totals,
    find_subtotals,
    find_totals,
)

__all__ = [
    "Codes",
    "ColumnStats",
    "Reason",
    "Row",
    "about_codes",
    "about_roles",
    "about_subtotals",
    "about_totals",
    "best_label",
    "blank_codes",
    "find_codes",
    "find_subtotals",
    "find_totals",
    "not_measurements",
    "text_role",
]
