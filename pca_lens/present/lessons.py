"""The sentences of the Learn pages, in Markdown. Each is computed, and true for the table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.axes import Axes
from pca_core.fitting import Model
from pca_core.notices import N_, Nn_, Phrase, Share
from pca_core.preparation import Changes, Log, Matrix, MostVariable, Preparation, Reverse
from pca_core.teaching import LassoComparison, Pair, Replay, leading_column
from pca_lens.present.charts.loadings import strongest
from pca_lens.present.translator import Translator

MAX_TERMS = 30
ALMOST_ONE_COLUMN = 0.9
FLAT = 1e-9


def peak(pair: Pair, standardized: bool, translator: Translator) -> str:
    """Say at which angle the pair keeps the most variance."""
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


def weighted_sum(axes: Axes, sign: int, translator: Translator) -> str:
    """Write PC1 as a weighted sum of the columns."""
    _ = translator
    weights, names = sign * axes.model.loadings[:, 0], axes.columns
    shown = strongest(np.abs(weights), MAX_TERMS)
    terms = [
        f"{'−' if weights[i] < 0 else '+'}\u00a0**{_.formatted(abs(weights[i]), '#.3g')}**"
        f"\u00a0×\u00a0{_.name(names[i])}"
        for i in shown
    ]
    if len(shown) < len(names):
        terms.append("+ … (" + _("{count} more", count=len(names) - len(shown)) + ")")
    return "**PC1** = " + " ".join(terms).removeprefix("+\u00a0")


def weighted_sum_key(axes: Axes, preparation: Preparation, translator: Translator) -> str:
    """Say what the names in PC1's formula stand for, and how many columns it takes."""
    _, is_level = translator, axes.variables.is_level
    if preparation.standardize or is_level.any():
        key = _("Each name stands for the column less its mean, divided by its standard deviation.")
    elif preparation.scales:
        key = _(
            "Each name stands for the column less its mean, divided by the square root of its "
            "standard deviation."
        )
    else:
        key = _("Each name stands for the column less its mean.")
    parts = [] if is_level.all() else [key]
    if is_level.any():
        parts.append(
            _(
                "A category's level counts as 1 or 0, less its share p of the n rows, divided "
                "by √(p·n / (n − 1))."
            )
        )
    if titles := tuple(filter(None, (step.title() for step in preparation.steps))):
        parts.append(_("The columns are as prepared: {steps}.", steps=titles))
    parts.append(
        _(
            "The new axis is a mix, with no unit. Computing it takes all {count} columns that were "
            "analysed.",
            count=len(set(axes.variables.sources)),
        )
    )
    return " ".join(parts)


def shown_sign(axes: Axes) -> int:
    """Return -1 where the other pages show PC1 flipped. A flip of RC1 is not one of PC1."""
    return -1 if axes.rotation_matrix is None and 1 in axes.flipped else 1


def sign_rule(axes: Axes, flipped: bool, translator: Translator) -> str:
    _ = translator
    leader = axes.columns[leading_column(axes.model)[0]]
    share = Share(axes.model.explained[0])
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
    top, part = leading_column(model)
    headline = _("PC1 keeps {share}.", share=Share(model.explained[0]))
    if part >= ALMOST_ONE_COLUMN:
        detail = _("It is almost only {column}.", column=columns[top])
    else:
        detail = _(
            "Its largest part, {share}, comes from {column}.",
            share=Share(part),
            column=columns[top],
        )
    return f"**{headline}** {detail}"


def set_aside_note(axes: Axes, preparation: Preparation, translator: Translator) -> str:
    """Say how the lesson on units departs from the analysis; "" if it does not."""
    _, share = translator, Share(axes.model.explained[0])
    if preparation.categories:
        return _(
            "Categories have no unit, so this lesson sets aside {columns}. With them, PC1 keeps "
            "{share}.",
            columns=preparation.categories,
            share=share,
        )
    if preparation.scales:
        return _("This lesson sets Pareto scaling aside. With it, PC1 keeps {share}.", share=share)
    return ""


def in_new_unit(
    columns: Sequence[str], column: str, power: int, translator: Translator
) -> tuple[str, ...]:
    """Return the names, with the change of unit added to that of `column`."""
    change = f"{'×' if power > 0 else '÷'} {10 ** abs(power)}"
    name = translator.plain.name(column)
    return tuple(f"{name} {change}" if power and other == column else other for other in columns)


def variances_note(matrix: Matrix, translator: Translator) -> str:
    _ = translator
    steps = [step.title() for step in matrix.preparation.steps if not step.scales]
    if matrix.fill_rank is not None:
        steps.append(Phrase(N_("gaps filled")))
    if titles := tuple(filter(None, steps)):
        return _(
            "These are the variances as prepared: {steps}. Standardized, each is 1.", steps=titles
        )
    return _("These are the raw variances. Standardized, each is 1.")


def prepared_unit_note(matrix: Matrix, column: str, translator: Translator) -> str:
    """Say how the preparation changes what a new unit does; "" if it does not."""
    _, preparation = translator, matrix.preparation
    log, changes = preparation.step(Log), preparation.step(Changes)
    if changes and changes.kind != "difference":
        return _("These changes are ratios, which have no unit, so neither answer moves.")
    if not preparation.invertible or preparation.step(MostVariable) or preparation.step(Reverse):
        return _("This table's preparation itself depends on the units, so both answers may move.")
    if log is None or column not in matrix.logged:
        return ""
    if log.offset:
        return _("The constant under the logarithm keeps its size, so both answers may move.")
    return _("This column is logged, so a new unit only shifts it, and neither answer moves.")


def eigenvalues_note(axes: Axes, followed: int, translator: Translator) -> str:
    _, total = translator, len(axes.columns)
    if followed == total:
        return _("These are the eigenvalues of the table.")
    return _(
        "These are the eigenvalues of the {count} columns followed here, not those of the whole "
        "table with its {total}.",
        count=followed,
        total=total,
    )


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
    return "  \n".join(
        [heading, *lines, _("Here sgn(0) = 1, so that equal diagonal entries turn by 45°.")]
    )


def lapack_difference(replay: Replay, translator: Translator) -> str:
    _ = translator
    gap = replay.disagreement
    return _(
        "LAPACK, the solver behind NumPy and R, takes another road. The two sets of eigenvalues "
        "differ by at most {gap} times the largest.",
        gap=translator.formatted(gap, ".1e") if gap else 0,
    )


def droppable(comparison: LassoComparison, target: str, translator: Translator) -> str:
    """Say which columns Lasso does without."""
    _ = translator
    dropped, total = comparison.droppable, len(comparison.columns)
    if not dropped:
        return _(
            "None at the chosen penalty: Lasso uses every other column for {target}. A stronger "
            "one drops {columns} first, and the error then goes from {before} to {after}.",
            target=target,
            columns=comparison.sparser[0],
            before=comparison.lasso_error,
            after=comparison.sparser[1],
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
    total = len(comparison.columns)
    regression = Nn_("Regression on {count} component", "Regression on {count} components")
    rows = [
        ("Lasso", total - len(comparison.droppable), comparison.lasso_error),
        (_(regression, count=comparison.components), total, comparison.pcr_error),
        (_("Always the mean"), 0, comparison.baseline_error),
    ]
    if not comparison.droppable:
        dropped, error = comparison.sparser
        rows.insert(1, (_("Lasso, stronger penalty"), total - len(dropped), error))
    return pd.DataFrame(rows, columns=[_("Method"), _("Columns needed"), _("Error")])
