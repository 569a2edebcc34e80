"""Going through a table's files, a block at a time, as often as the decisions ask."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import TypeVar

from pca_core.fitting import Moments
from pca_core.notices import N_, InputError, refusal
from pca_core.preparation import Block, ColumnCounts, RowSample, Statistic, concat_blocks
from pca_core.progress import Progress, stretch
from pca_core.tables import Blocks, Runner, Table

Result = TypeVar("Result")


def cannot_stream(option: str) -> InputError:
    text = N_("{option} needs the whole table in memory, so it cannot be used when streaming.")
    return refusal("cannot_stream", text, option=option)


class LocalRunner:
    """Runs a pass in this process, one file after another."""

    def __init__(self, progress: Progress | None = None) -> None:
        self._progress, self._done = progress, 0.0

    def __call__(self, tasks: Sequence[Callable[[Progress | None], Result]]) -> list[Result]:
        # How many passes there will be is not known, so each takes half of what is left.
        start, self._done = self._done, (self._done + 1) / 2
        progress = stretch(self._progress, start, self._done)
        count = len(tasks)
        return [
            task(stretch(progress, index / count, (index + 1) / count))
            for index, task in enumerate(tasks)
        ]


@dataclass(frozen=True, eq=False)
class PassSummary:
    """The counts, sample and moments that every pass gathers, since it may be the last."""

    counts: ColumnCounts
    sample: RowSample
    moments: Moments | None
    """None while there are gaps."""

    @classmethod
    def of(cls, block: Block) -> PassSummary:
        moments = None
        weights = (counts := ColumnCounts.of(block)).weights
        if not (weights and weights.invalid.rows + weights.absent.rows):
            with suppress(InputError):
                moments = Moments.of(block.values, weights=block.weights)
        return cls(counts, RowSample.of(block), moments)

    def merge(self, later: PassSummary) -> PassSummary:
        moments = self.moments and later.moments and self.moments.merge(later.moments)
        return PassSummary(
            self.counts.merge(later.counts), self.sample.merge(later.sample), moments
        )


@dataclass(frozen=True, eq=False)
class Stream:
    files: Sequence[Blocks]
    run: Runner
    to_block: Callable[[Table], Block]
    changes: tuple[Callable[[Block], Block], ...] = ()

    @cached_property
    def summary(self) -> PassSummary:
        return self.gather(PassSummary.of)

    @property
    def counts(self) -> ColumnCounts:
        return self.summary.counts

    def then(self, change: Callable[[Block], Block]) -> Stream:
        return replace(self, changes=(*self.changes, change))

    def gather(self, measure: Callable[[Block], Statistic]) -> Statistic:
        tasks = [
            partial(_measured, file, self.to_block, self.changes, measure) for file in self.files
        ]
        return reduce(_merged, self.run(tasks))

    def whole(self, option: str) -> Block:
        raise cannot_stream(option)

    def pieces(self, progress: Progress | None = None) -> Iterator[tuple[Table, Block]]:
        """Yield each piece of the table with its transformed rows, in this process."""
        for index, file in enumerate(self.files):
            for table in file(
                stretch(progress, index / len(self.files), (index + 1) / len(self.files))
            ):
                yield table, _changed(self.to_block(table), self.changes)


def _measured(
    file: Blocks,
    to_block: Callable[[Table], Block],
    changes: Sequence[Callable[[Block], Block]],
    measure: Callable[[Block], Statistic],
    progress: Progress | None,
) -> Statistic:
    blocks = _tall_blocks(map(to_block, file(progress)))
    return reduce(_merged, (measure(_changed(block, changes)) for block in blocks))


def _tall_blocks(blocks: Iterator[Block]) -> Iterator[Block]:
    """Join blocks until they have as many rows as columns, or merging would cost too much."""
    waiting: list[Block] = []
    for block in blocks:
        waiting.append(block)
        if sum(map(len, waiting)) >= len(block.columns):
            yield concat_blocks(waiting) if len(waiting) > 1 else block
            waiting = []
    if waiting:
        yield concat_blocks(waiting)


def _changed(block: Block, changes: Sequence[Callable[[Block], Block]]) -> Block:
    for change in changes:
        block = change(block)
    return block


def _merged(earlier: Statistic, later: Statistic) -> Statistic:
    return earlier.merge(later)
