"""The noise test and the bootstrap, beside NumPy: python -m benchmarks.resampling"""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.fit import table
from benchmarks.timing import duration, elapsed, print_table
from pca_core import analyze
from pca_core.arrays import Floats
from pca_core.axes import noise_thresholds
from pca_core.diagnostics import bootstrap
from pca_core.preparation import BOOTSTRAP_DRAWS, NOISE_DRAWS

SHAPES = {(300, 10): 9, (100, 2_000): 1, (500, 20_000): 1}
"""Each with its number of rounds."""
PEER_DRAWS = 3  # timed, and then multiplied up


def peer_draw(values: Floats, shuffle: bool) -> object:
    """Make one draw in NumPy's quickest way: the shorter side's products, then LAPACK."""
    random = np.random.default_rng(0)
    drawn = random.permuted(values, axis=0) if shuffle else random.choice(values, len(values))
    drawn = (drawn - drawn.mean(axis=0)) / drawn.std(axis=0)
    short = drawn if len(drawn) < drawn.shape[1] else drawn.T
    if shuffle:
        return np.linalg.eigvalsh(short @ short.T)
    leading = np.linalg.eigh(short @ short.T).eigenvectors[:, -10:]
    return leading.T @ drawn if short is drawn else leading


def rows() -> Iterator[tuple[str, ...]]:
    bootstrap(analyze(pd.DataFrame(table(40, 20)).add_prefix("c")))  # loads Numba and SciPy
    for shape, rounds in SHAPES.items():
        values = table(*shape)
        analysis = analyze(pd.DataFrame(values).add_prefix("c"))
        noise = partial(noise_thresholds, analysis.matrix, analysis.model)
        for name, work, draws in (
            ("noise test", noise, NOISE_DRAWS),
            ("bootstrap", partial(bootstrap, analysis), BOOTSTRAP_DRAWS),
        ):
            ours = median(elapsed(work) for _ in range(rounds))
            one_draw = partial(peer_draw, values, shuffle=work is noise)
            peer = draws * median(elapsed(one_draw) for _ in range(PEER_DRAWS))
            size = f"{shape[0]:,} × {shape[1]:,}"
            yield size, name, duration(ours), duration(peer), f"{ours / peer:.2f}"


if __name__ == "__main__":
    print_table("Resampling", ("table", "work", "ours", "NumPy", "ratio"), rows())
