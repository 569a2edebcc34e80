"""A table's numeric columns, as the rules for roles and codes see them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from pca_core.arrays import Floats, Mask
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.numbers import Indices
from pca_core.tables.vocabulary import words

_SERIAL = re.compile(r"\d{3,}")


@dataclass(frozen=True, eq=False)
class NumericColumns:
    """The columns of numbers, which go by their place among themselves."""

    stats: ColumnStats
    names: Sequence[str]
    """As written, so perhaps blank."""
    undecided: Mask
    """Those that hold numbers and have no role from the format or an earlier table."""
    head: Floats
    """The first rows, a column of the table in each row of the array."""
    texts: Mapping[str, pa.ChunkedArray]
    """The text columns in those rows."""
    header: Sequence[str]
    """The names of all columns, as written."""
    starts_table: bool
    """Whether the first numeric column is also the table's first."""
    files: Sequence[ColumnStats]
    """The statistics of each file that is a part of the table."""

    @cached_property
    def whole(self) -> Mask:
        return self.undecided & self.stats.whole

    def with_name(self, test: Callable[[str], object], among: Mask) -> Mask:
        """The undecided columns among these whose name passes the test."""
        return self._passing(test, self._distinct[0], among)

    def with_words(self, test: Callable[[str], object], among: Mask) -> Mask:
        """The undecided columns among these whose name's `words` pass the test."""
        return self._passing(test, self._words, among)

    def matching(self, pattern: re.Pattern[str], among: Mask) -> Mask:
        """The undecided columns among these whose name's `words` match the pattern."""
        return self.with_words(pattern.fullmatch, among)

    def name_matches(self, pattern: re.Pattern[str], column: int) -> bool:
        return pattern.fullmatch(words(self.names[column])) is not None

    def where(self, test: Callable[[int], object], among: Mask) -> Mask:
        """The columns among these that pass a test of one column at a time."""
        passed = among.copy()
        passed[among] = [bool(test(column)) for column in np.flatnonzero(among).tolist()]
        return passed

    def values(self, column: int) -> Floats:
        """A column's numbers in the first rows, without the missing ones."""
        return np.asarray(self.head[column][~np.isnan(self.head[column])])

    def _passing(self, test: Callable[[str], object], texts: list[str], among: Mask) -> Mask:
        kinds, among = self._distinct[1], among & self.undecided
        asked = np.flatnonzero(np.bincount(kinds[among])).tolist()
        passed = np.zeros(len(texts) + 1, bool)
        passed[asked] = [bool(test(texts[index])) for index in asked]
        return np.asarray(among & passed[kinds])

    @cached_property
    def _distinct(self) -> tuple[list[str], Indices]:
        """The names but for their serial numbers, and each column's place among them."""
        seen: dict[str, int] = {}
        kinds = np.zeros(len(self.names), np.intp)
        kinds[self.undecided] = [
            seen.setdefault(_SERIAL.sub("000", self.names[column]), len(seen))
            for column in np.flatnonzero(self.undecided).tolist()
        ]
        return list(seen), kinds

    @cached_property
    def _words(self) -> list[str]:
        return list(map(words, self._distinct[0]))
