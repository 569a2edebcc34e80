"""The answers on noise, stability and odd rows, in words."""

import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes, has_equal_weights
from pca_core.diagnostics import Stability
from pca_core.fitted import Limits
from pca_core.notices import Nn_
from pca_core.preparation import Matrix, Preparation
from pca_lens.present.translator import Translator


def noise_verdict(analysis: Analysis, levels: Floats, translator: Translator) -> str:
    _ = translator
    rising = analysis.above_noise(levels)
    count = len(rising)
    if count == 0 and has_equal_weights(analysis.matrix):
        return _(
            "No component rises above noise: the first is no larger than unrelated columns could "
            "make it. The kept components may describe chance alone."
        )
    if count == 0:
        return _(
            "No component rises above noise: unrelated columns with these spreads could make each "
            "as large. The kept components may show only which columns vary most."
        )
    if rising[-1] >= count:
        names = principal_names(analysis.axes)
        return _(
            "Above noise: {rising}. No larger than unrelated columns with these spreads could "
            "give: {others}. The analysis keeps {kept}.",
            rising=tuple(names[component] for component in rising),
            others=tuple(
                names[component] for component in range(rising[-1]) if component not in rising
            ),
            kept=analysis.kept,
        )
    return _(
        Nn_(
            "{count} component rises above noise; the analysis keeps {kept}.",
            "{count} components rise above noise; the analysis keeps {kept}.",
        ),
        count=count,
        kept=analysis.kept,
    )


def noise_line_note(matrix: Matrix, translator: Translator) -> str:
    _ = translator
    if has_equal_weights(matrix):
        return _(
            "If the columns were unrelated, a component would stay under the noise line 95 "
            "times in 100. Components count as real until one fails to pass it."
        )
    return _(
        "If the columns kept their spreads but were unrelated, all components would stay under "
        "the noise line at least 95 times in 100. Any that passes it counts as real."
    )


def stability_verdict(axes: Axes, stability: Stability, translator: Translator) -> str:
    _ = translator
    names = principal_names(axes)
    pairs = [pair for pair in stability.close_pairs if pair[0] < axes.kept]
    if not pairs:
        # The last one to be resampled was not compared with the one after it.
        resampled = len(stability.share_low)
        checked = min(axes.kept, resampled - (resampled < len(names)))
        return _(
            "Up to {last}, no component is too close to another to be read apart.",
            last=names[checked - 1],
        )
    return _(
        "Too close to be read apart: {pairs}. Another sample of rows could swap or blend them, "
        "so read each pair as one plane.",
        pairs=tuple(f"{names[first]}/{names[second]}" for first, second in pairs),
    )


def outlier_verdict(
    distances: pd.DataFrame, level: float, limits: Limits, translator: Translator
) -> str:
    _ = translator
    # Each limit flags its own share of ordinary rows.
    tests = (limits.t2 is not None) + (limits.q is not None)
    if not tests:
        return " ".join(map(_.say, limits.notices))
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


def row_verdict(reasons: pd.DataFrame, translator: Translator) -> str:
    """Say what is odd in one row, from the result of `explain_row`."""
    _ = translator
    suspects = reasons[reasons["suspect"]]
    if suspects.empty and "level" in reasons:
        return _("This row stands out most in {column}.", column=reasons.index[0])
    if suspects.empty:
        return _("No single value is clearly at odds with the rest of this row.")
    return " ".join(
        _(
            "{column} is {actual}, where the other rows and columns suggest {expected}.",
            column=column,
            actual=cell["actual"],
            expected=cell["expected"],
        )
        for column, cell in suspects.iterrows()
    )


def principal_names(axes: Axes) -> tuple[str, ...]:
    """Return the components' names before any rotation, which is how resampling judges them."""
    return (
        tuple(f"PC{component + 1}" for component in range(axes.total))
        if axes.rotation
        else axes.names
    )


def units_note(preparation: Preparation, translator: Translator) -> str:
    """Say what unit the values that come from `Preparation.invert` are in."""
    _ = translator
    if not preparation.invertible:
        return _(
            "Values are not in the file's units: they follow a step that cannot be undone, such "
            "as normalizing or smoothing."
        )
    return _("Values are in each column's own unit.")
