"""What each row is to each axis: how well it is shown, how much it shaped it, and an index."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis

PARTS = 5
EQUAL_TO_DECIMALS = 9
"""Equal rows may differ by rounding, and must still fall into one fifth."""


def row_cos2(analysis: Analysis, components: int | None = None) -> pd.DataFrame:
    """The squared cosine of the angle between each row, seen from the centre, and each axis.

    Parameters
    ----------
    analysis : Analysis
    components : int, optional
        How many leading axes; the kept ones by default.

    Returns
    -------
    DataFrame
        By position in the table. Over all unrotated axes, a row's values add up to 1.
    """
    model, count = analysis.model, components or analysis.kept
    scores = analysis.axes.principal_scores()
    along = scores @ (model.loadings.T @ analysis.axes.loadings[:, :count])
    lengths = np.einsum("ij,ij->i", scores, scores)[:, None]
    return analysis.axes.frame(
        along**2 / np.where(lengths > 0, lengths, np.inf), analysis.matrix.rows
    )


def row_contributions(analysis: Analysis, components: int | None = None) -> pd.DataFrame:
    """Each row's part in each axis's variance, in percent. Parameters are those of `row_cos2`."""
    squares = analysis.scores(components or analysis.kept) ** 2
    if (weights := analysis.matrix.weights) is not None:
        squares *= weights[:, None]
    return analysis.axes.frame(100 * squares / squares.sum(axis=0), analysis.matrix.rows)


def row_index(analysis: Analysis) -> pd.DataFrame:
    """The first axis as an `index` with mean 0 and standard deviation 1, and each row's `fifth`.

    Parameters
    ----------
    analysis : Analysis
        `Settings(flipped_axes=(1,))` makes its index point the other way.

    Returns
    -------
    DataFrame
        By position in the table. Fifths run from 1, the lowest, to 5. Rows with one value share a
        fifth, so many ties make the fifths unequal. With weights, each holds a fifth of them.
        Rows that a robust fit set aside count too: they are often the very top.
    """
    scores, weights = analysis.scores_with_odd_rows(1), analysis.row_weights
    index = scores.to_numpy()[:, 0] / analysis.axes.spreads[0]
    ranks = np.unique(index.round(EQUAL_TO_DECIMALS), return_inverse=True)[1]
    masses = np.bincount(ranks, None if weights is None else weights[scores.index])
    below = (np.cumsum(masses) - masses) / masses.sum()
    fifth = np.minimum((PARTS * below).round(EQUAL_TO_DECIMALS).astype(np.int64) + 1, PARTS)[ranks]
    return pd.DataFrame({"index": index, "fifth": fifth}, index=scores.index)
