"""Categories as numbers: beside standardized numbers this makes a PCA FAMD, and alone MCA."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import msgspec
import numpy as np

from pca_core.arrays import Floats
from pca_core.fitting import column_spreads, effective_rows
from pca_core.notices import N_, InputError, Nn_, Notice, Phrase, Remedy, Value
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts, missing_cells_phrase
from pca_core.preparation.rows import RowSource
from pca_core.preparation.steps.step import Step
from pca_core.tables import Variables, check_cells, check_smaller_side, spelling_key

MAX_LEVELS = 200
"""With more, a column names its rows rather than sorting them."""
RARE_ROWS = 5
"""A level weighs as much as any other, so with fewer rows it tends to make an axis of its own."""


class Category(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    levels: tuple[str, ...]
    counts: tuple[int, ...]
    masses: tuple[float, ...] = ()
    """With weights: each level's share of the effective rows, which then stands for its count."""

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
            known = ~np.isnan(codes)
            counts = np.bincount(codes := codes[known].astype(np.intp), minlength=len(levels))
            seen = np.flatnonzero(counts).tolist()
            if len(seen) > MAX_LEVELS:
                text = N_("{column} has {count} levels, and at most {most} can be analysed.")
                values: dict[str, Value] = {"column": name, "count": len(seen), "most": MAX_LEVELS}
                remedy = Remedy(N_("Do not analyse it"), reading={"roles": {name: "group"}})
                raise InputError(Notice("too_many_levels", text, values, remedy))
            found = tuple(levels[code] for code in seen)
            masses = []
            if block.weights is not None and seen:
                weights = block.weights[known]
                shares = np.bincount(codes, weights)[seen] / weights.sum()
                masses = (shares * effective_rows(len(weights), weights)).tolist()
            categories.append(Category(name, found, tuple(counts[seen].tolist()), tuple(masses)))
        _check_size(block, categories)
        spread = column_spreads(block.numbers, block.weights)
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
        ends = np.cumsum([numeric, *(len(category.levels) for category in self.categories)])
        values, filled = np.empty((len(block), ends[-1])), np.empty((len(block), ends[-1]), bool)
        values[:, :numeric] = block.numbers / self.spread
        filled[:, :numeric] = np.isnan(block.measured()[:, :numeric]) & ~np.isnan(block.numbers)
        for category, start, end in zip(self.categories, ends[:-1], ends[1:], strict=True):
            codes = block.values[:, block.columns.index(category.name)]
            places = np.array([*category.places(block.levels[category.name]), -1])
            place = places[np.nan_to_num(codes, nan=-1).astype(np.intp)]
            shares, weights = _shares_and_weights(category)
            of_level = np.vstack([(np.eye(len(shares)) - shares) * weights, 0 * shares])
            values[:, start:end], filled[:, start:end] = of_level[place], (place < 0)[:, None]
        return replace(
            block,
            values=values,
            columns=(*block.numeric_columns, *self.variables.names),
            levels={},
            filled=filled if filled.any() else None,
            invalid=None,
        )

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        """Undo the scaling. An indicator comes back as 0 or 1, or as something between."""
        shares, weights = zip(*map(_shares_and_weights, self.categories), strict=True)
        factors = np.concatenate([self.spread, *(1 / weight for weight in weights)])
        own = np.asarray(values * factors + np.concatenate([0 * self.spread, *shares]))
        # Or a level that no row has would come back as a share of -1e-16.
        own[..., len(self.spread) :] = own[..., len(self.spread) :].round(12) + 0.0
        return own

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


def _check_size(block: Block, categories: Sequence[Category]) -> None:
    """Refuse indicators that would be past the limits on a table, before they are made."""
    width = len(block.numeric_columns) + sum(len(category.levels) for category in categories)
    try:
        check_cells(len(block), width)
        check_smaller_side(len(block), width)
    except InputError:
        text = N_(
            "With a column for each level, the table has {rows} rows and {columns} columns, which "
            "is past the limit. {column} has the most levels."
        )
        largest = max(categories, key=lambda category: len(category.levels)).name
        values: dict[str, Value] = {"rows": len(block), "columns": width, "column": largest}
        roles = {category.name: "group" for category in categories}
        remedy = Remedy(N_("Do not analyse the categories"), reading={"roles": roles})
        can_stand_alone = len(block.numeric_columns) > 1
        raise InputError(
            Notice("too_many_indicators", text, values, remedy if can_stand_alone else None)
        ) from None


def _shares_and_weights(category: Category) -> tuple[Floats, Floats]:
    """Return the levels' shares, and weights that give the column a variance of levels − 1."""
    counts = np.array(category.masses or category.counts)
    rows = counts.sum()
    shares = counts / max(rows, 1)
    return shares, np.sqrt(max(rows - 1, 1) / max(rows, 1) / shares)
