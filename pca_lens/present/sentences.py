"""What an analysis says, in words. Every sentence is computed from the table at hand."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import Limits, Stability, count_above
from pca_core.fitting import Model
from pca_core.notices import N_, Nn_, Phrase, Share, Value
from pca_lens import __version__
from pca_lens.present.charts.style import component_name
from pca_lens.present.translator import Translator

MOST_COLUMNS_EACH_WAY = 4
# A column is named when its loading is at least this part of the component's largest.
NOTABLE_LOADING = 0.5
ALMOST_ONE_COLUMN = 0.9
AXES_ARE_MIXES = N_(
    "Each axis is a mix of all the columns, and has no unit. Only its strongest are named."
)


def answer(model: Model, target: float, translator: Translator) -> str:
    _ = translator
    kept = model.components_for(target)
    if len(model.eigenvalues) == 1:
        return _("One component keeps all the variance")
    return _(
        Nn_(
            "{count} of {total} components keeps {share} of the variance",
            "{count} of {total} components keep {share} of the variance",
        ),
        count=kept,
        total=len(model.eigenvalues),
        share=Share(model.cumulative[kept - 1]),
    )


def basis(analysis: Analysis, translator: Translator) -> str:
    """What went in, in a line."""
    _ = translator
    matrix = analysis.matrix
    rows_read = len(analysis.table.frame)
    measured = len(analysis.table.columns_with("measurement"))
    rows, columns = matrix.values.shape
    parts = [
        _("{count} rows", count=rows)
        if rows == rows_read
        else _("{count} of {total} rows", count=rows, total=rows_read),
        _("{count} columns", count=columns)
        if columns == measured
        else _("{count} of {total} columns", count=columns, total=measured),
        _("standardized") if analysis.settings.standardize else _("not standardized"),
    ]
    if matrix.logged:
        parts.append(
            _(Nn_("log of {count} column", "log of {count} columns"), count=len(matrix.logged))
        )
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
    loadings, columns = analysis.model.loadings[:, component], analysis.matrix.columns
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


def noise_verdict(analysis: Analysis, levels: Floats, translator: Translator) -> str:
    _ = translator
    count = count_above(analysis.model.eigenvalues, levels)
    if count == 0:
        return _(
            "No component rises above noise: shuffled columns give as much as these do. The "
            "components that the target keeps may describe chance alone."
        )
    return _(
        Nn_(
            "{count} component rises above noise; the target keeps {kept}.",
            "{count} components rise above noise; the target keeps {kept}.",
        ),
        count=count,
        kept=analysis.kept,
    )


def stability_verdict(analysis: Analysis, stability: Stability, translator: Translator) -> str:
    _ = translator
    pairs = [pair for pair in stability.close_pairs if pair[0] < analysis.kept]
    if not pairs:
        checked = min(analysis.kept, len(stability.share_low))
        return _(
            "Up to {last}, no component is too close to another to be read apart.",
            last=component_name(checked - 1),
        )
    return _(
        "Too close to be read apart: {pairs}. Another sample of rows could swap or blend them, "
        "so read each pair as one plane.",
        pairs=tuple(f"{component_name(first)}/{component_name(second)}" for first, second in pairs),
    )


def outlier_verdict(
    distances: pd.DataFrame, level: float, limits: Limits, translator: Translator
) -> str:
    _ = translator
    # Each limit flags its own share of ordinary rows.
    tests = (limits.t2 is not None) + (limits.q is not None)
    if not tests:
        return _("No limit can be set with so few rows.")
    return _(
        Nn_(
            "{count} of {total} rows lies beyond a {level} limit. Chance alone would put about "
            "{expected} there.",
            "{count} of {total} rows lie beyond a {level} limit. Chance alone would put about "
            "{expected} there.",
        ),
        count=int((distances["t2_beyond"] | distances["q_beyond"]).sum()),
        total=len(distances),
        level=translator.formatted(level, ".0%"),
        expected=round(len(distances) * (1 - level**tests), 1),
    )


def group_verdict(column: str, eta_squared: Sequence[float], translator: Translator) -> str:
    _ = translator
    best = int(np.argmax(eta_squared))
    return _(
        "The groups in {column} differ most along {component}, where they account for {share} of "
        "the variance (η²).",
        column=column,
        component=component_name(best),
        share=Share(eta_squared[best]),
    )


def new_rows_verdict(placed: pd.DataFrame, translator: Translator) -> str:
    _ = translator
    template = Nn_(
        "{count} of {total} new rows is unlike the fitted data",
        "{count} of {total} new rows are unlike the fitted data",
    )
    return _(template, count=int(placed["unlike"].sum()), total=len(placed))


def methods(analysis: Analysis, translator: Translator) -> str:
    """A paragraph to paste into a paper."""
    _ = translator
    matrix, settings = analysis.matrix, analysis.settings
    rows, columns = matrix.values.shape
    chosen = sum(row < len(analysis.table.frame) for row in settings.left_out_rows)
    incomplete = len(analysis.table.frame) - chosen - rows
    parts = [
        _(
            "Principal component analysis was carried out on {rows} observations of {columns} "
            "variables with PCA Lens {version}.",
            rows=rows,
            columns=columns,
            version=__version__,
        )
    ]
    if chosen:
        one_or_many = Nn_(
            "{count} observation was excluded by the analyst.",
            "{count} observations were excluded by the analyst.",
        )
        parts.append(_(one_or_many, count=chosen))
    if incomplete:
        one_or_many = Nn_(
            "{count} observation was excluded for missing values.",
            "{count} observations were excluded for missing values.",
        )
        parts.append(_(one_or_many, count=incomplete))
    if len(matrix.logged) == columns:
        parts.append(_("All variables were replaced by their natural logarithms."))
    elif matrix.logged:
        # In full: a paper cannot say "and 3 more".
        names = ", ".join(translator.plain.name(name) for name in matrix.logged)
        parts.append(_("The natural logarithm was taken of {names}.", names=names))
    if matrix.filled is not None:
        parts.append(_filling(matrix.filled, matrix.fill_rank, translator))
    parts.append(
        _("Variables were centred and scaled to unit variance (divisor n − 1).")
        if settings.standardize
        else _("Variables were centred but not scaled (covariance matrix, divisor n − 1).")
    )
    parts.append(
        _(
            "Components were computed by Jacobi rotations and signed so that each one's largest "
            "loading is positive. The smallest number of components accounting for at least "
            "{target} of the variance was retained: {kept}, accounting for {share}.",
            target=Share(settings.variance),
            kept=analysis.kept,
            share=Share(analysis.kept_share),
        )
    )
    return " ".join(parts)


def _filling(filled: NDArray[np.bool_], rank: int | None, translator: Translator) -> str:
    _ = translator
    count, share = int(filled.sum()), Share(filled.mean())
    if not rank:
        return _(
            "Missing values ({cells}, or {share} of all) were replaced by the variable's mean.",
            cells=count,
            share=share,
        )
    return _(
        "Missing values ({cells}, or {share} of all) were imputed by regularised iterative PCA of "
        "rank {rank}, chosen by cross-validation.",
        cells=count,
        share=share,
        rank=rank,
    )
