"""What the noise levels and the bootstrap share: seeded draws, refitted as the table itself was."""

from collections.abc import Callable, Iterator

import numpy as np

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.fitting import Model, constant_columns, fit
from pca_core.jacobi import READABLE_LIMIT
from pca_core.preparation import TRIAL_TOLERANCE, fill

Progress = Callable[[float], None]
"""Called with the share of the work that is done."""

NOISE_DRAWS = 100
BOOTSTRAP_DRAWS = 200
QUICK_SECONDS = 1.5


def refits(
    analysis: Analysis,
    redraw: Callable[[np.random.Generator, Floats], Floats],
    draws: int,
    progress: Progress | None,
) -> Iterator[Model]:
    """Holes travel with their cells and are refilled, or the fill would pass for evidence."""
    random = np.random.default_rng(0)
    measured, rank = analysis.matrix.measured(), analysis.matrix.fill_rank
    for done in range(1, draws + 1):
        values = redraw(random, measured)
        while constant_columns(values).all():
            values = redraw(random, measured)
        if rank is not None:
            values = fill(values, rank, TRIAL_TOLERANCE)
        yield fit(values, analysis.model.standardized)
        if progress:
            progress(done / draws)


def resampling_is_quick(analysis: Analysis) -> bool:
    """Whether the noise levels and the bootstrap each take about QUICK_SECONDS or less.

    Judged by size rather than by a clock, so that a link shows everyone the same page.
    """
    cells, side = analysis.matrix.values.size, min(analysis.matrix.values.shape)
    solving = 18e-6 * side**2 if side <= READABLE_LIMIT else 0.15e-6 * side**2 + 2e-9 * side**3
    refit = 0.2e-3 + 20e-9 * cells + 1e-6 * len(analysis.matrix.columns) + solving
    if analysis.matrix.fill_rank:
        refit = 2 * refit + 2e-3 + 200e-9 * cells
    return bool(BOOTSTRAP_DRAWS * refit <= QUICK_SECONDS)
