"""A compiled shuffle. On a large table NumPy's takes as long as the products that follow it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_core.jacobi.kernels import kernel

BATCH_CELLS = 100_000  # their random bits stay in the processor's cache


def shuffle_each_row(random: np.random.Generator, rows: NDArray[Any]) -> None:
    for part in np.array_split(rows, max(rows.size // BATCH_CELLS, 1)):
        _shuffle(part, random.integers(2**32, size=part.shape, dtype=np.uint32))


@kernel
def _shuffle(rows: NDArray[Any], bits: NDArray[np.uint32]) -> None:
    """Fisher and Yates's method, in place."""
    for row in range(len(rows)):
        for place in range(1, rows.shape[1]):
            other = np.int64(bits[row, place]) * (place + 1) >> 32
            rows[row, place], rows[row, other] = rows[row, other], rows[row, place]
