"""What an analysis says, in words. Every sentence is computed from the table at hand."""

import numpy as np
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Mask
from pca_core.axes import Axes
from pca_core.notices import N_, Nn_, Phrase, Phrasing, Share, Value
from pca_core.tables import Variables
from pca_lens.present.charts.names import shortened_apart
from pca_lens.present.translator import Translator

MAX_COLUMNS_EACH_WAY = 4
CHARACTERS_EACH_WAY = 56
MAX_NAME_LENGTH = 45
# A column is named when its loading is at least this part of the component's largest.
NOTABLE_LOADING = 0.5
ALMOST_ONE_COLUMN = 0.9
# In unequal units a column can have nearly all of the weight and still hardly follow the axis.
CLOSE_CORRELATION = 0.9
MIN_CORRELATION_SHARE = 0.25
"""Of the leading column's correlation with an axis, for another to be said to go with it."""
AXES_ARE_MIXES = N_("Each axis is a mix of all the columns. Only its strongest are named.")


def headline(axes: Axes, translator: Translator) -> str:
    _ = translator
    if axes.total == 1:
        return _("One component keeps all the variance")
    return _(
        Nn_(
            "{count} of {total} components keeps {share} of the variance",
            "{count} of {total} components keep {share} of the variance",
        ),
        count=axes.kept,
        total=axes.total,
        share=Share(axes.kept_share),
    )


def input_summary(analysis: Analysis, translator: Translator) -> str:
    """Say in one line which rows, columns and steps went into the analysis."""
    _ = translator
    matrix = analysis.matrix
    rows_read, preparation = len(analysis.table.frame), matrix.preparation
    rows, variables = len(matrix.rows), analysis.axes.variables
    columns = len(set(variables.sources))
    measured = len(analysis.table.measurements) + len(preparation.categories)
    parts = [
        _("{count} rows", count=rows)
        if rows == rows_read
        else _("{count} of {total} rows", count=rows, total=rows_read),
        _("{count} columns", count=columns)
        if columns == measured
        else _("{count} of {total} columns", count=columns, total=measured),
    ]
    if where := preparation.where:
        parts.insert(1, _("filter: {conditions}", conditions=where))
    if preparation.weights:
        parts.append(_("weighted by {column}", column=preparation.weights))
    if not preparation.scales:
        parts.append(_("standardized") if preparation.standardize else _("not standardized"))
    parts += [_.say(title) for step in preparation.steps if (title := step.title())]
    if matrix.filled is not None:
        parts.append(
            _(
                "cells filled in: {cells}, rows affected: {rows}",
                cells=_filled_cells(matrix.filled, variables),
                rows=int(matrix.filled.any(axis=1).sum()),
            )
        )
    return " · ".join(parts)


def _filled_cells(filled: Mask, variables: Variables) -> int:
    """Count the filled cells. A gap in a category is one, however many indicators it empties."""
    return sum(dict(zip(variables.sources, filled.sum(axis=0).tolist(), strict=True)).values())


def axis_meaning(axes: Axes, component: int, translator: Translator) -> str:
    """Say which columns an axis rises and falls with."""
    _, variables = translator, axes.variables
    loadings, correlations = axes.loadings[:, component], axes.correlations[:, component]
    # After promax a column's weight and its correlation can disagree, even for the largest weight.
    if axes.rotation and (loadings * correlations)[np.abs(loadings).argmax()] <= 0:
        loadings = correlations / np.linalg.norm(correlations)
    order = np.argsort(-np.abs(loadings), kind="stable")
    top = order[0]
    if loadings[top] ** 2 >= ALMOST_ONE_COLUMN and abs(correlations[top]) >= CLOSE_CORRELATION:
        (column,) = _named(variables, order[:1])
        if loadings[top] > 0:
            return _("Follows {column} almost alone.", column=column)
        return _("Runs against {column} almost alone.", column=column)
    is_notable = np.abs(loadings) >= NOTABLE_LOADING * abs(loadings[top])
    if not axes.model.standardized:
        # A small weight on a column that varies widely moves the rows as much as a large one.
        pulls = np.abs(loadings) * axes.model.spread
        is_notable |= pulls >= NOTABLE_LOADING * pulls[top]
    notable = order[is_notable[order]]
    notable = notable[loadings[notable] * correlations[notable] > 0] if axes.rotation else notable
    # Such a column may only offset what another shares with it, and not go with the axis at all.
    offsets = np.abs(correlations[notable]) < MIN_CORRELATION_SHARE * abs(correlations[top])
    direction = _direction(variables, loadings, notable[~offsets], _)
    if not offsets.any():
        return direction
    held = _named(variables, notable[offsets])
    return f"{direction} " + _("That is for a given {columns}.", columns=held)


