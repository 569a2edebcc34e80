"""The answers of the Diagnostics page, in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import count_above
from pca_core.diagnostics import Stability
from pca_core.fitted import Limits
from pca_core.notices import Nn_, Share
from pca_lens.present.charts.style import component_name
from pca_lens.present.translator import Translator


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
