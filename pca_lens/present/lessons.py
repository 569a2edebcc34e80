"""The sentences of the Learn pages, in Markdown. Each is computed, and true for the table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.fitting import SIGN_TIE, Model
from pca_core.notices import Nn_, Share
from pca_core.teaching import LassoComparison, Pair, Replay
from pca_lens.present.charts.loadings import strongest
from pca_lens.present.sentences import ALMOST_ONE_COLUMN
from pca_lens.present.translator import Translator

MOST_TERMS = 30
FLAT = 1e-9


def telling_pair(analysis: Analysis) -> tuple[str, str]:
    """PC1's strongest column, and the next that is not nearly its copy: a cloud, not a line."""
    order = np.argsort(-np.abs(analysis.model.loadings[:, 0]), kind="stable")
    correlations = analysis.model.correlations
    with_first = np.abs(correlations[order[1:]] @ correlations[order[0]])
    second = order[1 + int(np.argmax(with_first < 0.97))]
    return analysis.matrix.columns[order[0]], analysis.matrix.columns[second]


def peak(pair: Pair, standardized: bool, translator: Translator) -> str:
    _ = translator
    best = float(pair.share_along(pair.best_angle))
    if best - 0.5 < FLAT:
        return _("These two are uncorrelated and equally spread, so every angle keeps one half.")
    sentence = _(
        "The peak, {share} at {angle}°, is PC1 of these two columns. PC2 stands at a right angle "
        "to it and keeps the rest.",
        share=Share(best),
        angle=round(pair.best_angle),
    )
    if standardized:
        sentence += " " + _("Two standardized columns always peak on a diagonal.")
    return sentence


def weighted_sum(analysis: Analysis, sign: int, translator: Translator) -> str:
    _ = translator
    weights, names = sign * analysis.model.loadings[:, 0], analysis.matrix.columns
    shown = strongest(np.abs(weights), MOST_TERMS)
    terms = [
        f"{'−' if weights[i] < 0 else '+'}\u00a0**{_.formatted(abs(weights[i]), '#.3g')}**"
        f"\u00a0×\u00a0{_.name(names[i])}"
        for i in shown
    ]
    if len(shown) < len(names):
        terms.append("+ … (" + _("{count} more", count=len(names) - len(shown)) + ")")
    return "**PC1** = " + " ".join(terms).removeprefix("+\u00a0")


def weighted_sum_key(analysis: Analysis, translator: Translator) -> str:
    _ = translator
    parts = [
        _("Each name stands for the column less its mean, divided by its standard deviation.")
        if analysis.settings.standardize
        else _("Each name stands for the column less its mean.")
    ]
    if analysis.matrix.logged:
        parts.append(_("The natural logarithm was taken of {names}.", names=analysis.matrix.logged))
    parts.append(_("The new axis is a mix, with no unit. No column has been dropped."))
    return " ".join(parts)


def sign_rule(analysis: Analysis, flipped: bool, translator: Translator) -> str:
    _ = translator
    sizes = np.abs(analysis.model.loadings[:, 0])
    leader = analysis.matrix.columns[int(np.argmax(sizes >= sizes.max() * (1 - SIGN_TIE)))]
    share = Share(analysis.model.explained[0])
    state = (
        _("Flipped, every weight has changed sign, and the axis still keeps {share}.", share=share)
        if flipped
        else _("This axis keeps {share} of the variance, whichever way it points.", share=share)
    )
    rule = _(
        "The sign means nothing, so programs differ. Our rule: the largest weight, here that of "
        "{column}, is positive; in a tie the first wins.",
        column=leader,
    )
    return f"{state} {rule}"


