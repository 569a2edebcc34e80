"""Chunks become the rows to decompose, and those become sums that merge."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.fitting import Moments
from pca_core.streaming.parts import Part, Progress
from pca_core.tables import Chunk, Codes, Indices, NumberFormat, blank_codes


@dataclass(frozen=True, eq=False)
class Recipe:
    """What `prepare` does to a table in memory, as far as it can be done a row at a time."""

    number_format: NumberFormat
    codes: Codes
    columns: Indices
    """Places among the number format's numeric columns."""
    logged: Mask
    means: Floats | None = None
    """Stand in for missing cells; without them, incomplete rows are dropped."""

    def measured(self, chunk: Chunk) -> Floats:
        """Rows by columns, with NaN for a missing cell."""
        blank_codes(chunk.numbers, self.codes)
        return chunk.numbers[self.columns].T

    def blocks(self, part: Part, progress: Progress | None = None) -> Iterator[Floats]:
        """No fewer rows than columns at a time, or merging would cost more than the sums."""
        waiting = [np.empty((0, len(self.columns)))]
        for chunk in part.chunks(self.number_format, progress):
            waiting.append(self.measured(chunk))
            if sum(map(len, waiting)) >= len(self.columns):
                yield np.concatenate(waiting)
                del waiting[1:]
        yield np.concatenate(waiting)

    def with_logs(self, values: Floats) -> Floats:
        """Values with no logarithm stay as they are: the fit refuses them if they are used."""
        if not self.logged.any():
            return values
        return np.log(values, out=values.copy(), where=self.logged & (values > 0))

    def used(self, values: Floats) -> Mask:
        holes = np.isnan(values)
        return np.asarray(~(holes.any(axis=1) if self.means is None else holes.all(axis=1)))

    def completed(self, values: Floats) -> Floats:
        values = self.with_logs(values)
        return values if self.means is None else np.where(np.isnan(values), self.means, values)


@dataclass(frozen=True, eq=False)
class Tally:
    moments: Moments
    holes: Indices
    """Missing cells in each column, over all rows."""
    incomplete: int
    lowest: Floats
    """Of the rows used, before logarithms."""

    @classmethod
    def of(cls, values: Floats, recipe: Recipe) -> "Tally":
        holes = np.isnan(values)
        used = values[recipe.used(values)] if holes.any() else values
        return cls(
            Moments.of(recipe.completed(used)),
            holes.sum(axis=0),
            int(holes.any(axis=1).sum()),
            np.fmin.reduce(used, initial=np.nan),
        )

    def merge(self, other: "Tally") -> "Tally":
        return Tally(
            self.moments.merge(other.moments),
            self.holes + other.holes,
            self.incomplete + other.incomplete,
            np.fmin(self.lowest, other.lowest),
        )


def tally(part: Part, progress: Progress | None, recipe: Recipe) -> Tally:
    return reduce(Tally.merge, (Tally.of(block, recipe) for block in recipe.blocks(part, progress)))


def column_moments(part: Part, progress: Progress | None, recipe: Recipe) -> list[Moments]:
    """Each column's own, over the cells that it has."""
    return merge_columns(
        [Moments.of(column[~np.isnan(column), None]) for column in recipe.with_logs(block).T]
        for block in recipe.blocks(part, progress)
    )


def merge_columns(pieces: Iterable[list[Moments]]) -> list[Moments]:
    return reduce(lambda first, second: list(map(Moments.merge, first, second)), pieces)
