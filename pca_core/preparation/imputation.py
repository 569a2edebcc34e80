"""Estimates for missing cells, by regularised iterative PCA (Josse and Husson's method).

Columns are always scaled by their measured spread first, so no estimate depends on a unit.
"""

import msgspec
import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.fitting import constant_columns, fit
from pca_core.jacobi import jacobi_eigh

MAX_RANK = 5
MAX_ROUNDS = 200
TOLERANCE = 1e-4
"""Stop when a round moves the estimates by less than this many standard deviations (RMS)."""
TRIAL_TOLERANCE = 3e-3
"""Enough where the fill is only scored or resampled."""
MIN_NOISE = 1e-9
"""Keeps each row's equations solvable when the table has exactly the fill's rank."""
MAX_EXTRAPOLATION = 1.5
"""How many times further out than any measured cell an estimate may lie, in standard scores."""

FOLDS = 10
ENOUGH_HIDDEN_CELLS = 2_000
SAMPLE_CELLS = 40_000


class Imputer(msgspec.Struct, frozen=True, eq=False):
    """Estimates a row's gaps from its measured cells. Without axes, these are the means."""

    mean: Floats
    spread: Floats
    axes: Floats
    """Columns × components."""
    shrinkage: Floats = msgspec.field(name="trust")
    """For each component. Model files store it as "trust"."""
    bounds: tuple[Floats, Floats] | None = None
    """The least and the greatest estimate that each column allows."""

    def fill(self, values: Floats) -> Floats:
        """A copy with every NaN estimated."""
        filled, missing = values.copy(), np.isnan(values)
        rows = np.flatnonzero(missing.any(axis=1))
        gaps, estimates = missing[rows], self.mean
        if len(self.shrinkage):
            known = np.where(gaps, 0.0, (values[rows] - self.mean) / self.spread)
            expected = expected_cells(known, gaps * 1.0, self.axes, self.shrinkage)
            estimates = self.mean + self.spread * expected
        if self.bounds:
            estimates = estimates.clip(*self.bounds)
        filled[rows] = np.where(gaps, estimates, values[rows])
        return filled


def mean_imputer(mean: Floats) -> Imputer:
    return Imputer(mean, np.ones(len(mean)), np.empty((len(mean), 0)), np.empty(0))


def fit_imputer(
    values: Floats, rank: int, tolerance: float = TOLERANCE, weights: Floats | None = None
) -> Imputer:
    """Fit an imputer of `rank` components, or of fewer if those give implausible estimates.

    Where a block of rows lacks the same columns, the later components extrapolate wildly, and
    hiding scattered cells does not reveal it.
    """
    missing = np.isnan(values)
    start, mean, spread = _scaled(values, missing, weights)
    furthest = _max_standard_score(start, missing)
    axes = _leading_axes(start, rank, weights) if rank else np.empty((len(mean), 0))
    for count in range(axes.shape[1], 0, -1):
        scaled = start.copy()
        centre, refined, shrinkage = _refine(scaled, missing, axes[:, :count], tolerance, weights)
        if np.abs(scaled).max() <= MAX_EXTRAPOLATION * furthest:
            return Imputer(mean + centre * spread, spread, refined, shrinkage)
    return mean_imputer(mean)


def possible_values(values: Floats) -> tuple[Floats, Floats]:
    """Return the least and the greatest value that a gap in each column may hold.

    An end that several cells share is that of a scale. Past any other, there is room for a quarter
    of the range, but a column keeps its sign, and what may be shares or percentages stay so.
    """
    least, most = (np.nan_to_num(extreme.reduce(values)) for extreme in (np.fmin, np.fmax))
    room = (most - least) / 4
    floor = np.where(least >= 0, least / 2, -np.inf)
    ceiling = np.select(
        [most <= 0, least < 0, most <= 1, most <= 100], [most / 2, np.inf, 1, 100], np.inf
    )
    return (
        np.where((values == least).sum(axis=0) > 1, least, np.maximum(least - room, floor)),
        np.where((values == most).sum(axis=0) > 1, most, np.minimum(most + room, ceiling)),
    )


def in_fixed_order(values: Floats) -> Floats:
    """Return the rows in an order that follows from their cells alone."""
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    places = values - least
    places /= np.where(most > least, most - least, 1)
    places[np.isnan(places)] = -1
    keys = places @ np.random.default_rng(0).random(values.shape[1])
    return values[np.argsort(keys)]


def choose_rank(values: Floats) -> int:
    """The rank that best predicts measured cells when they are hidden, a tenth at a time.

    Among ranks within one standard error of the best the lowest wins, so noise gets rank 0.
    """
    random = np.random.default_rng(0)
    sample = _sample(values, random)
    measured = ~np.isnan(sample)
    truth = _scaled(sample, ~measured)[0]
    fold_of = random.permutation(sample.size).reshape(sample.shape) % FOLDS
    folds = []
    for fold in range(FOLDS):
        hidden = measured & (fold_of == fold)
        folds.append(_errors_by_rank(truth, ~measured | hidden, hidden))
        if sum(errors.shape[1] for errors in folds) >= ENOUGH_HIDDEN_CELLS:
            break
    errors = np.hstack(folds)
    excess = errors - errors[errors.mean(axis=1).argmin()]
    standard_error = excess.std(axis=1) / np.sqrt(excess.shape[1])
    return int(np.argmax(excess.mean(axis=1) <= standard_error))


