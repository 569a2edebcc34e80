"""The arithmetic of the lessons, and Lasso."""

from pca_core.teaching.lasso import LassoComparison, compare_with_lasso
from pca_core.teaching.lessons import (
    MOST_REPLAY_COLUMNS,
    Pair,
    Replay,
    UnitChange,
    column_pair,
    leading_column,
    replay,
    telling_pair,
    with_unit_changed,
)

__all__ = [
    "MOST_REPLAY_COLUMNS",
    "LassoComparison",
    "Pair",
    "Replay",
    "UnitChange",
    "column_pair",
    "compare_with_lasso",
    "leading_column",
    "replay",
    "telling_pair",
    "with_unit_changed",
]
