"""A compiled shuffle. On a large table NumPy's takes as long as the products that follow it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_core.jacobi.kernels import kernel


@kernel
def shuffle_each_row(random: np.random.Generator, rows: NDArray[Any]) -> None:
    """Fisher and Yates's method, in place."""
    for row in rows:
        for last in range(len(row) - 1, 0, -1):
            other = int(random.random() * (last + 1))
            row[last], row[other] = row[other], row[last]
