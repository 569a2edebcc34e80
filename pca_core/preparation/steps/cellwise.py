"""Steps that change each cell on its own."""

from collections.abc import Sequence

import numpy as np

from pca_core.arrays import Floats, Mask, name_mask
from pca_core.notices import N_, Nn_, Notice, Phrase, Remedy
from pca_core.preparation.block import Block
from pca_core.preparation.counts import MarkedCells
from pca_core.preparation.rows import RowSource
from pca_core.preparation.steps.answer_scales import answer_scales
from pca_core.preparation.steps.ranges import Ranges
from pca_core.preparation.steps.step import Step
from pca_core.settings import Settings

NO_LOG = N_("Take the logarithm off these columns")
ROUNDING = 1e-12
"""Of the offset: what a zero keeps of it, after a logarithm and back."""


class Log(Step, frozen=True, eq=False, tag="log"):
    columns: tuple[str, ...] | None = None
    """None for every numeric column."""
    offset: float = 0.0

    def fit(self, rows: RowSource) -> Step | None:
        if self.columns is None:
            return self
        numeric = rows.counts.numeric_columns
        chosen = tuple(
            name for name, wanted in zip(numeric, self.applies_to(numeric), strict=True) if wanted
        )
        return Log(chosen, self.offset) if chosen else None

    def refit(self, rows: RowSource) -> Step:
        return self

    def applies_to(self, columns: Sequence[str]) -> Mask:
        return (
            np.ones(len(columns), bool)
            if self.columns is None
            else name_mask(columns, self.columns)
        )

    def apply(self, block: Block) -> Block:
        chosen = self.applies_to(block.numeric_columns)
        values = block.numbers + self.offset * chosen
        invalid = (values <= 0) & chosen
        values[invalid] = np.nan
        np.log(values, out=values, where=chosen)
        return block.with_numbers(values, invalid if invalid.any() else None)

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        chosen = self.applies_to(columns)
        added = self.offset * chosen
        amounts = np.exp(values, out=values.copy(), where=chosen) - added
        return np.where(np.abs(amounts) < ROUNDING * added, 0.0, amounts)

    def describe(self) -> Phrase:
        if self.columns is None:
            text = N_("All numeric variables were replaced by their natural logarithms.")
            if self.offset:
                text = N_("All numeric variables were replaced by ln(x + {offset}).")
            return Phrase(text, {"offset": self.offset})
        text = N_("The natural logarithm was taken of {names}.")
        if self.offset:
            text = N_("The transformation ln(x + {offset}) was applied to {names}.")
        return Phrase(text, {"names": self.columns, "offset": self.offset})

    def title(self) -> Phrase:
        if self.columns is not None:
            text = Nn_("log of {count} column", "log of {count} columns")
            return Phrase(text, {"count": len(self.columns)})
        return Phrase(
            N_("log(x + {offset})") if self.offset else N_("log"), {"offset": self.offset}
        )

    def requirement(self) -> Phrase:
        return Phrase(N_("a logarithm needs values above zero"))

    def refusal(self, before: RowSource, invalid: MarkedCells, settings: Settings) -> Notice:
        ranges = before.gather(Ranges.of)
        if self.columns is None and (zeros := ranges.zeros_notice("log_refused", invalid)):
            return zeros
        text = N_(
            "A logarithm needs values above zero, and there are zeros or negative values in "
            "{columns}. Take the logarithm of the other columns only."
        )
        refused = set(invalid.touched_columns)
        others = tuple(name for name in self.columns or invalid.columns if name not in refused)
        return Notice("log_refused", text, invalid.notice_values(), Remedy(NO_LOG, {"log": others}))


class Reverse(Step, frozen=True, eq=False, tag="reverse"):
    """Mirrors items on their answer scale: on 1 to 5, a 2 becomes a 4."""

    columns: tuple[str, ...]
    ends: tuple[float, ...] = ()
    """For each item, the sum of its scale's two ends."""

    def fit(self, rows: RowSource) -> Step | None:
        scales = answer_scales(rows, self.columns)
        return Reverse(tuple(scales), tuple(map(sum, scales.values()))) if scales else None

    def refit(self, rows: RowSource) -> Step:
        return self

    def apply(self, block: Block) -> Block:
        return block.with_numbers(self.invert(block.numbers, block.numeric_columns))

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        ends = dict(zip(self.columns, self.ends, strict=True))
        mirrors = np.array([ends.get(name, np.nan) for name in columns])
        return np.where(np.isnan(mirrors), values, mirrors - values)

    def describe(self) -> Phrase:
        text = N_("These items were reversed on their answer scale: {names}.")
        return Phrase(text, {"names": self.columns})

    def title(self) -> Phrase:
        text = Nn_("{count} item reversed", "{count} items reversed")
        return Phrase(text, {"count": len(self.columns)})
