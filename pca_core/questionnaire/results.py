"""A questionnaire's figures in JSON's types."""

import math
from contextlib import suppress
from typing import Any

from pca_core.analysis import Analysis
from pca_core.notices import InputError
from pca_core.questionnaire.reliability import reliabilities
from pca_core.questionnaire.scales import Grouping, scales_of
from pca_core.questionnaire.suitability import suitability

MAX_CELLS_REFITTED = 2_000_000
"""KMO of an unstandardized analysis takes a second fit, which nobody asked for."""


def further_results(analysis: Analysis, grouping: Grouping | None = None) -> dict[str, Any]:
    """`kmo`, `bartlett`, `alpha` and the items `to_reverse`, each where it exists and is quick.

    Takes the parameters of `scales_of`.
    """
    results: dict[str, Any] = {}
    if analysis.model.standardized or analysis.matrix.values.size <= MAX_CELLS_REFITTED:
        with suppress(InputError):
            found = suitability(analysis)
            results["kmo"] = found.kmo
            results["bartlett"] = {"chi2": found.chi2, "df": found.df, "p": found.p}
    scales = reliabilities(analysis, scales_of(analysis, grouping))
    if alpha := {
        reliability.scale.name: reliability.alpha
        for reliability in scales
        if math.isfinite(reliability.alpha)
    }:
        results["alpha"] = alpha
    if opposed := [item for reliability in scales for item in reliability.opposed]:
        results["to_reverse"] = opposed
    return results
