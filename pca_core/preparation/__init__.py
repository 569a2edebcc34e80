"""A table and its settings become the matrix to decompose.

`selection` chooses rows and columns, then the `steps` are fitted in their order. Both decide from a
mergeable `Census`, so a stream gets the same decisions. `recipes` only fill in settings.
"""

from pca_core.preparation.block import Block, among, joined
from pca_core.preparation.census import GAPPY_ROWS, Census, Tally, cell_count
from pca_core.preparation.missing import expected_cells, trust_in
from pca_core.preparation.prepare import Matrix, Preparation, fit_steps, prepare, prepare_rows
from pca_core.preparation.profiles import Profiles, before_and_after, has_row_steps
from pca_core.preparation.recipes import RECIPES, Recipe, about_recipe, settings_for
from pca_core.preparation.resampling import (
    BOOTSTRAP_DRAWS,
    NOISE_DRAWS,
    refit,
    resamples,
    resampling_is_quick,
    shuffles,
    up_to_shuffle,
)
from pca_core.preparation.rows import InMemory, Measure, Rows
from pca_core.preparation.sample import Sample
from pca_core.preparation.selection import chosen_columns
from pca_core.preparation.spectra import axis_positions, spectrum_among
from pca_core.preparation.steps import (
    NORMALIZATION_WORDING,
    AnyStep,
    Fill,
    Indicators,
    Log,
    MostVariable,
    Normalize,
    Pareto,
    Reverse,
    Smooth,
    Step,
    Varying,
)

__all__ = [
    "BOOTSTRAP_DRAWS",
    "GAPPY_ROWS",
    "NOISE_DRAWS",
    "NORMALIZATION_WORDING",
    "RECIPES",
    "AnyStep",
    "Block",
    "Census",
    "Fill",
    "InMemory",
    "Indicators",
    "Log",
    "Matrix",
    "Measure",
    "MostVariable",
    "Normalize",
    "Pareto",
    "Preparation",
    "Profiles",
    "Recipe",
    "Reverse",
    "Rows",
    "Sample",
    "Smooth",
    "Step",
    "Tally",
    "Varying",
    "about_recipe",
    "among",
    "axis_positions",
    "before_and_after",
    "cell_count",
    "chosen_columns",
    "expected_cells",
    "fit_steps",
    "has_row_steps",
    "joined",
    "prepare",
    "prepare_rows",
    "refit",
    "resamples",
    "resampling_is_quick",
    "settings_for",
    "shuffles",
    "spectrum_among",
    "trust_in",
    "up_to_shuffle",
]
