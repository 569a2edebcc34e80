"""Parallel analysis: how large would the eigenvalues be if the columns were unrelated?"""

import numpy as np

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics.resampling import NOISE_DRAWS, Progress, refits

LEVEL = 0.95
ROUNDING = 1e-9


def noise_levels(analysis: Analysis, progress: Progress | None = None) -> Floats:
    """Each component's 95th percentile eigenvalue when every column is shuffled on its own."""
    count = len(analysis.model.eigenvalues)
    shuffled = np.zeros((NOISE_DRAWS, count))
    for draw, model in enumerate(refits(analysis, _shuffle, NOISE_DRAWS, progress)):
        eigenvalues = model.eigenvalues[:count]
        shuffled[draw, : len(eigenvalues)] = eigenvalues
    # Weibull's position is the one that a fresh draw exceeds exactly 5% of the time.
    return np.asarray(np.quantile(shuffled, LEVEL, axis=0, method="weibull"))


def count_above(eigenvalues: Floats, levels: Floats) -> int:
    """How many components rise above their levels before the first one that does not."""
    count = min(len(eigenvalues), len(levels))
    above = np.asarray(eigenvalues[:count]) > np.asarray(levels[:count]) * (1 + ROUNDING)
    return int(np.logical_and.accumulate(above).sum())


def components_above_noise(analysis: Analysis) -> int:
    return count_above(analysis.model.eigenvalues, noise_levels(analysis))


def _shuffle(random: np.random.Generator, values: Floats) -> Floats:
    return random.permuted(values, axis=0)
