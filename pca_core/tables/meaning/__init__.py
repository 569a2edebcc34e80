"""Stage 4: the columns' roles, codes for missing values, and rows that sum up others."""

from pca_core.tables.meaning.codes import blank_codes
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.columns import Columns
from pca_core.tables.meaning.interpretation import Interpretation, interpret
from pca_core.tables.meaning.rows import Rows

__all__ = ["ColumnStats", "Columns", "Interpretation", "Rows", "blank_codes", "interpret"]
