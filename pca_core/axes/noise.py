"""Parallel analysis: how large would the eigenvalues be if the columns were unrelated?

Where the columns weigh alike, real components come first, and counting stops at the first that
fails. Where their spreads differ, a large column is a component even if it relates to nothing, and
a real one may follow it. There every component is judged, against levels that allow for that.
"""

import numpy as np

from pca_core.arrays import Floats
from pca_core.axes.retention import ROUNDING, count_above
from pca_core.fitting import Model, decompose_draws
from pca_core.preparation import NOISE_DRAWS, Matrix, resampling_is_quick, shuffles
from pca_core.progress import Progress

LEVEL = 0.95
MIN_DRAWS = 19
"""The fewest whose largest is a 95% level."""
FAILING_DRAWS = 6
"""Once so many reach an eigenvalue, the 95th percentile of all NOISE_DRAWS will too."""
CLEAR_MARGIN = 4
"""In standard deviations of the shuffles, above a level."""


def noise_thresholds(matrix: Matrix, model: Model, progress: Progress | None = None) -> Floats:
    """The eigenvalue that each component must pass, from shuffles of every column on its own.

    A table that is slow to shuffle is shuffled only until every verdict is settled.
    """
    count, may_stop = len(model.eigenvalues), not resampling_is_quick(matrix)
    floor = None if has_equal_weights(matrix) else _own_spread_levels(model)
    shuffled = np.zeros((NOISE_DRAWS, count))
    for done, draw in enumerate(decompose_draws(shuffles(matrix), NOISE_DRAWS, progress), 1):
        eigenvalues = draw.eigenvalues[:count]
        shuffled[done - 1, : len(eigenvalues)] = eigenvalues
        if may_stop and done >= MIN_DRAWS and _is_settled(model, shuffled[:done], floor):
            break
    if progress:
        progress(1)
    return _levels(shuffled[:done], floor)


def above_noise(matrix: Matrix, model: Model, levels: Floats) -> tuple[int, ...]:
    """The components, from 0, that rise above noise."""
    if has_equal_weights(matrix):
        return tuple(range(count_above(model.eigenvalues, levels)))
    return tuple(np.flatnonzero(model.eigenvalues > levels * (1 + ROUNDING)).tolist())


def has_equal_weights(matrix: Matrix) -> bool:
    """Whether the columns are standardized, as they always are beside categories."""
    return matrix.preparation.standardize or bool(matrix.preparation.categories)


def _levels(shuffled: Floats, floor: Floats | None) -> Floats:
    """`floor` holds the levels of the columns' own spreads, unless they weigh alike."""
    if floor is None:
        return _upper_quantile(shuffled)
    return np.maximum(_joint_levels(shuffled), floor)


def _is_settled(model: Model, shuffled: Floats, floor: Floats | None) -> bool:
    """Whether each component that counts has failed for good, or passes by a clear margin."""
    values = model.eigenvalues
    passes = values > _levels(shuffled, floor) + CLEAR_MARGIN * shuffled.std(axis=0)
    fails = (shuffled >= values).sum(axis=0) >= FAILING_DRAWS
    if floor is None:
        return bool(passes.all() or fails[passes.argmin()])
    return bool((passes | fails | (values <= floor)).all())


def _upper_quantile(draws: Floats) -> Floats:
    # Weibull's position is the one that a fresh draw exceeds exactly 5% of the time.
    return np.asarray(np.quantile(draws, LEVEL, axis=0, method="weibull"))


def _joint_levels(shuffled: Floats) -> Floats:
    """Levels that a shuffled table stays under with all its components at once."""
    draws, mean = len(shuffled), shuffled.mean(axis=0)
    relative = shuffled / np.where(mean > 0, mean, 1) - (mean > 0)
    squares = (relative**2).sum(axis=0)
    # The table has no part in the mean and the spread, so each draw is measured from the others.
    away = relative * draws / (draws - 1)
    others = np.maximum(squares - away * relative, 0) / (draws - 2)
    furthest = _upper_quantile((away / np.maximum(np.sqrt(others), ROUNDING)).max(axis=1))
    return np.asarray(mean * (1 + furthest * np.sqrt(squares / (draws - 1))))


def _own_spread_levels(model: Model) -> Floats:
    """What each component would hold if the columns that it is made of were unrelated.

    A real component pushes the lesser ones down a rank, where they beat the shuffles for nothing.
    Chance correlations among m columns raise a variance by up to (1 + √(m / (n − 1)))², the edge of
    Marchenko and Pastur's law. A component that is mostly one large column is still real if other
    columns follow it, so the lower of two such levels counts.
    """
    degrees_of_freedom, varies = model.sample_size - 1, np.count_nonzero(model.spread)
    parts = (model.loadings * model.spread[:, None]) ** 2
    own = parts.sum(axis=0)
    chance = 1 / ((parts / own) ** 2).sum(axis=0) / degrees_of_freedom
    among_its_own = own * (1 + np.sqrt(chance)) ** 2
    followers = (model.correlations**2).sum(axis=0)
    among_all = (
        model.eigenvalues / followers * (1 + 2 * np.sqrt(chance) + varies / degrees_of_freedom)
    )
    return np.asarray(np.minimum(among_its_own, among_all))
