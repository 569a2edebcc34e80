"""The diagnostics that join an analysis's own result in JSON."""

from contextlib import suppress
from typing import Any

import numpy as np

from pca_core.analysis import Analysis
from pca_core.diagnostics.clusters import cluster_column, ward_tree
from pca_core.diagnostics.groups import compare_groups
from pca_core.diagnostics.relations import supplementary_correlations
from pca_core.notices import InputError


def further_results(
    analysis: Analysis, colour: str | None = None, clusters: int | None = None
) -> dict[str, Any]:
    """`groups`, `supplementary` and `cluster_sizes` in JSON's types, each where it applies.

    Parameters
    ----------
    analysis : Analysis
    colour : str, optional
        A column, whose groups are compared if they can be.
    clusters : int, optional
        How many of Ward's clusters to make, unless the analysis has them already.
    """
    results: dict[str, Any] = {}
    if colour:
        with suppress(InputError):
            test = compare_groups(analysis, colour)
            results["groups"] = {
                "column": colour,
                "r2": test.r2,
                "p": test.p,
                "differ": None if test.too_few_rows else test.differ,
                "axes": [analysis.axes.names[axis] for axis in test.axes],
                "spread_p": test.spread_p,
                "rows_tested": test.rows_tested,
            }
    correlations = supplementary_correlations(analysis)
    if len(correlations):
        rows = correlations.to_numpy().tolist()
        results["supplementary"] = dict(zip(correlations.index, rows, strict=True))
    if column := cluster_column(analysis):
        results["cluster_sizes"] = analysis.table.frame[column].value_counts().tolist()
    elif clusters is not None:
        results["cluster_sizes"] = np.bincount(ward_tree(analysis).cut(clusters)).tolist()
    return results
