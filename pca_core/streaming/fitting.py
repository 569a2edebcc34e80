"""A model from streamed moments, and the scores in a later pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core.analysis import summarize
from pca_core.arrays import Mask
from pca_core.fitting import Model, fit_moments
from pca_core.notices import Notice
from pca_core.preparation import about_constant
from pca_core.settings import Settings
from pca_core.streaming.checks import about_missing, columns_to_log, require_positive, require_two
from pca_core.streaming.parts import Part, Progress, open_parts, shares
from pca_core.streaming.passes import Passes, settle
from pca_core.streaming.tally import Recipe, column_moments, merge_columns
from pca_core.tables import (
    ColumnStats,
    NumberFormat,
    ReadOptions,
    Surveyor,
    Verdict,
    as_text,
    limits,
)

NEARLY_CONSTANT = 1e-8
"""A column whose range is a larger share of its size cannot be rounding noise."""


@dataclass(frozen=True, eq=False)
class _Replay:
    parts: list[Part]
    recipe: Recipe
    varies: Mask
    names: list[str]
    carried: dict[int, bool]
    """The numeric columns that are not measurements, and whether each is written as text."""


@dataclass(frozen=True, eq=False)
class Streamed:
    model: Model
    columns: tuple[str, ...]
    settings: Settings
    rows_read: int
    notices: tuple[Notice, ...]
    logged: tuple[str, ...]
    cells_filled: int
    _replay: _Replay = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        summary = summarize(self.model, self.columns, self.settings, self.rows_read, self.notices)
        return summary | {"logged": list(self.logged), "cells_filled": self.cells_filled}

    def scores(self, progress: Progress | None = None) -> Iterator[pd.DataFrame]:
        """Read the files again: each row used, with its other columns and its kept components."""
        replay, recipe = self._replay, self._replay.recipe
        kept = self.model.components_for(self.settings.variance)
        components = [f"PC{number}" for number in range(1, kept + 1)]
        numeric, textual = (
            np.flatnonzero(recipe.number_format.numeric),
            np.flatnonzero(~recipe.number_format.numeric),
        )
        for part, its_progress in shares(replay.parts, progress):
            for chunk in part.chunks(recipe.number_format, its_progress):
                values = recipe.measured(chunk)
                used = recipe.used(values)
                if not used.any():
                    continue
                rows = chunk.keep(used)
                others = {at: it.to_pandas() for at, it in zip(textual, rows.texts, strict=True)}
                for place, is_text in replay.carried.items():
                    cells = rows.numbers[place]
                    others[numeric[place]] = as_text(cells).to_pandas() if is_text else cells
                described = pd.DataFrame({replay.names[at]: others[at] for at in sorted(others)})
                scores = self.model.transform(
                    recipe.completed(values[used])[:, replay.varies], kept
                )
                yield pd.concat([described, pd.DataFrame(scores, columns=components)], axis=1)


def fit_stream(
    paths: Sequence[Path],
    options: ReadOptions,
    settings: Settings,
    progress: Progress | None = None,
) -> Streamed:
    """Fit delimited or Parquet files with the same columns as one table."""
    return fit_parts(Passes(open_parts(paths, options, settings), progress), settings)


def fit_parts(passes: Passes, settings: Settings) -> Streamed:
    surveyor = Surveyor(passes.parts[0].source)
    number_format, survey, verdict, stats = settle(passes, surveyor)
    notices = surveyor.notices(number_format, survey, verdict, lambda row: str(row + 1))
    notices += [notice for part in passes.parts[1:] for notice in part.source.notices]
    names = np.array(surveyor.numeric_names(number_format), object)
    measured = verdict.measured
    limits.check_smaller_side(limits.MAX_CELLS, int(measured.sum()))

    # Constant columns go first, so that their gaps cost no rows.
    columns = np.flatnonzero(measured & ~_flat(passes, number_format, verdict, stats))
    require_two(names[columns], names[measured])
    recipe = Recipe(
        number_format,
        verdict.codes,
        columns,
        columns_to_log(names[columns], surveyor.names, settings),
    )
    if settings.missing == "mean":
        own = merge_columns(passes.each(partial(column_moments, recipe=recipe)))
        recipe = replace(recipe, means=np.array([moments.mean[0] for moments in own]))
    tally = passes.tally(recipe)
    notices += about_missing(tally, names[columns], stats.rows, settings)
    varies = ~tally.moments.constant
    used = tuple(names[columns[varies]])
    require_two(names[columns[varies]], names[measured])
    require_positive(names[columns[varies & recipe.logged & (tally.lowest <= 0)]])
    flat = np.setdiff1d(np.flatnonzero(measured), columns[varies])
    notices += about_constant(tuple(names[flat]))
    others = np.flatnonzero(~measured & (stats.count > 0)).tolist()
    carried = {at: at in verdict.reasons for at in others}
    empty_rows = stats.rows - tally.moments.count
    filled = tally.holes[varies].sum() - empty_rows * len(used)
    return Streamed(
        fit_moments(tally.moments.select(varies), settings.standardize),
        used,
        settings,
        stats.rows,
        tuple({notice.text: notice for notice in notices}.values()),
        tuple(compress(used, recipe.logged[varies])),
        int(filled) if settings.missing == "mean" else 0,
        _Replay(passes.parts, recipe, varies, surveyor.names, carried),
    )


def _flat(
    passes: Passes, number_format: NumberFormat, verdict: Verdict, stats: ColumnStats
) -> Mask:
    """Empty or constant columns. Only close calls cost a pass."""
    flat = ~(stats.low < stats.high)
    span = stats.inner_high / 2 - stats.inner_low / 2
    close = verdict.measured & ~flat & ~(span > NEARLY_CONSTANT * np.abs(stats.inner_high))
    if close.any():
        recipe = Recipe(
            number_format, verdict.codes, np.flatnonzero(close), np.zeros(close.sum(), bool)
        )
        own = merge_columns(passes.each(partial(column_moments, recipe=recipe)))
        flat[close] = [moments.constant[0] for moments in own]
    return flat
