"""Eigenvalue errors against mpmath, beside scikit-learn: python -m benchmarks.accuracy"""

from collections.abc import Iterator

import mpmath
import numpy as np
from sklearn.decomposition import PCA

from benchmarks.timing import print_table
from pca_core.arrays import Floats
from pca_core.fitting import fit

DIGITS = 80
SEEDS = range(5)
SHAPES = {"readable": (200, 8), "compiled": (240, 24), "wide": (12, 40)}
# Each case is the span of the column scales and the offset.
CASES = {
    "even scales": (1.0, 0.0),
    "scales span 1e6": (1e6, 0.0),
    "scales span 1e12": (1e12, 0.0),
    "offset 1e9": (1.0, 1e9),
}


def awkward_table(shape: tuple[int, int], span: float, offset: float, seed: int) -> Floats:
    """Correlated columns, in units that span the given ratio, in no order."""
    rng = np.random.default_rng(seed)
    rows, columns = shape
    values = rng.normal(size=shape) + rng.normal(size=(rows, 2)) @ rng.normal(size=(2, columns))
    units: Floats = rng.permutation(np.geomspace(1, span, columns))
    return values * units + offset


def exact_eigenvalues(values: Floats, standardize: bool = False) -> Floats:
    """Of the stored floats' covariance or correlation matrix, without its null ones."""
    rows, columns = values.shape
    with mpmath.workdps(DIGITS):
        centred = []
        for column in values.T.tolist():
            mean = mpmath.fsum(column) / rows
            deviations = mpmath.matrix([value - mean for value in column])
            length = mpmath.norm(deviations) if standardize else mpmath.sqrt(rows - 1)
            centred.append(list(deviations / length))
        vectors = centred if columns < rows else list(zip(*centred, strict=True))
        products = mpmath.matrix([[mpmath.fdot(a, b) for a in vectors] for b in vectors])
        found = sorted(map(float, mpmath.eigsy(products, eigvals_only=True)), reverse=True)
    return np.array(found[: rows - 1])


def worst_errors(shape: tuple[int, int], span: float, offset: float) -> tuple[float, float]:
    ours = theirs = 0.0
    for seed in SEEDS:
        values = awkward_table(shape, span, offset, seed)
        exact = exact_eigenvalues(values)
        peer = PCA().fit(values).explained_variance_[: len(exact)]
        ours = max(ours, np.abs(fit(values, standardize=False).eigenvalues / exact - 1).max())
        theirs = max(theirs, np.abs(peer / exact - 1).max())
    return ours, theirs


def report() -> Iterator[tuple[str, ...]]:
    for path, shape in SHAPES.items():
        ours, theirs = zip(*(worst_errors(shape, *case) for case in CASES.values()), strict=True)
        size = f"{shape[0]} × {shape[1]}"
        yield size, f"ours, {path}", *(f"{error:.0e}" for error in ours)
        yield size, "scikit-learn `PCA()`", *(f"{error:.0e}" for error in theirs)


if __name__ == "__main__":
    print_table("Worst relative error of any raw eigenvalue", ("table", "solver", *CASES), report())