def _direction(
    variables: Variables, loadings: Floats, notable: NDArray[np.intp], translator: Translator
) -> str:
    _ = translator
    up, down = notable[loadings[notable] > 0], notable[loadings[notable] < 0]
    if max(len(up), len(down)) == len(loadings) > MAX_COLUMNS_EACH_WAY:
        if len(up):
            return _("Rises with all {count} columns together: an overall level.", count=len(up))
        return _("Falls with all {count} columns together: an overall level.", count=len(down))
    # To rise with one of two levels is to fall with the other, which need not be said.
    if variables.is_level.any():
        rising = np.isin(variables.sources[down], variables.sources[up])
        down = down[~(variables.is_binary_level[down] & rising)]
    if not len(down):
        return _("Rises with {up}.", up=_named(variables, up))
    if not len(up):
        return _("Falls with {down}.", down=_named(variables, down))
    return _(
        "Rises with {up}, and falls with {down}.",
        up=_named(variables, up),
        down=_named(variables, down),
    )


def _named(variables: Variables, side: NDArray[np.intp]) -> tuple[Value, ...]:
    """Name the strongest first: columns, a category with its levels, or stretches of a spectrum."""
    is_along = variables.on_axis[side]
    bands = _stretches(variables, side[is_along]) if is_along.any() else []
    others = [] if is_along.all() else _with_levels(variables, side[~is_along])
    things = [*bands, *others] if is_along[0] else [*others, *bands]
    lengths = np.cumsum([len(Phrasing().value(thing)) for thing in things[:MAX_COLUMNS_EACH_WAY]])
    count = max(int((lengths <= CHARACTERS_EACH_WAY).sum()), 2)
    # "1 more" would be hardly shorter than the name.
    if len(things) <= count + 1:
        return tuple(things)
    return (*things[:count], Phrase(N_("{count} more"), {"count": len(things) - count}))


def _stretches(variables: Variables, side: NDArray[np.intp]) -> list[Value]:
    columns, places = variables.names, np.argsort(side)
    runs = np.split(places, np.flatnonzero(np.diff(side[places]) > 1) + 1)
    ends = [(columns[side[run[0]]], columns[side[run[-1]]]) for run in sorted(runs, key=np.min)]
    return [
        Phrase(N_("{first} to {last}"), {"first": first, "last": last}) if first != last else first
        for first, last in ends
    ]


def _with_levels(variables: Variables, side: NDArray[np.intp]) -> list[Value]:
    found: dict[str, list[str]] = {}
    for index in side:
        level = [variables.levels[index]] if variables.is_level[index] else []
        found.setdefault(variables.sources[index], []).extend(level)
    if max(map(len, found)) > MAX_NAME_LENGTH:
        every = tuple(dict.fromkeys(variables.sources))
        short = dict(zip(every, shortened_apart(every, MAX_NAME_LENGTH), strict=True))
        # Such names are phrases, which would run into the sentence without their quotes.
        found = {f"“{short[column]}”": its_levels for column, its_levels in found.items()}
    return [
        Phrase(N_("{column} ({levels})"), {"column": column, "levels": tuple(its_levels)})
        if its_levels
        else column
        for column, its_levels in found.items()
    ]
