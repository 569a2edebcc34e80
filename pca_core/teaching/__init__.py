"""The arithmetic of the lessons, and Lasso."""

from pca_core.teaching.lasso import LassoComparison, compare_with_lasso
from pca_core.teaching.lessons import (
    MAX_REPLAY_COLUMNS,
    Pair,
    Replay,
    column_pair,
    example_pair,
    leading_column,
    replay,
    with_unit_changed,
)

__all__ = [
    "MAX_REPLAY_COLUMNS",
    "LassoComparison",
    "Pair",
    "Replay",
    "column_pair",
    "compare_with_lasso",
    "example_pair",
    "leading_column",
    "replay",
    "with_unit_changed",
]
