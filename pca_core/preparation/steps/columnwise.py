"""Steps that choose among the columns, or weigh them."""

from collections.abc import Sequence
from itertools import compress
from typing import ClassVar

import msgspec
import numpy as np

from pca_core.arrays import Floats, name_mask
from pca_core.fitting import column_spreads
from pca_core.notices import N_, Notice, Phrase, Remedy
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts
from pca_core.preparation.rows import RowSource
from pca_core.preparation.selection import constant_column_notices
from pca_core.preparation.steps.step import Step


class Varying(Step, frozen=True, eq=False, tag="varying"):
    """Leaves out the columns that are constant after the steps before it."""

    dropped: tuple[str, ...] = ()

    alters_values: ClassVar[bool] = False

    def fit(self, rows: RowSource) -> Step | None:
        counts = rows.counts
        if not counts.constant.any():
            return None
        constant_column_notices(
            counts, counts.constant
        )  # Refuses before too few columns go any further.
        return Varying(counts.names(counts.constant))

    def refit(self, rows: RowSource) -> Step:
        return self

    def apply(self, block: Block) -> Block:
        return block.keep(~name_mask(block.columns, self.dropped))

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        return constant_column_notices(before, before.constant)


class MostVariable(Step, frozen=True, eq=False, tag="most variable"):
    count: int
    columns: tuple[str, ...] = ()

    alters_values: ClassVar[bool] = False
    follows_shuffle: ClassVar[bool] = True

    def fit(self, rows: RowSource) -> Step | None:
        block = rows.whole("--top")
        if len(block.numeric_columns) <= self.count:
            return None
        chosen = np.zeros(len(block.numeric_columns), bool)
        spreads = column_spreads(block.numbers, block.weights)
        chosen[np.argsort(-spreads, kind="stable")[: self.count]] = True
        return MostVariable(self.count, tuple(compress(block.numeric_columns, chosen.tolist())))

    def apply(self, block: Block) -> Block:
        return block.only({*self.columns, *block.levels})

    def describe(self) -> Phrase:
        return Phrase(
            N_("The {count} variables with the largest variance were kept."), {"count": self.count}
        )

    def title(self) -> Phrase:
        return Phrase(N_("the {count} most variable"), {"count": self.count})

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        text = N_("Only the {count} most variable of {total} columns are analysed.")
        remedy = Remedy(N_("Analyse every column"), {"top": None})
        total = len(before.numeric_columns)
        return (Notice("most_variable", text, {"count": self.count, "total": total}, remedy),)


class Pareto(Step, frozen=True, eq=False, tag="pareto"):
    """Divides by the square root of the standard deviation. The model centres."""

    divisors: Floats = msgspec.field(default_factory=lambda: np.empty(0))

    follows_shuffle: ClassVar[bool] = True
    scales: ClassVar[bool] = True

    def fit(self, rows: RowSource) -> Step:
        block = rows.whole("--pareto")
        spread = column_spreads(block.numbers, block.weights)
        return Pareto(np.sqrt(np.where(spread > 0, spread, 1.0)))

    def apply(self, block: Block) -> Block:
        return block.with_numbers(block.numbers / self.divisors)

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        return values * self.divisors

    def describe(self) -> Phrase:
        text = N_(
            "Variables were centred and divided by the square root of their standard deviation "
            "(Pareto scaling)."
        )
        return Phrase(text)

    def title(self) -> Phrase:
        return Phrase(N_("Pareto-scaled"))
