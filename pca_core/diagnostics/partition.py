"""Rows sorted into groups, and the sums of squares that follow from it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import exp, lgamma

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_core.fitting import constant_columns
from pca_core.preparation import shuffled_within

Codes = NDArray[np.intp]
BATCH_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Partition:
    """Points, each with its group's number. The numbers run from 0, and none is unused."""

    points: Floats
    codes: Codes
    weights: Floats | None = None
    """They enter the centres and the sums of squares. Shuffles know nothing of them."""
    batches: Codes | None = None
    """If they are given, labels are shuffled only within each."""

    @cached_property
    def sizes(self) -> Codes:
        return np.bincount(self.codes)

    @cached_property
    def masses(self) -> Floats:
        """Each group's weight."""
        return np.bincount(self.codes, self.weights).astype(np.float64)

    @cached_property
    def centres(self) -> Floats:
        return np.asarray(self.sums(self.codes[None], self.weights)[0] / self.masses[:, None])

    @cached_property
    def total(self) -> Floats:
        """Each coordinate's sum of squares about its mean."""
        squares = (self.points - np.average(self.points, axis=0, weights=self.weights)) ** 2
        return np.asarray(np.average(squares, axis=0, weights=self.weights) * self.masses.sum())

    @cached_property
    def between(self) -> Floats:
        """The part of `total` that lies between the groups' centres."""
        return self.between_of(self.sums(self.codes[None], self.weights))[0, :]

    def eta_squared(self, between: Floats) -> Floats:
        return np.minimum(between / np.where(constant_columns(self.points), np.inf, self.total), 1)

    @property
    def min_p(self) -> float:
        """One over the number of ways to share out the rows. Equal groups can swap names."""
        counts = self.sizes[:, None]
        if self.batches is not None:
            counts = pd.crosstab(self.codes, self.batches).to_numpy()
        alike = np.unique(counts, axis=0, return_counts=True)[1]
        ways = sum(lgamma(count + 1) for count in (*counts[counts > 1], *alike))
        return exp(ways - sum(lgamma(count + 1) for count in counts.sum(axis=0)))

    def sums(self, labellings: Codes, weights: Floats | None = None) -> Floats:
        """Return the group sums for several labellings, as labellings × groups × coordinates."""
        from scipy.sparse import csc_array

        draws, rows = labellings.shape
        groups = len(self.sizes)
        places = (labellings + groups * np.arange(draws)[:, None]).T.ravel()
        entries = np.ones(places.size) if weights is None else weights.T.ravel()
        members = csc_array((entries, places, draws * np.arange(rows + 1)), (draws * groups, rows))
        return np.asarray(members @ self.points).reshape(draws, groups, -1)

    def between_of(self, sums: Floats) -> Floats:
        """Return the between-group sums of squares, as labellings × coordinates."""
        mean = sums.sum(axis=1, keepdims=True) / self.masses.sum()
        return np.asarray(self.masses @ (sums / self.masses[:, None] - mean) ** 2)

    def shuffles(self, count: int) -> Iterator[Codes]:
        """Seeded labellings, as many at a time as take little memory."""
        random = np.random.default_rng(0)
        rows, width = self.points.shape
        step = max(1, BATCH_CELLS // max(rows, len(self.sizes) * width))
        for start in range(0, count, step):
            labellings = np.tile(self.codes, (min(step, count - start), 1))
            if self.batches is None:
                yield random.permuted(labellings, axis=1)
            else:
                yield shuffled_within(self.batches, labellings.T, random).T

    def residuals(self) -> Partition:
        """Each point less its group's centre, enlarged by what fitting that centre took away."""
        factors = np.sqrt(self.sizes / np.maximum(self.sizes - 1, 1))[self.codes, None]
        points = (self.points - self.centres[self.codes]) * factors
        return Partition(points, self.codes, batches=self.batches)

    def of_groups(self, groups: Codes) -> Partition:
        return self._of_rows(np.flatnonzero(np.isin(self.codes, groups)))

    def subsample(self, max_rows: int) -> Partition:
        """A seeded sample of at most so many rows, which takes from the largest groups first."""
        if len(self.codes) <= max_rows:
            return self
        order = np.random.default_rng(1).permutation(len(self.codes))
        codes = pd.Series(self.codes[order])
        rank = codes.groupby(codes).cumcount().to_numpy()
        # Two rows of a group go together, or very many groups would be left with one each.
        return self._of_rows(np.sort(order[np.lexsort((codes, rank // 2))[:max_rows]]))

    def _of_rows(self, rows: Codes) -> Partition:
        codes = np.unique(self.codes[rows], return_inverse=True)[1]
        batches = None if self.batches is None else self.batches[rows]
        return Partition(self.points[rows], codes, batches=batches)


def partition_by(
    cells: pd.Series, points: Floats, weights: Floats | None = None, batches: Codes | None = None
) -> tuple[Partition, tuple[str, ...]]:
    """The points that have a value among `cells`, and the names of their groups, in order."""
    codes, found = pd.factorize(cells, sort=True)
    names = tuple(f"{name:.15g}" if isinstance(name, float) else str(name) for name in found)
    known = slice(None) if (codes >= 0).all() else codes >= 0
    weights = None if weights is None else weights[known]
    batches = None if batches is None else batches[known]
    return Partition(points[known], codes[known], weights, batches), names
