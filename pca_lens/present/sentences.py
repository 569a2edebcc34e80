"""What an analysis says, in words. Every sentence is computed from the table at hand."""

import numpy as np
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.axes import Axes
from pca_core.notices import N_, Nn_, Phrase, Share, Value
from pca_lens.present.translator import Translator

MOST_COLUMNS_EACH_WAY = 4
# A column is named when its loading is at least this part of the component's largest.
NOTABLE_LOADING = 0.5
ALMOST_ONE_COLUMN = 0.9
AXES_ARE_MIXES = N_(
    "Each axis is a mix of all the columns, and has no unit. Only its strongest are named."
)


def answer(axes: Axes, translator: Translator) -> str:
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


def basis(analysis: Analysis, translator: Translator) -> str:
    """What went in, in a line."""
    _ = translator
    matrix = analysis.matrix
    rows_read, preparation = len(analysis.table.frame), matrix.preparation
    rows, indicators = len(matrix.rows), set(matrix.columns) - set(preparation.inputs)
    columns = len(matrix.columns) - len(indicators) + len(preparation.categories)
    measured = len({*analysis.table.columns_with("measurement"), *preparation.categories})
    parts = [
        _("{count} rows", count=rows)
        if rows == rows_read
        else _("{count} of {total} rows", count=rows, total=rows_read),
        _("{count} columns", count=columns)
        if columns == measured
        else _("{count} of {total} columns", count=columns, total=measured),
    ]
    if not any(step.scales for step in preparation.steps):
        parts.append(_("standardized") if preparation.standardize else _("not standardized"))
    parts += [_.say(title) for step in preparation.steps if (title := step.title())]
    if matrix.filled is not None:
        parts.append(
            _(
                "cells filled in: {cells}, rows affected: {rows}",
                cells=int(np.count_nonzero(matrix.filled)),
                rows=int(matrix.filled.any(axis=1).sum()),
            )
        )
    return " · ".join(parts)


def axis_meaning(analysis: Analysis, component: int, translator: Translator) -> str:
    _ = translator
    loadings, columns = analysis.axes.loadings[:, component], analysis.matrix.columns
    order = np.argsort(-np.abs(loadings), kind="stable")
    top = order[0]
    if loadings[top] ** 2 >= ALMOST_ONE_COLUMN:
        return _("Follows {column} almost alone.", column=columns[top])
    notable = order[np.abs(loadings[order]) >= NOTABLE_LOADING * abs(loadings[top])]
    up, down = notable[loadings[notable] > 0], notable[loadings[notable] < 0]
    if len(up) == len(columns) > MOST_COLUMNS_EACH_WAY:
        return _("Rises with all {count} columns together: an overall level.", count=len(up))

    def named(side: NDArray[np.intp]) -> tuple[Value, ...]:
        names = tuple(columns[column] for column in side[:MOST_COLUMNS_EACH_WAY])
        rest = len(side) - len(names)
        return (*names, Phrase(N_("{count} more"), {"count": rest})) if rest else names

    if len(down):
        return _("Rises with {up}, and falls with {down}.", up=named(up), down=named(down))
    return _("Rises with {up}.", up=named(up))
