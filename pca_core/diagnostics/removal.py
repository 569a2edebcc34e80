"""What removing an effect changes: the picture without it, and the test of a protected grouping."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics.partition import Codes, Partition
from pca_core.fitted import Fit
from pca_core.fitting import fit
from pca_core.notices import N_, Notice
from pca_core.preparation import Block, Preparation, RemoveEffect

SHUFFLES = 199
"""Fewer than in the plain test, since each is a whole preparation."""
MAX_CELLS_SHUFFLED = 500_000


def before_removal(analysis: Analysis) -> Analysis:
    """Return the same rows and steps with the effect left in, on their own principal axes."""
    matrix, steps = analysis.matrix, analysis.fit.preparation.steps
    others = tuple(step for step in steps if not isinstance(step, RemoveEffect))
    preparation, block = replace(matrix.preparation, steps=others).refit(matrix.source)
    model = fit(block.values, preparation.standardize, weights=block.weights)
    fitted = Fit.of(analysis.table.schema, preparation, model, block.columns)
    settings = replace(analysis.settings.for_fitting(), remove_effect=(), protect=())
    matrix = replace(matrix, preparation=preparation, block=block)
    return Analysis(analysis.table, settings, matrix, fitted, ())


def batches_for(analysis: Analysis, column: str) -> Codes | None:
    """Return the sets of rows within which this column may be shuffled; None without a removal."""
    removal = analysis.fit.preparation.step(RemoveEffect)
    return removal.batches(analysis.matrix.source, but=column) if removal else None


def why_not_after_removal(analysis: Analysis, column: str) -> Notice | None:
    """Return why the removal leaves no fair test of this column."""
    removal, batches = analysis.fit.preparation.step(RemoveEffect), batches_for(analysis, column)
    if removal is None:
        return None
    if column in analysis.settings.protect and not all(term.levels for term in removal.effects):
        text = N_(
            "Protecting {column} makes its groups look further apart. Beside a numeric effect "
            "there are no batches to shuffle within, so it is not tested."
        )
    elif analysis.cells(column).groupby(batches).nunique().max() < 2:
        text = N_(
            "{column} does not vary among rows that share their {others}, so it cannot be tested "
            "apart from them."
        )
    else:
        return None
    others = tuple(name for name in removal.names if name != column)
    return Notice("untested_after_removal", text, {"column": column, "others": others})


def protected_draws(analysis: Analysis, column: str, groups: Partition) -> Floats:
    """Return R² for the labels, then for shuffles of them, each after a removal of its own.

    The points of `groups` are the rows' indices in the matrix.
    """
    steps = analysis.fit.preparation.steps
    first = next(index for index, step in enumerate(steps) if isinstance(step, RemoveEffect))
    early, later = (
        replace(analysis.fit.preparation, steps=s) for s in (steps[:first], steps[first:])
    )
    rows = early.apply(analysis.matrix.source.take(groups.points[:, 0].astype(np.intp)))
    frame = pd.DataFrame({name: rows.covariate(name) for name in later.covariates})
    names = frame[column].groupby(groups.codes).first().to_numpy()
    labellings, places = np.unique(
        np.vstack([groups.codes, *groups.shuffles(SHUFFLES)]), axis=0, return_inverse=True
    )
    found = [
        _r2(later, replace(rows, covariates=frame.assign(**{column: names[codes]})), codes)
        for codes in labellings
    ]
    return np.array(found)[places]


def _r2(preparation: Preparation, rows: Block, codes: Codes) -> float:
    groups = Partition(preparation.refit(rows)[1].values, codes)
    if preparation.standardize:
        return float(groups.eta_squared(groups.between).mean())
    return float(groups.between.sum() / groups.total.sum())