def first_component(model: Model, columns: Sequence[str], translator: Translator) -> str:
    _ = translator
    parts = model.loadings[:, 0] ** 2
    top = int(parts.argmax())
    headline = _("PC1 keeps {share}.", share=Share(model.explained[0]))
    if parts[top] >= ALMOST_ONE_COLUMN:
        detail = _("It is almost only {column}.", column=columns[top])
    else:
        detail = _(
            "Its largest part, {share}, comes from {column}.",
            share=Share(parts[top]),
            column=columns[top],
        )
    return f"**{headline}** {detail}"


def rotation_caption(replay: Replay, step: int, translator: Translator) -> str:
    _ = translator
    if step == 0:
        return _("Before any rotation, the axes are the columns themselves.")
    if step == len(replay.steps):
        return _("Done: what is left off the diagonal is rounding, and the eigenvalues are on it.")
    return _(
        "The framed entry has just become zero. A later rotation may refill it, but the total off "
        "the diagonal only falls."
    )


def rotation_numbers(replay: Replay, step: int, translator: Translator) -> str:
    _ = translator
    if step == 0:
        return _("Press Play or Next to make the first rotation.")
    rotation = replay.steps[step - 1]
    before = replay.steps[step - 2].matrix if step > 1 else replay.start
    p, q = rotation.p + 1, rotation.q + 1
    heading = _(
        "Axes {p} and {q} turn, to clear the entry {pivot}.",
        p=p,
        q=q,
        pivot=float(before[rotation.p, rotation.q]),
    )
    formulas = {
        f"θ = (a[{q},{q}] − a[{p},{p}]) / (2·a[{p},{q}])": rotation.theta,
        "t = sgn(θ) / (|θ| + √(θ² + 1))": rotation.t,
        "c = 1 / √(t² + 1)": rotation.c,
        "s = t·c": rotation.s,
    }
    lines = [
        f"{_.escape(rule)} = **{_.formatted(value, '.4g')}**" for rule, value in formulas.items()
    ]
    return "  \n".join([heading, *lines])


def lapack_difference(replay: Replay, translator: Translator) -> str:
    _ = translator
    gap = np.abs(replay.eigenvalues - replay.lapack_eigenvalues).max() / replay.eigenvalues[0]
    return _(
        "LAPACK, the solver behind NumPy and R, takes another road. The two sets of eigenvalues "
        "differ by at most {gap} times the largest.",
        gap=translator.formatted(gap, ".1e") if gap else 0,
    )


def droppable(comparison: LassoComparison, target: str, translator: Translator) -> str:
    _ = translator
    dropped, total = comparison.droppable, len(comparison.predictors)
    if not dropped:
        # Penalties descend, so the last zero on a path is the weakest penalty that drops it.
        stronger = comparison.path[:, comparison.alphas >= comparison.chosen_alpha]
        lasting = (stronger[:, ::-1] == 0).argmax(axis=1)
        return _(
            "None at the chosen penalty: every other column helps to predict {target}. Under a "
            "stronger one, {column} would be the first to go.",
            target=target,
            column=comparison.predictors[int(lasting.argmin())],
        )
    if len(dropped) == total:
        return _("Lasso finds no column that helps to predict {target}.", target=target)
    return _(
        Nn_(
            "To predict {target}, Lasso does without {count} of {total} columns: {columns}. It may "
            "still matter for something else.",
            "To predict {target}, Lasso does without {count} of {total} columns: {columns}. They "
            "may still matter for something else.",
        ),
        target=target,
        count=len(dropped),
        total=total,
        columns=dropped,
    )


def error_table(comparison: LassoComparison, translator: Translator) -> pd.DataFrame:
    _ = translator
    total = len(comparison.predictors)
    regression = Nn_("Regression on {count} component", "Regression on {count} components")
    rows = [
        ("Lasso", total - len(comparison.droppable), comparison.lasso_error),
        (_(regression, count=comparison.components), total, comparison.pcr_error),
        (_("Always the mean"), 0, comparison.baseline_error),
    ]
    return pd.DataFrame(rows, columns=[_("Method"), _("Columns needed"), _("Error")])
