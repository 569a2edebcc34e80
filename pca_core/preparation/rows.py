"""The rows to prepare, in memory or streaming past. The decisions are the same for both."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self, TypeVar

from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts


class Mergeable(Protocol):
    def merge(self, later: Self) -> Self: ...


Statistic = TypeVar("Statistic", bound=Mergeable)


class RowSource(Protocol):
    """Rows that can be transformed and summarized block by block."""

    @property
    def counts(self) -> ColumnCounts: ...

    def then(self, change: Callable[[Block], Block]) -> RowSource:
        """These rows after a change that needs no other block."""

    def gather(self, measure: Callable[[Block], Statistic]) -> Statistic:
        """Measure every block, and merge the results in order."""

    def whole(self, option: str) -> Block:
        """All rows at once. A stream refuses, and names the `option` that asked."""


@dataclass(frozen=True, eq=False)
class InMemoryRows:
    """A stream of one block."""

    block: Block

    @cached_property
    def counts(self) -> ColumnCounts:
        return ColumnCounts.of(self.block)

    def then(self, change: Callable[[Block], Block]) -> InMemoryRows:
        return InMemoryRows(change(self.block))

    def gather(self, measure: Callable[[Block], Statistic]) -> Statistic:
        return measure(self.block)

    def whole(self, option: str) -> Block:
        return self.block
