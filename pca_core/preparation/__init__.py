"""A table and its settings become the matrix to decompose.

`selection` chooses rows and columns, then the `steps` are fitted in their order. Both decide from a
mergeable `ColumnCounts`, so a stream gets the same decisions. `recipes` only fill in settings.
"""

from pca_core.preparation.block import Block, concat_blocks
from pca_core.preparation.conditions import Condition
from pca_core.preparation.counts import (
    MISSING_ROW_TESTS,
    ColumnCounts,
    MarkedCells,
    missing_cells_phrase,
)
from pca_core.preparation.imputation import expected_cells, shrinkage_factors
from pca_core.preparation.prepare import (
    Matrix,
    Preparation,
    cells_to_prepare,
    check_settings,
    fit_steps,
    prepare,
    prepare_rows,
)
from pca_core.preparation.recipes import RECIPES, recipe_notices, settings_for
from pca_core.preparation.resampling import (
    BOOTSTRAP_DRAWS,
    NOISE_DRAWS,
    independent_draws,
    refit,
    resamples,
    resampling_is_quick,
    shuffled_within,
    shuffles,
)
from pca_core.preparation.row_preview import RowPreview, before_and_after
from pca_core.preparation.row_sample import RowSample
from pca_core.preparation.rows import InMemoryRows, RowSource, Statistic
from pca_core.preparation.selection import chosen_columns
from pca_core.preparation.serial import lag_correlation
from pca_core.preparation.steps import (
    CHANGE_TITLES,
    NORMALIZATION_WORDING,
    AnyStep,
    Changes,
    Fill,
    Indicators,
    Log,
    MostVariable,
    Normalize,
    Pareto,
    RemoveEffect,
    ReplaceZeros,
    Reverse,
    Smooth,
    Step,
    Varying,
)
from pca_core.preparation.timeline import Timeline, find_timeline
from pca_core.preparation.times import read_times
from pca_core.preparation.weighting import row_weights

__all__ = [
    "BOOTSTRAP_DRAWS",
    "CHANGE_TITLES",
    "MISSING_ROW_TESTS",
    "NOISE_DRAWS",
    "NORMALIZATION_WORDING",
    "RECIPES",
    "AnyStep",
    "Block",
    "Changes",
    "ColumnCounts",
    "Condition",
    "Fill",
    "InMemoryRows",
    "Indicators",
    "Log",
    "MarkedCells",
    "Matrix",
    "MostVariable",
    "Normalize",
    "Pareto",
    "Preparation",
    "RemoveEffect",
    "ReplaceZeros",
    "Reverse",
    "RowPreview",
    "RowSample",
    "RowSource",
    "Smooth",
    "Statistic",
    "Step",
    "Timeline",
    "Varying",
    "before_and_after",
    "cells_to_prepare",
    "check_settings",
    "chosen_columns",
    "concat_blocks",
    "expected_cells",
    "find_timeline",
    "fit_steps",
    "independent_draws",
    "lag_correlation",
    "missing_cells_phrase",
    "prepare",
    "prepare_rows",
    "read_times",
    "recipe_notices",
    "refit",
    "resamples",
    "resampling_is_quick",
    "row_weights",
    "settings_for",
    "shrinkage_factors",
    "shuffled_within",
    "shuffles",
]
