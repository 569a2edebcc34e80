"""Eigenvalue errors against mpmath, beside scikit-learn: python -m benchmarks.accuracy"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial

import mpmath
import numpy as np
from sklearn.decomposition import PCA

from benchmarks.timing import print_table
from pca_core.arrays import Floats
from pca_core.fitting import fit
from pca_core.jacobi import single_fit

DIGITS = 80
SEEDS = range(5)
SHAPES = {"readable": (200, 8), "batched": (240, 24), "compiled": (240, 24), "wide": (12, 40)}
# Each case is the span of the column scales and the offset.
CASES = {
    "even scales": (1.0, 0.0),
    "scales span 1e6": (1e6, 0.0),
    "scales span 1e12": (1e12, 0.0),
    "offset 1e9": (1.0, 1e9),
}
CONDITIONS = (1e2, 1e4, 1e6, 1e8, 1e10)


def collinear_table(shape: tuple[int, int], condition: float, seed: int) -> Floats:
    """Return a centred table whose singular values fall evenly from 1 to 1 / condition."""
    rng = np.random.default_rng(seed)
    rank = min(shape[0] - 1, shape[1])
    left, right = (rng.normal(size=(side, rank)) for side in shape)
    left, right = np.linalg.qr(left - left.mean(axis=0)).Q, np.linalg.qr(right).Q
    return np.asarray(left * np.geomspace(1, 1 / condition, rank) @ right.T)


def awkward_table(shape: tuple[int, int], span: float, offset: float, seed: int) -> Floats:
    """Return correlated columns, in units that span the given ratio, in no order."""
    rng = np.random.default_rng(seed)
    rows, columns = shape
    values = rng.normal(size=shape) + rng.normal(size=(rows, 2)) @ rng.normal(size=(2, columns))
    units: Floats = rng.permutation(np.geomspace(1, span, columns))
    return values * units + offset


def exact_eigenvalues(values: Floats, standardize: bool = False) -> Floats:
    """Return the stored floats' nonzero covariance or correlation eigenvalues."""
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


def worst_errors(tables: Iterable[Floats], peer_solver: str) -> tuple[float, float]:
    ours = theirs = 0.0
    for values in tables:
        exact = exact_eigenvalues(values)
        peer = PCA(svd_solver=peer_solver).fit(values).explained_variance_[: len(exact)]
        ours = max(ours, np.abs(fit(values, standardize=False).eigenvalues / exact - 1).max())
        theirs = max(theirs, np.abs(peer / exact - 1).max())
    return ours, theirs


def report(makers: Sequence[Callable[..., Floats]], peer_solver: str) -> Iterator[tuple[str, ...]]:
    for path, shape in SHAPES.items():
        cases = ([make(shape, seed=seed) for seed in SEEDS] for make in makers)
        with single_fit() if path == "batched" else nullcontext():
            errors = [worst_errors(tables, peer_solver) for tables in cases]
        ours, theirs = zip(*errors, strict=True)
        size = f"{shape[0]} × {shape[1]}"
        yield size, f"ours, {path}", *(f"{error:.0e}" for error in ours)
        yield size, f"scikit-learn, `{peer_solver}`", *(f"{error:.0e}" for error in theirs)


if __name__ == "__main__":
    print_table(
        "Worst relative error of any raw eigenvalue",
        ("table", "solver", *CASES),
        report([partial(awkward_table, span=a, offset=b) for a, b in CASES.values()], "auto"),
    )
    print_table(
        "The same by the table's condition",
        ("table", "solver", *(f"{condition:.0e}" for condition in CONDITIONS)),
        report([partial(collinear_table, condition=condition) for condition in CONDITIONS], "full"),
    )
