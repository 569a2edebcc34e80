"""Categories as numbers: beside standardized numbers this makes a PCA FAMD, and alone MCA."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import msgspec
import numpy as np

from pca_core.arrays import Floats
from pca_core.notices import N_, InputError, Nn_, Notice, Phrase, Remedy, Value
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts, missing_cells_phrase
from pca_core.preparation.rows import RowSource
from pca_core.preparation.spellings import spelling_key
from pca_core.preparation.steps.step import Step
from pca_core.tables import Variables

MAX_LEVELS = 200
"""With more, a column names its rows rather than sorting them."""
RARE_ROWS = 5
"""A level weighs as much as any other, so with fewer rows it tends to make an axis of its own."""


class Category(msgspec.Struct, frozen=True):
    name: str
    levels: tuple[str, ...]
    counts: tuple[int, ...]

    def places(self, levels: Sequence[str]) -> list[int]:
        """Where a table's levels stand among these, however they are spelled; -1 if nowhere."""
        known = {spelling_key(level): place for place, level in enumerate(self.levels)}
        return [known.get(spelling_key(level), -1) for level in levels]


class Indicators(Step, frozen=True, eq=False, tag="indicators"):
    """One centred indicator for each level. A gap or an unseen level is 0 in all: no preference."""

    categories: tuple[Category, ...] = ()
    spread: Floats = msgspec.field(default_factory=lambda: np.empty(0))
    """Of the numeric columns."""

    follows_shuffle: ClassVar[bool] = True
    scales: ClassVar[bool] = True

    def fit(self, rows: RowSource) -> Step | None:
        if not rows.counts.levels:
            return None
        block, categories = rows.whole("--categories"), []
        for name, levels in block.levels.items():
            codes = block.values[:, block.columns.index(name)]
            counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(levels))
            seen = np.flatnonzero(counts).tolist()
            if len(seen) > MAX_LEVELS:
                text = N_("{column} has {count} levels, and at most {most} can be analysed.")
                values: dict[str, Value] = {"column": name, "count": len(seen), "most": MAX_LEVELS}
                remedy = Remedy(N_("Do not analyse it"), reading={"roles": {name: "group"}})
                raise InputError(Notice("too_many_levels", text, values, remedy))
            found = tuple(levels[code] for code in seen)
            categories.append(Category(name, found, tuple(counts[seen].tolist())))
        spread = block.numbers.std(axis=0, ddof=1)
        return Indicators(tuple(categories), np.where(spread > 0, spread, 1.0))

    @property
    def variables(self) -> Variables:
        """The indicators that it makes."""
        sources = [category.name for category in self.categories for _ in category.levels]
        levels = [level for category in self.categories for level in category.levels]
        names = [f"{source}: {level}" for source, level in zip(sources, levels, strict=True)]
        return Variables.of(names, kinds=["level"] * len(names), sources=sources, levels=levels)

    def apply(self, block: Block) -> Block:
        numeric = len(block.numeric_columns)
        parts = [block.numbers / self.spread]
        gaps = [np.isnan(block.measured()[:, :numeric]) & ~np.isnan(block.numbers)]
        for category in self.categories:
            codes = block.values[:, block.columns.index(category.name)]
            places = np.array([*category.places(block.levels[category.name]), -1])
            place = places[np.nan_to_num(codes, nan=-1).astype(np.intp)]
            shares, weights = _shares_and_weights(category)
            indicators = (place[:, None] == np.arange(len(shares))) - shares
            gaps.append(np.broadcast_to((place < 0)[:, None], indicators.shape))
            parts.append(np.where(gaps[-1], 0.0, indicators * weights))
        filled = np.hstack(gaps)
        return replace(
            block,
            values=np.hstack(parts),
            columns=(*block.numeric_columns, *self.variables.names),
            levels={},
            filled=filled if filled.any() else None,
            invalid=None,
        )

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        """Undo the scaling. An indicator comes back as 0 or 1, or as something between."""
        shares, weights = zip(*map(_shares_and_weights, self.categories), strict=True)
        factors = np.concatenate([self.spread, *(1 / weight for weight in weights)])
        return np.asarray(values * factors + np.concatenate([0 * self.spread, *shares]))

    def describe(self) -> Phrase:
        text = N_(
            "The categorical variables ({names}) were coded as centred indicators, each divided by "
            "the square root of its level's share, as in multiple correspondence analysis (MCA)."
        )
        if len(self.spread):
            text = N_(
                "Numeric variables were standardized, and the categorical ones ({names}) were "
                "coded as centred indicators, each divided by the square root of its level's share "
                "(factor analysis of mixed data, FAMD)."
            )
        return Phrase(text, {"names": tuple(category.name for category in self.categories)})

    def title(self) -> Phrase:
        mixed = len(self.spread) > 0
        return Phrase(N_("numbers and categories (FAMD)") if mixed else N_("categories (MCA)"))

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        notices = []
        if gaps := int(before.missing.sum()):
            text = N_("For {cells} in {columns}, the row leans towards no level.")
            values: dict[str, Value] = {
                "cells": missing_cells_phrase(gaps),
                "columns": before.names(before.missing > 0),
            }
            notices.append(Notice("category_gaps", text, values, level="changed"))
        rare = tuple(
            f"{category.name}: {level}"
            for category in self.categories
            for level, count in zip(category.levels, category.counts, strict=True)
            if count < RARE_ROWS and 10 * count < before.rows
        )
        if rare:
            wording = Nn_(
                "A level with fewer than {least} rows was kept, and may make an axis of its own: "
                "{levels}.",
                "Levels with fewer than {least} rows were kept, and may make axes of their own: "
                "{levels}.",
            )
            values = {"count": len(rare), "least": RARE_ROWS, "levels": rare}
            notices.append(Notice("rare_levels", wording, values, level="doubt"))
        return tuple(notices)


def _shares_and_weights(category: Category) -> tuple[Floats, Floats]:
    """Return the levels' shares, and weights that give the column a variance of levels − 1."""
    rows = sum(category.counts)
    shares = np.array(category.counts) / max(rows, 1)
    return shares, np.sqrt(max(rows - 1, 1) / max(rows, 1) / shares)
