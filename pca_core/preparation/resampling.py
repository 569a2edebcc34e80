"""Seeded draws of a table, each prepared as the table itself was, and ready for `decomposed`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import ArrayView, Floats
from pca_core.fitting import (
    Model,
    constant_columns,
    effective_rows,
    fit,
    precision_for,
    standard_columns,
)
from pca_core.jacobi import READABLE_LIMIT
from pca_core.notices import N_, InputError, refusal
from pca_core.preparation.block import Block
from pca_core.preparation.prepare import Matrix, Preparation
from pca_core.preparation.rows import InMemoryRows
from pca_core.preparation.serial import MIN_UNITS, resampling_blocks, unrelated_series
from pca_core.preparation.steps import RemoveEffect
from pca_core.preparation.weighting import unrelated_columns

NOISE_DRAWS = 100
BOOTSTRAP_DRAWS = 200
QUICK_SECONDS = 1.5
MAX_FAILED_DRAWS = 1_000
MAX_CARRY_OVER = 0.05
"""The correlation that may be left between the two ends of a resampled run of rows."""
COMPILED_SHUFFLE_FROM = 500_000  # cells; from here, Numba repays the time that it takes to load

Drawn = tuple[NDArray[Any], tuple[str, ...]]
"""A table for `decomposed`, and its columns: a draw may choose others, or lack a level."""


def refit(preparation: Preparation, rows: Block) -> tuple[Preparation, Model] | None:
    """Fit the steps and the model again on these rows; None if they are too poor for a fit."""
    try:
        learnt, block = preparation.refit(rows)
        if constant_columns(block.values).all():
            return None
        model = fit(block.values, preparation.standardize, weights=block.weights)
        return learnt, replace(model, columns=block.columns)
    except InputError:
        return None


def shuffles(matrix: Matrix) -> Iterator[NDArray[Any]]:
    """Yield tables with every column shuffled on its own. Each may overwrite the one before."""
    random, timeline = np.random.default_rng(0), matrix.timeline
    removal = matrix.preparation.step(RemoveEffect)
    learns = matrix.fill_rank or matrix.preparation.categories or removal
    if learns or timeline or matrix.weights is not None:
        # Gaps travel with their cells and are refilled, or the fill would pass for evidence.
        # A column of categories is shuffled whole, before it becomes indicators.
        # Cells stay within their batch, whose removal is redone.
        preparation, rows = split_at_shuffle(matrix)
        batches = removal.batches(rows, protected=False) if removal else None

        def draw() -> Drawn | None:
            if timeline:
                shuffled = unrelated_series(timeline, rows, random)
            elif batches is not None:
                shuffled = shuffled_within(batches, rows.values, random)
            elif rows.weights is not None:
                shuffled = unrelated_columns(rows, rows.weights, random)
            else:
                shuffled = random.permuted(rows.values, axis=0)
            return _refitted_draw(preparation, replace(rows, values=shuffled))

        yield from (table for table, _ in islice(_successes(draw), NOISE_DRAWS))
        return

    # The other steps learn only the columns' means and spreads, which no shuffle changes.
    standardize = matrix.preparation.standardize
    table = _scaled(matrix.values, standardize)
    columns = np.ascontiguousarray(table.T, precision_for(table.shape, standardize))
    del table
    for _ in range(NOISE_DRAWS):
        if columns.size < COMPILED_SHUFFLE_FROM:
            random.permuted(columns, axis=1, out=columns)
        else:
            from pca_core.fitting.shuffling import shuffle_each_row

            shuffle_each_row(random, columns)
        yield columns.T


def shuffled_within(
    batches: NDArray[np.intp], values: NDArray[Any], random: np.random.Generator
) -> NDArray[Any]:
    """Return each column shuffled on its own, among the rows of each batch."""
    order = np.argsort(batches[:, None] + random.random(values.shape), axis=0)
    shuffled = np.empty_like(values)
    shuffled[np.argsort(batches, kind="stable")] = np.take_along_axis(values, order, axis=0)
    return shuffled


def resamples(matrix: Matrix) -> Iterator[Drawn]:
    """Yield bootstrap tables. A row that is drawn more than once counts by its weight."""
    random, count = np.random.default_rng(0), len(matrix.rows)
    preparation, rows = _split_at_learning(matrix)
    standardize, weights = preparation.standardize, 1 if rows.weights is None else rows.weights
    blocks = resampling_blocks(matrix.timeline) if matrix.timeline else None
    if not preparation.steps:
        table = _scaled(rows.values, standardize)
        table = np.ascontiguousarray(table, precision_for(table.shape, standardize))

    def draw() -> Drawn | None:
        if blocks is None:
            chosen = random.integers(count, size=count)
        else:
            drawn = random.multinomial(size := blocks.max() + 1, np.full(size, 1 / size))
            chosen = np.repeat(np.arange(count), drawn[blocks])
        if preparation.steps:
            return _refitted_draw(preparation, rows.take(chosen))
        weighted = _weighted(table, np.bincount(chosen, minlength=count) * weights, standardize)
        return None if weighted is None else (weighted, rows.columns)

    return islice(_successes(draw), BOOTSTRAP_DRAWS)


def independent_draws(matrix: Matrix, lag_correlation: float) -> float:
    """Return how many equal, independent things a resample draws. Refuse if they are too few."""
    count, weights, timeline = len(matrix.rows), matrix.weights, matrix.timeline
    if timeline:
        weights = np.bincount(resampling_blocks(timeline), weights).astype(np.float64)
        is_by_runs = len(timeline.series) < MIN_UNITS
        if is_by_runs and lag_correlation ** (count / len(weights)) > MAX_CARRY_OVER:
            text = N_(
                "The rows wander too slowly for stretches of them to be resampled, so there are no "
                "intervals. Analyse their changes instead."
            )
            raise refusal("bootstrap_wandering", text)
    if (draws := effective_rows(count, weights)) < MIN_UNITS - 1e-9:
        text = N_("These rows are worth only {count} independent ones, too few to resample.")
        raise refusal("bootstrap_few_draws", text, count=int(draws))
    return draws


def _successes(draw: Callable[[], Drawn | None]) -> Iterator[Drawn]:
    while found := next(filter(None, (draw() for _ in range(MAX_FAILED_DRAWS))), None):
        yield found
    raise refusal("cannot_resample", N_("Too little varies in this table to resample it."))


def _refitted_draw(preparation: Preparation, rows: Block) -> Drawn | None:
    try:
        block = preparation.refit(rows)[1]
        table = _scaled(block.values, preparation.standardize, block.weights)
    except InputError:
        return None
    return (table, block.columns) if table.any() else None


def _scaled(values: Floats, standardize: bool, weights: Floats | None = None) -> Floats:
    standard, _, spread = standard_columns(ArrayView.of(values), weights)
    if not standardize:
        standard *= spread
    return standard


def _weighted(table: NDArray[Any], counts: NDArray[Any], standardize: bool) -> NDArray[Any] | None:
    """Return the drawn rows centred and weighted by their counts; None if nothing varies."""
    rows = table[np.flatnonzero(counts)]
    weights = counts[counts > 0].astype(table.dtype)
    # Measured from one of its own cells, a column that does not vary here is exactly zero.
    rows -= rows[0].copy()
    rows -= weights @ rows / weights.sum()
    rows *= np.sqrt(weights)[:, None]
    squares = np.einsum("ij,ij->j", rows, rows)
    if standardize:
        rows /= np.sqrt(np.where(squares > 0, squares, 1))
    return rows if squares.any() else None


def _split_at_learning(matrix: Matrix) -> tuple[Preparation, Block]:
    """The steps from the first that learns from its rows, and the rows after those before it."""
    steps, rows = matrix.preparation.steps, matrix.source
    while steps and steps[0].refit(InMemoryRows(rows)) is steps[0]:
        steps, rows = steps[1:], steps[0].apply(rows)
    return replace(matrix.preparation, steps=steps), rows


def split_at_shuffle(matrix: Matrix) -> tuple[Preparation, Block]:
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
    solving = 2e-6 * side**2 if side <= READABLE_LIMIT else 0.15e-6 * side**2 + 2e-9 * side**3
    seconds = 0.2e-3 + 20e-9 * cells + 1e-6 * len(matrix.columns) + solving
    if matrix.preparation.steps:
        seconds += 50e-9 * matrix.source.values.size
    if matrix.preparation.covariates:
        seconds += 2e-3 + 100e-9 * matrix.source.values.size
    if matrix.timeline:
        seconds += 30e-9 * cells
    if matrix.fill_rank:
        # Each round of the fill is a whole fit.
        seconds = 2 * seconds + 2e-3 + 200e-9 * cells + 32e-6 * min(side, READABLE_LIMIT) ** 2
    return bool(BOOTSTRAP_DRAWS * seconds <= QUICK_SECONDS)
