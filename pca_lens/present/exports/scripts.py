"""Scripts that redo every step in Python or R. No text of the table enters their code."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.fitting import ROUNDING_SPREAD, SIGN_TIE
from pca_core.notices import N_, Phrase
from pca_core.preparation import Block, Indicators, RemoveEffect, ReplaceZeros, Step, Varying
from pca_lens.present.exports.templating import render
from pca_lens.present.translator import Translator

BEFORE_STEPS, CLEAN = "before-steps.csv", "clean.csv"
_TITLES: dict[type[Step], Phrase] = {
    Varying: Phrase(N_("constant columns are left out")),
    ReplaceZeros: Phrase(N_("zeros replaced")),
    RemoveEffect: Phrase(N_("an effect is removed, as by limma's removeBatchEffect")),
}
"""For steps that have no words of their own, or whose words name columns."""


def input_name(analysis: Analysis) -> str:
    """The file that the scripts read. Without any step, the clean table is the table as read."""
    preparation = analysis.fit.preparation
    return BEFORE_STEPS if preparation.steps or preparation.weights else CLEAN


def script(name: str, analysis: Analysis, shown: Sequence[int], translator: Translator) -> bytes:
    """Render the script that writes the scores and loadings of the `shown` axes."""
    _, axes, source = translator, analysis.axes, analysis.matrix.source
    weighted = source.weights is not None
    earlier = len(source.numeric_columns) if analysis.settings.changes else 0
    return render(
        name,
        words={
            "purpose": _(
                "Reproduces a PCA Lens analysis. Run it in the folder that holds {file}.",
                file=input_name(analysis),
            ),
            "signs": _("Each component's largest loading is positive; in a tie the first wins."),
            "rotation": _("Rotation, with Kaiser normalization. The largest axis comes first."),
            "flips": _("These axes were turned to point the other way."),
            "weights": _("The last column weights the rows. Means and spreads are as in cov.wt."),
            "written": _("Written:"),
        },
        filter_comments=_filter_comments(analysis, _),
        file=input_name(analysis),
        width=1 + len(source.columns) + earlier + len(analysis.settings.covariates) + weighted,
        first_covariate=len(source.columns) + earlier,
        inputs=len(source.columns),
        weighted=weighted,
        numeric=len(source.numeric_columns),
        steps=list(_steps(analysis, _)),
        standardize=analysis.fit.preparation.standardize,
        components=axes.total,
        kept=axes.kept,
        shown=list(shown),
        rotation=axes.rotation,
        flipped=[axis - 1 for axis in axes.flipped if axis <= axes.total],
        tie=SIGN_TIE,
        rounding=float(f"{ROUNDING_SPREAD:.3g}"),
    )


def _filter_comments(analysis: Analysis, translator: Translator) -> list[str]:
    """Return lines that tell which rows are there. As JSON, no condition can end its comment."""
    _, where = translator, analysis.fit.preparation.where
    title = _("The file holds only the rows that this filter kept:")
    lines = [title, *(json.dumps(text, ensure_ascii=False) for text in where)] if where else []
    if count := len(analysis.matrix.odd_rows):
        text = N_(
            "The file holds the regular rows. Odd ones that the robust fit set aside: {count}."
        )
        lines.append(_(text, count=count))
    return lines


def _steps(analysis: Analysis, translator: Translator) -> Iterator[dict[str, Any]]:
    """Yield each step with its template's name, and the positions of any columns it names."""
    source = analysis.matrix.source
    block = source.take(np.arange(1))
    for step in analysis.fit.preparation.steps:
        named = getattr(step, "columns", None)
        places = None if named is None else pd.Index(block.columns).get_indexer(named).tolist()
        own = None if type(step) in _TITLES else step.title() or step.describe()
        yield {
            "kind": str(step.__struct_config__.tag).replace(" ", "_"),
            "title": translator.say(own or _TITLES[type(step)]),
            "step": step,
            "places": places,
            "levels": _level_orders(step, source),
        }
        block = step.apply(block)


def _level_orders(step: Step, source: Block) -> list[list[int]]:
    """Each category's levels, by their order of first appearance: R and Python sort text apart."""
    orders = []
    for category in step.categories if isinstance(step, Indicators) else ():
        codes = pd.Series(source.values[:, source.columns.index(category.name)]).dropna().unique()
        seen = [source.levels[category.name][int(code)] for code in codes]
        orders.append([seen.index(level) for level in category.levels])
    return orders
