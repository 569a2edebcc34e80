"""What sets some rows apart from others, and what places one row and lies near it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.fitting import measured_sums
from pca_core.notices import N_, refusal

MAX_GROUPINGS = 20
MIN_GROUP_SHARE, MIN_GROUP_EXCESS = 0.3, 0.2
"""A group is worth naming from this share of a selection, and this much more than of the others."""


@dataclass(frozen=True)
class GroupShare:
    column: str
    group: str
    share: float
    """Of the selected rows."""
    other_share: float


@dataclass(frozen=True, eq=False)
class Contrast:
    """Selected rows against others. Rows chosen for where they lie always differ: there is no p."""

    rows: NDArray[np.intp]
    others: NDArray[np.intp]
    """Both are positions in the table."""
    differences: pd.Series
    """By numeric column, largest first: the difference of the means, in the standard deviations
    of all analysed rows. It is taken after the steps, over measured cells."""
    groups: tuple[GroupShare, ...]
    """For each column of groups, the group that the selection holds most in excess."""


@dataclass(frozen=True, eq=False)
class RowProfile:
    deviations: pd.Series
    """By numeric column, largest first: standard deviations from the mean; none for a gap."""
    scores: pd.Series
    """By axis, in its standard deviations."""
    parts: pd.DataFrame
    """Columns × axes: what each column adds to the score. They sum to it."""
    quality: float
    """The share of the row's squared distance from the centre that these axes show (cos²)."""


def describe_selection(
    analysis: Analysis, rows: ArrayLike, others: ArrayLike | None = None
) -> Contrast:
    """Compare some rows with the other analysed rows, or with a second selection.

    Parameters
    ----------
    analysis : Analysis
    rows, others : arrays of int
        Positions in the table, from 0. Rows that were left out count if they can be placed.

    Raises
    ------
    InputError
        If either side has no row.
    """
    chosen, analysed = np.unique(np.asarray(rows, np.intp)), analysis.matrix.rows
    rest = analysed[~np.isin(analysed, chosen)] if others is None else np.unique(others)
    (chosen, first), (rest, second) = (_means(analysis, side) for side in (chosen, rest))
    groups = (_leading_group(analysis, name, chosen, rest) for name in _groupings(analysis))
    found = sorted(filter(None, groups), key=lambda group: group.other_share - group.share)
    return Contrast(chosen, rest, _in_deviations(analysis, first, second), tuple(found))


def describe_row(analysis: Analysis, row: int, components: Sequence[int] = (0, 1)) -> RowProfile:
    """Say how the `row` at this position differs from the mean, and what places it on these axes.

    Raises
    ------
    InputError
        If the row has no place.
    """
    axes, model, shown = analysis.axes, analysis.model, list(components)
    values = _prepared_row(analysis, row)
    centred, weights = (values - model.mean) / model.scale, axes.weights(max(shown) + 1)[:, shown]
    names = [axes.names[component] for component in shown]
    parts = pd.DataFrame(centred[:, None] * weights, list(axes.columns), names)
    within = np.linalg.qr(weights)[0].T @ centred
    length = float(centred @ centred)
    return RowProfile(
        _in_deviations(analysis, _means(analysis, np.array([row]))[1], model.mean),
        parts.sum() / axes.spreads[shown],
        parts,
        min(float(within @ within) / length, 1.0) if length else 1.0,
    )


def nearest_rows(analysis: Analysis, row: int, count: int = 5) -> pd.Series:
    """Return the distances of the analysed rows nearest to a `row`, by position in the table.

    They are nearest on the kept components, which need not be nearest in a picture of two.
    """
    own = analysis.model.scores_of(_prepared_row(analysis, row)[None], analysis.kept)
    offsets = analysis.axes.principal_scores(analysis.kept) - own
    squares = pd.Series(np.einsum("ij,ij->i", offsets, offsets), analysis.matrix.rows)
    return squares.nsmallest(count + 1).drop(row, errors="ignore").head(count) ** 0.5


