"""What a table writes for "none found": a blank for a species, a zero for a compound."""

from collections.abc import Sequence
from itertools import compress
from typing import ClassVar

import msgspec
import numpy as np

from pca_core.arrays import Floats, name_mask
from pca_core.notices import N_, Nn_, Notice, Phrase, Remedy, Value
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts
from pca_core.preparation.rows import RowSource
from pca_core.preparation.steps.ranges import Ranges
from pca_core.preparation.steps.step import Step


class BlanksAreZeros(Step, frozen=True, eq=False, tag="blanks are zeros"):
    """Turns blanks into zeros, before any row or column could be left out for them."""

    alters_values: ClassVar[bool] = False

    def apply(self, block: Block) -> Block:
        return block.with_numbers(np.where(np.isnan(block.numbers), 0.0, block.numbers))

    def title(self) -> Phrase:
        return Phrase(N_("missing cells as zeros"))

    @staticmethod
    def blank_notices(as_read: ColumnCounts) -> tuple[Notice, ...]:
        if not (blanks := int(as_read.missing[: len(as_read.numeric_columns)].sum())):
            return ()
        text = Nn_(
            "{count} missing cell was counted as zero.",
            "{count} missing cells were counted as zeros.",
        )
        remedy = Remedy(N_("Treat them as unknown"), {"missing": "auto"})
        return (Notice("blanks_are_zeros", text, {"count": blanks}, remedy, "changed"),)


class ReplaceZeros(Step, frozen=True, eq=False, tag="replace zeros"):
    """Replaces zeros by half the least positive value of their own column.

    One constant for all columns would put an abundant compound's zeros so far below its other
    values, after a logarithm, that they made the first component.
    """

    floors: Floats = msgspec.field(default_factory=lambda: np.empty(0))
    """Half of each column's least value above zero; 0 if it has none, or has negative values."""
    zeros: tuple[str, ...] = ()
    """The columns that had any. The others have floors all the same, for new rows."""
    columns: tuple[str, ...] | None = None
    """None for every numeric column."""

    def fit(self, rows: RowSource) -> Step | None:
        ranges, names = rows.gather(Ranges.of), rows.counts.numeric_columns
        chosen = self.columns and tuple(compress(names, name_mask(names, self.columns)))
        floors = self._floors(ranges, names)
        zeros = tuple(compress(names, (ranges.low == 0) & (floors > 0)))
        return ReplaceZeros(floors, zeros, chosen) if floors.any() else None

    def refit(self, rows: RowSource) -> Step:
        floors = self._floors(rows.gather(Ranges.of), rows.counts.numeric_columns)
        return ReplaceZeros(np.where(floors > 0, floors, self.floors), self.zeros, self.columns)

    def _floors(self, ranges: Ranges, names: Sequence[str]) -> Floats:
        usable = (ranges.low >= 0) & (ranges.high > 0)
        if self.columns is not None:
            usable &= name_mask(names, self.columns)
        return np.where(usable, ranges.min_positive / 2, 0.0)

    def apply(self, block: Block) -> Block:
        return block.with_numbers(np.where(block.numbers == 0, self.floors, block.numbers))

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        return values

    def title(self) -> Phrase | None:
        return Phrase(N_("zeros replaced")) if self.zeros else None

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        text = N_(
            "Zeros were taken as too small to detect, and replaced by half the least value above "
            "zero in their column: {columns}."
        )
        values: dict[str, Value] = {"columns": self.zeros}
        remedy = Remedy(N_("Keep the zeros"), {"replace_zeros": False})
        return (Notice("zeros_replaced", text, values, remedy, "changed"),) if self.zeros else ()
