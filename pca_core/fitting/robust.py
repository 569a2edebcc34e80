"""Which rows are regular, judged in a way that up to a quarter of odd rows cannot sway.

As in ROBPCA (Hubert, Rousseeuw and Vanden Branden 2005), a core of rows that lie far out in no
direction comes first. Its Mahalanobis distances then let the others back in. A ridge makes these
exist on wide tables, so no number of components is needed, and one answer serves them all.
"""

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.fitting.solving import fit

CORE_SHARE = 0.6
MIN_REGULAR = 0.7
LEVEL = 0.997
"""Of the prediction bound. About 99% of normal rows then stay regular."""
SAMPLE_ROWS = 1_000
DIRECTIONS = 250
MAX_ROUNDS = 5
MAD_TO_SD = 1.4826
MIN_LIMIT = 1.5
"""Times the median distance. A wide table's are so alike that a little more is no sign."""
MIN_RIDGE = 1e-9
FAR_FROM_TIES = 20
"""Times the usual distance of a cell from the value that most of its column shares."""


def oddness(values: Floats) -> Floats:
    """Return each row's robust distance, as a multiple of the limit for regular rows."""
    random = np.random.default_rng(0)
    scaled, spread = _centred(values)
    # The ties of a column that is mostly one value would make every other value infinitely odd.
    tied = np.abs(scaled[:, spread == 0])
    tied, found = tied[:, tied.any(axis=0)], np.zeros(len(values))
    if tied.size:
        usual = np.nanmedian(np.where(tied > 0, tied, np.nan), axis=0)
        found = (tied / usual).max(axis=1) / FAR_FROM_TIES
    if not spread.any():
        return found
    scaled = scaled[:, spread > 0] / spread[spread > 0]
    # Sorted by their values, the rows meet the same random numbers in whatever order they came.
    order = np.argsort(scaled @ random.normal(size=scaled.shape[1]))
    scaled = scaled[order]
    if scaled.shape[1] > len(scaled):
        scaled = np.asarray(np.linalg.qr(scaled.T, mode="r")).T
    size = max(SAMPLE_ROWS, 2 * scaled.shape[1])
    sample = np.arange(0, len(scaled), max(1, len(scaled) // size))
    regular = np.zeros(len(scaled), bool)
    regular[sample] = _core(_outlyingness(scaled[sample], random))
    regular[sample] = _core(_distances(scaled[sample], regular[sample]))
    for _ in range(MAX_ROUNDS):
        distances = _distances(scaled, regular)
        multiples = distances / _limit(distances)
        regular, before = multiples <= 1, regular
        if np.count_nonzero(regular != before) <= len(regular) // SAMPLE_ROWS:
            break
    found[order] = np.maximum(found[order], multiples)
    return found


def _centred(values: Floats) -> tuple[Floats, Floats]:
    """Return the columns less their medians, and their MADs as standard deviations."""
    centred = values - np.median(values, axis=0)
    return centred, MAD_TO_SD * np.median(np.abs(centred), axis=0, overwrite_input=True)


def _core(distances: Floats) -> Mask:
    return np.asarray(distances <= np.quantile(distances, CORE_SHARE, method="higher"))


def _outlyingness(rows: Floats, random: np.random.Generator) -> Floats:
    """Return each row's largest robust z-score over many directions (Stahel and Donoho)."""
    first, second = random.integers(len(rows), size=(2, DIRECTIONS))
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    # Rows that leave the others' plane by little show only along the lesser components.
    components = fit(rows / np.where(lengths > 0, lengths, 1), standardize=False).loadings
    directions = np.vstack([rows[first] - rows[second], components.T[: len(rows) // 4]])
    centred, spread = _centred((directions @ rows.T).T)
    return np.asarray((np.abs(centred) / np.where(spread > 0, spread, np.inf)).max(axis=1))


def _distances(rows: Floats, regular: Mask) -> Floats:
    """Return each row's Mahalanobis distance from the regular rows other than itself."""
    centred = rows - rows[regular].mean(axis=0)
    inside = centred[regular]
    (count, width), products = inside.shape, inside.T @ inside
    average = (np.trace(products) or 1) / width
    products += MIN_RIDGE * average * np.eye(width)
    # The ridge lies midway between the noise, which a middling pivot shows, and a column's whole.
    noise = np.median(np.linalg.cholesky(products).diagonal()[: count - 1]) ** 2
    products += min(width / count, 1) ** 2 * np.sqrt(noise * average) * np.eye(width)
    whitened = centred @ np.linalg.inv(np.linalg.cholesky(products)).T
    squares = np.einsum("ij,ij->i", whitened, whitened)
    # Sherman and Morrison's formula takes a row out of the mean and the products.
    own = squares * count / (count - 1)
    squares = np.where(regular, own / (1 - own * regular), squares * count / (count + 1))
    return np.asarray(np.sqrt(squares))


def _limit(distances: Floats) -> float:
    """Return the first prediction bound, from the nearest rows outwards, that the next row passes.

    It is Student's, on roots of distances, which are nearly normal.
    """
    from scipy.special import stdtrit

    roots = np.sort(np.sqrt(distances))
    counts = np.unique(np.linspace(MIN_REGULAR * len(roots), len(roots), SAMPLE_ROWS).astype(int))
    means = np.cumsum(roots)[counts - 1] / counts
    variances = (np.cumsum(roots**2)[counts - 1] - counts * means**2).clip(0) / (counts - 1)
    bounds = means + stdtrit(counts - 1, LEVEL) * np.sqrt(variances * (1 + 1 / counts))
    bound = bounds[np.argmax(np.append(roots, np.inf)[counts] > bounds)]
    return float(max(bound**2, MIN_LIMIT * np.median(distances)))