def own_values(analysis: Analysis, columns: Sequence[str]) -> pd.DataFrame:
    """Return these analysed columns by position in the table, in the units that a person knows.

    Those are the file's, unless a step that cannot be undone has made its values incomparable.
    """
    matrix = analysis.matrix
    if matrix.preparation.invertible:
        return analysis.table.frame[list(columns)].reset_index(drop=True)
    places = pd.Index(matrix.columns).get_indexer(list(columns))
    positions, values = analysis.left_out_rows()
    prepared = np.vstack([matrix.values[:, places], values[:, places]])
    frame = pd.DataFrame(prepared, np.concatenate([matrix.rows, positions]), list(columns))
    return frame.reindex(range(len(analysis.table.frame)))


def _means(analysis: Analysis, rows: NDArray[np.intp]) -> tuple[NDArray[np.intp], Floats]:
    """Return those of the rows that have a place, and their prepared means over measured cells."""
    matrix = analysis.matrix
    is_chosen = np.isin(matrix.rows, rows)
    found, weights = matrix.rows[is_chosen], _weights(analysis, rows)
    sums, counts = measured_sums(matrix.block.take(is_chosen).measured(), weights[found])
    if len(found) < len(rows):
        positions, values = analysis.left_out_rows()
        placed = np.isin(positions, rows)
        cells = analysis.table.frame.iloc[positions[placed]].reindex(columns=list(matrix.columns))
        measured = np.where(cells.notna().to_numpy(), values[placed], np.nan)
        found = np.union1d(found, positions[placed])
        sums, counts = np.add((sums, counts), measured_sums(measured, weights[positions[placed]]))
    if not len(found):
        raise refusal("nothing_to_compare", N_("There are no other rows to compare them with."))
    return found, sums / np.where(counts > 0, counts, np.nan)


def _weights(analysis: Analysis, rows: NDArray[np.intp]) -> Floats:
    """Return a weight for each row of the table; equal ones if none of these `rows` has any."""
    weights = analysis.row_weights
    if weights is None or not weights.take(rows, mode="clip").any():
        return np.ones(len(analysis.table.frame))
    return weights


def _in_deviations(analysis: Analysis, first: Floats, second: Floats) -> pd.Series:
    """A reversed item runs the other way in the file, and "higher" must be true of the file."""
    matrix, spread = analysis.matrix, analysis.model.spread
    sizes = np.abs(first - second) / np.where(spread > 0, spread, np.nan)
    own = matrix.in_own_units(np.vstack([first, second]))
    signed = pd.Series(sizes * np.sign(own[0] - own[1]), list(matrix.columns))
    signed = signed[~analysis.axes.variables.is_level].dropna()
    return signed.iloc[np.argsort(-signed.abs().to_numpy(), kind="stable")]


def _prepared_row(analysis: Analysis, row: int) -> Floats:
    positions, values = analysis.matrix.rows, analysis.matrix.values
    if row not in positions:
        positions, values = analysis.left_out_rows()
    if row not in positions:
        raise refusal(
            "row_not_placed",
            N_("Row {row} is left out, and has no place on these axes."),
            row=row + 1,
        )
    return np.asarray(values[int(np.flatnonzero(positions == row)[0])])


def _groupings(analysis: Analysis) -> list[str]:
    return analysis.table.columns_with("group", "category")[:MAX_GROUPINGS]


def _leading_group(
    analysis: Analysis, column: str, rows: NDArray[np.intp], others: NDArray[np.intp]
) -> GroupShare | None:
    codes, names = pd.factorize(analysis.table.frame[column], sort=True)
    if not len(names):
        return None
    ours, theirs = (
        np.bincount(codes[side] + 1, weights / weights.sum(), len(names) + 1)[1:]
        for side in (rows, others)
        for weights in [_weights(analysis, side)[side]]
    )
    excess = np.where(ours >= MIN_GROUP_SHARE, ours - theirs, 0)
    best = int(excess.argmax())
    if excess[best] < MIN_GROUP_EXCESS:
        return None
    name = f"{names[best]:.15g}" if isinstance(names[best], float) else str(names[best])
    return GroupShare(column, name, float(ours[best]), float(theirs[best]))
