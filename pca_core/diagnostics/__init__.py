"""What lets a person defend a result: odd rows, noise, stability, groups, a target's cost."""

from pca_core.diagnostics.ellipses import ellipse
from pca_core.diagnostics.limits import Limits, outlier_limits
from pca_core.diagnostics.noise import components_above_noise, count_above, noise_levels
from pca_core.diagnostics.odd_rows import explain_row, outliers
from pca_core.diagnostics.rebuilding import rebuild_error, rebuilt
from pca_core.diagnostics.relations import column_correlations, outside_relations
from pca_core.diagnostics.resampling import resampling_is_quick
from pca_core.diagnostics.stability import Stability, bootstrap

__all__ = [
    "Limits",
    "Stability",
    "bootstrap",
    "column_correlations",
    "components_above_noise",
    "count_above",
    "ellipse",
    "explain_row",
    "noise_levels",
    "outlier_limits",
    "outliers",
    "outside_relations",
    "rebuild_error",
    "rebuilt",
    "resampling_is_quick",
]
