"""Time and memory of the fit, beside scikit-learn and LAPACK: python -m benchmarks.fit"""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

from benchmarks.timing import Comparison, compare, duration, print_table, verdict
from pca_core.arrays import Floats
from pca_core.fitting import fit
from pca_core.jacobi import principal_axes

FIT_TARGETS = {
    (120, 5): 1.0,
    (10_000, 50): 0.5,
    (1_000_000, 20): 0.35,
    (100_000, 200): 0.5,
    (100, 20_000): 0.25,
    (5_000, 500): 1.0,
    (5_000, 1_000): 1.25,
    (1_500, 1_500): 1.0,
}
SOLVER_TARGETS = {30: 2.5, 50: 2.5, 100: 2.5, 300: 6.0, 500: 6.0, 1_000: 6.0}
TALL_SHAPES = ((10_000, 50), (1_000_000, 20), (100_000, 200))
MEMORY_TARGET = 0.25
FACTORS = 5


def table(rows: int, columns: int) -> Floats:
    """Return a few shared factors plus noise, in mixed units and away from zero."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, FACTORS)) @ rng.normal(size=(FACTORS, columns))
    values += rng.normal(size=(rows, columns))
    values *= rng.uniform(1, 100, columns)
    values += rng.uniform(0, 1000, columns)
    return values


def scikit_learn(values: ArrayLike) -> object:
    return PCA().fit(StandardScaler().fit_transform(values))


def cells(result: Comparison, target: float) -> tuple[str, ...]:
    times = duration(result.ours), duration(result.peer)
    return *times, f"{result.ratio:.2f}", verdict(result.ratio, target)


def fit_times() -> Iterator[tuple[str, ...]]:
    for (rows, columns), target in FIT_TARGETS.items():
        values = table(rows, columns)
        result = compare(partial(fit, values), partial(scikit_learn, values))
        yield f"{rows:,} × {columns:,}", *cells(result, target)


def solver_times() -> Iterator[tuple[str, ...]]:
    """Time the solvers from one correlation matrix, so ours includes the Cholesky factor."""
    for columns, target in SOLVER_TARGETS.items():
        matrix = np.asarray(np.corrcoef(table(5_000, columns), rowvar=False))
        ours = partial(principal_axes, matrix, np.ones(columns), rows=5_000)
        yield f"{columns:,}", *cells(compare(ours, partial(np.linalg.eigh, matrix)), target)


def extra_memory(values: ArrayLike) -> int:
    """Return the peak of what NumPy and Python allocate during one fit, in bytes."""
    fit(values)
    tracemalloc.start()
    fit(values)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def memory_shares() -> Iterator[tuple[str, ...]]:
    for rows, columns in TALL_SHAPES:
        values = table(rows, columns)
        one_block = pd.DataFrame(values)
        many_blocks = pd.concat([one_block[name].copy() for name in one_block], axis=1)
        shares = [extra_memory(form) / values.nbytes for form in (values, one_block, many_blocks)]
        figures = (f"{share:.3f}" for share in shares)
        yield f"{rows:,} × {columns:,}", *figures, verdict(max(shares), MEMORY_TARGET)


def main() -> None:
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    print(
        f"BLAS: {blas['internal_api']}, {blas.get('architecture')}, {blas['num_threads']} threads"
    )
    print_table(
        "`fit` beside `StandardScaler` + `PCA()`",
        ("table", "ours", "scikit-learn", "ratio", "target"),
        fit_times(),
    )
    print_table(
        "The compiled solver beside `numpy.linalg.eigh`",
        ("columns", "ours", "eigh", "ratio", "target"),
        solver_times(),
    )
    print_table(
        "Extra memory of `fit`, as a share of the table",
        ("table", "array", "DataFrame, one block", "DataFrame, a block a column", "target"),
        memory_shares(),
    )


if __name__ == "__main__":
    main()
