"""What every step of the preparation can do."""

from collections.abc import Sequence
from typing import ClassVar

import msgspec

from pca_core.arrays import Floats
from pca_core.notices import N_, Notice, Phrase
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts, MarkedCells
from pca_core.preparation.rows import RowSource
from pca_core.settings import Settings


class Step(msgspec.Struct, frozen=True, eq=False, tag_field="step"):
    """One transformation of the rows. Model files store its tag and fields, so those are fixed."""

    mixes_columns: ClassVar[bool] = False
    """Whether a cell's result depends on the other cells of its row."""
    follows_shuffle: ClassVar[bool] = False
    """Whether the test against noise shuffles the columns before this step, and learns it again."""
    alters_values: ClassVar[bool] = True
    scales: ClassVar[bool] = False
    """Whether it takes the place of standardizing."""

    def fit(self, rows: RowSource) -> "Step | None":
        """The step with what it learns from these rows; None if it has nothing to do."""
        return self

    def refit(self, rows: RowSource) -> "Step":
        """Fit again on a resample or a fold, giving a step that still applies to any row."""
        return self.fit(rows) or self

    def apply(self, block: Block) -> Block:
        """Transform a block, marking the cells that the step cannot take as `invalid`."""
        raise NotImplementedError

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        """Return these columns' values as they were before. Only for an `invertible` step."""
        return values

    @property
    def invertible(self) -> bool:
        """Whether it can be undone: it alters no values, or defines its own `invert`."""
        return not self.alters_values or type(self).invert is not Step.invert

    def describe(self) -> Phrase | None:
        """A sentence for the methods paragraph."""
        return None

    def title(self) -> Phrase | None:
        """A few words for a line that lists what was done."""
        return None

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        return ()

    def requirement(self) -> Phrase:
        """What its invalid cells lack."""
        return Phrase(N_("the preparation needs other values"))

    def refusal(self, before: RowSource, invalid: MarkedCells, settings: Settings) -> Notice:
        """Why the invalid cells stop the analysis, and the remedy."""
        text = N_("These rows cannot be analysed, because {reason}: {rows}.")
        return Notice(
            "step_refused", text, invalid.notice_values() | {"reason": self.requirement()}
        )
