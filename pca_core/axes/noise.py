"""Parallel analysis: how large would the eigenvalues be if the columns were unrelated?"""

from dataclasses import replace

import numpy as np

from pca_core.arrays import Floats
from pca_core.fitting import Model
from pca_core.preparation import NOISE_DRAWS, Block, Matrix, refits, up_to_shuffle
from pca_core.progress import Progress

LEVEL = 0.95


def shuffled_levels(matrix: Matrix, model: Model, progress: Progress | None = None) -> Floats:
    """Each component's 95th percentile eigenvalue when every column is shuffled on its own."""
    count = len(model.eigenvalues)
    shuffled = np.zeros((NOISE_DRAWS, count))
    for draw, refit in enumerate(refits(*up_to_shuffle(matrix), _shuffle, NOISE_DRAWS, progress)):
        eigenvalues = refit.eigenvalues[:count]
        shuffled[draw, : len(eigenvalues)] = eigenvalues
    # Weibull's position is the one that a fresh draw exceeds exactly 5% of the time.
    return np.asarray(np.quantile(shuffled, LEVEL, axis=0, method="weibull"))


def _shuffle(random: np.random.Generator, block: Block) -> Block:
    return replace(block, values=random.permuted(block.values, axis=0))
