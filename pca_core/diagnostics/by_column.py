"""Results by the table's own columns, where a column of categories became several indicators."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.diagnostics.partition import partition_by


def column_contributions(analysis: Analysis, components: int | None = None) -> pd.DataFrame:
    """Each column's part in each axis, in percent.

    Parameters
    ----------
    analysis : Analysis
    components : int, optional
        How many leading axes; the kept ones by default.
    """
    axes = analysis.axes
    return axes.variables.sum_by_source(
        axes.frame(axes.contributions[:, : components or analysis.kept])
    )


def column_strengths(analysis: Analysis, components: int | None = None) -> pd.DataFrame:
    """From 0 to 1: r² of a numeric column with each axis, and η² of a column of categories.

    Parameters are those of `column_contributions`.
    """
    axes = analysis.axes
    squares = axes.correlations[:, : components or analysis.kept] ** 2
    if axes.variables.is_level.any():
        # An indicator's variance is one less its level's share, and a number's is 1.
        squares = squares * analysis.model.spread[:, None] ** 2
    return axes.variables.sum_by_source(axes.frame(squares)).clip(upper=1)


def level_centres(analysis: Analysis, components: int | None = None) -> pd.DataFrame:
    """The mean scores of the rows that have each analysed level, indexed by column and level.

    Parameters are those of `column_contributions`.
    """
    scores = analysis.scores(components or analysis.kept)
    places, centres = list[tuple[str, str]](), [np.empty((0, scores.shape[1]))]
    for name in analysis.fit.preparation.categories:
        cells = analysis.matrix.source.level_names(name)
        groups, levels = partition_by(cells, scores, analysis.matrix.weights)
        places += [(name, level) for level in levels]
        centres.append(groups.centres)
    index = pd.MultiIndex.from_tuples(places, names=["column", "level"])
    return analysis.axes.frame(np.vstack(centres), index)
