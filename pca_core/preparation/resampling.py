"""Seeded draws of a table, each prepared and fitted as the table itself was."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from pca_core.fitting import Model, constant_columns, fit
from pca_core.jacobi import READABLE_LIMIT
from pca_core.notices import N_, InputError, refusal
from pca_core.preparation.block import Block
from pca_core.preparation.prepare import Matrix, Preparation
from pca_core.progress import Progress

NOISE_DRAWS = 100
BOOTSTRAP_DRAWS = 200
QUICK_SECONDS = 1.5
MOST_FAILED_DRAWS = 1_000


def refit(preparation: Preparation, rows: Block) -> tuple[Preparation, Model] | None:
    """Everything learnt again from these rows; None if they are too poor for a fit."""
    try:
        learnt, block = preparation.refit(rows)
        if constant_columns(block.values).all():
            return None
        return learnt, replace(fit(block.values, preparation.standardize), columns=block.columns)
    except InputError:
        return None


def refits(
    preparation: Preparation,
    rows: Block,
    redraw: Callable[[np.random.Generator, Block], Block],
    draws: int,
    progress: Progress | None,
) -> Iterator[Model]:
    """Gaps travel with their cells and are refilled, or the fill would pass for evidence."""
    random = np.random.default_rng(0)
    for done in range(1, draws + 1):
        tries = (refit(preparation, redraw(random, rows)) for _ in range(MOST_FAILED_DRAWS))
        if (found := next(filter(None, tries), None)) is None:
            raise refusal("cannot_resample", N_("Too little varies in this table to resample it."))
        yield found[1]
        if progress:
            progress(done / draws)


def up_to_shuffle(matrix: Matrix) -> tuple[Preparation, Block]:
    """The steps that are still to come, and the rows after the others.

    A row's depth or baseline is removed first: shuffled, it would turn into noise.
    """
    steps = matrix.preparation.steps
    early = tuple(takewhile(lambda step: not step.follows_shuffle, steps))
    rows = replace(matrix.preparation, steps=early).apply(matrix.source)
    return replace(matrix.preparation, steps=steps[len(early) :]), rows


def resampling_is_quick(matrix: Matrix) -> bool:
    """Whether the noise levels and the bootstrap each take about QUICK_SECONDS or less.

    Judged by size rather than by a clock, so that a link shows everyone the same page.
    """
    cells, side = matrix.values.size, min(matrix.values.shape)
    solving = 18e-6 * side**2 if side <= READABLE_LIMIT else 0.15e-6 * side**2 + 2e-9 * side**3
    seconds = 0.2e-3 + 20e-9 * cells + 1e-6 * len(matrix.columns) + solving
    if matrix.preparation.steps:
        seconds += 50e-9 * matrix.source.values.size
    if matrix.fill_rank:
        seconds = 2 * seconds + 2e-3 + 200e-9 * cells
    return bool(BOOTSTRAP_DRAWS * seconds <= QUICK_SECONDS)
