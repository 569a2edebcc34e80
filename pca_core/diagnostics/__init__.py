"""What lets a person defend a result: odd rows, noise, stability, groups, a target's cost."""

from pca_core.diagnostics.ellipses import ellipse
from pca_core.diagnostics.limits import outlier_limits
from pca_core.diagnostics.noise import components_above_noise
from pca_core.diagnostics.odd_rows import explain_row, outliers
from pca_core.diagnostics.rebuilding import rebuild_error, rebuilt
from pca_core.diagnostics.relations import column_correlations, outside_relations
from pca_core.diagnostics.stability import Stability, bootstrap

__all__ = [
    "Stability",
    "bootstrap",
    "column_correlations",
    "components_above_noise",
    "ellipse",
    "explain_row",
    "outlier_limits",
    "outliers",
    "outside_relations",
    "rebuild_error",
    "rebuilt",
]