def expected_cells(known: Floats, missing: Floats, axes: Floats, shrinkage: Floats) -> Floats:
    """What the axes predict for centred rows, from their measured cells alone.

    `known` is 0 and `missing` is 1 at a missing cell; `shrinkage` is 1 − noise/λ for each axis.
    Filling and projecting in turn would creep towards this point; one solve a row reaches it.
    """
    rank, across = axes.shape[1], np.ascontiguousarray(axes.T)
    products = (across[:, None] * across).reshape(rank * rank, len(axes))
    unseen = (missing @ products.T).reshape(len(missing), rank, rank)
    scores = np.linalg.solve(np.eye(rank) - unseen * shrinkage, (known @ axes)[:, :, None])
    return np.asarray((scores[:, :, 0] * shrinkage) @ axes.T)


def shrinkage_factors(eigenvalues: Floats, noise: float) -> Floats:
    """The part of each component's variance that is not noise."""
    noise = max(noise, MIN_NOISE * float(eigenvalues.max(initial=0.0)))
    return 1 - noise / np.maximum(eigenvalues, noise)


def _scaled(
    values: Floats, missing: Mask, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Standard scores with 0 in the holes. A sample or a fold may leave a column flat or empty."""
    weights = np.ones(len(values)) if weights is None else weights
    counts = np.maximum(weights @ ~missing, weights.min())
    scaled = np.where(missing, 0.0, values)
    mean = weights @ scaled / counts
    scaled -= mean
    scaled[missing] = 0.0
    scaled[:, constant_columns(values)] = 0.0
    spread = np.sqrt(np.einsum("i,ij,ij->j", weights, scaled, scaled) / counts)
    spread[spread == 0] = 1.0
    scaled /= spread
    return scaled, mean, spread


def _max_standard_score(scaled: Floats, missing: Mask) -> float:
    """The largest standard score of a measured cell, by the spread of the other cells.

    An estimate has no part in its column's spread either, which matters with few rows. The floor
    keeps one lone cell from making room for anything.
    """
    largest, counts = np.abs(scaled).max(axis=0), np.maximum(len(scaled) - missing.sum(axis=0), 1)
    return float((largest / np.sqrt(np.maximum(1 - (1 + largest**2) / counts, 0.5))).max())


def _leading_axes(scaled: Floats, rank: int, weights: Floats | None = None) -> Floats:
    """Return up to `rank` axes, leaving at least one component to measure the noise."""
    if not scaled.any():
        return np.zeros((scaled.shape[1], 0))
    return fit(scaled, standardize=False, weights=weights).loadings[:, :-1][:, :rank]


def _refine(
    scaled: Floats, missing: Mask, axes: Floats, tolerance: float, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Improve the estimates in place, in turn with the mean, axes and trust that are returned.

    The axes barely move in a round, so one step of subspace iteration and a rank × rank Jacobi
    decomposition stand in for a whole fit.
    """
    rank = axes.shape[1]
    rows = np.flatnonzero(missing.any(axis=1))
    count, width = scaled.shape
    shares = np.full(count, 1 / count) if weights is None else weights / weights.sum()
    gaps = missing[rows].astype(np.float64)
    present = 1 - gaps
    # Estimated cells have no residual, so only the measured ones count towards the noise.
    noise_dimensions = (min(count - 1, width) - rank) * (1 - missing.mean())
    cells = np.nonzero(gaps)
    table_cells = rows[cells[0]], cells[1]
    for _ in range(MAX_ROUNDS):
        mean = shares @ scaled
        axes = np.linalg.qr(scaled.T @ (shares[:, None] * (scaled @ axes - mean @ axes)))[0]
        scores = scaled @ axes - mean @ axes
        eigenvalues, rotation = jacobi_eigh(scores.T * shares @ scores)
        axes = axes @ rotation
        total = shares @ np.einsum("ij,ij->i", scaled, scaled) - mean @ mean
        shrinkage = shrinkage_factors(eigenvalues, (total - eigenvalues.sum()) / noise_dimensions)
        expected = expected_cells((scaled[rows] - mean) * present, gaps, axes, shrinkage)
        estimates = expected[cells] + mean[cells[1]]
        movement = np.sqrt(np.sum((estimates - scaled[table_cells]) ** 2) / max(len(estimates), 1))
        scaled[table_cells] = estimates
        if movement < tolerance:
            break
    return mean, axes, shrinkage


def _errors_by_rank(truth: Floats, missing: Mask, hidden: Mask) -> Floats:
    """Squared errors at the hidden cells, a row for each rank from 0."""
    scaled, mean, spread = _scaled(np.where(missing, np.nan, truth), missing)
    axes = _leading_axes(scaled, MAX_RANK)
    errors = []
    for rank in range(MAX_RANK + 1):
        if 0 < rank <= axes.shape[1]:
            _refine(scaled, missing, axes[:, :rank], TRIAL_TOLERANCE)
        errors.append((scaled * spread + mean - truth)[hidden] ** 2)
    return np.array(errors)


def _sample(values: Floats, random: np.random.Generator) -> Floats:
    """About SAMPLE_CELLS cells, cut from the longer side first."""
    side = int(np.sqrt(SAMPLE_CELLS))
    count, width = values.shape
    rows = random.permutation(count)[: max(side, SAMPLE_CELLS // width)]
    columns = random.permutation(width)[: max(side, SAMPLE_CELLS // count)]
    return values[np.ix_(rows, columns)]
