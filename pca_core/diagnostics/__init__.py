"""What lets a person defend a result: odd rows, noise, stability, groups, clusters, costs."""

from pca_core.diagnostics.by_column import (
    column_contributions,
    column_strengths,
    level_centres,
)
from pca_core.diagnostics.cluster_count import suggested_clusters
from pca_core.diagnostics.clusters import Tree, cluster_column, ward_tree, with_clusters
from pca_core.diagnostics.groups import (
    ALPHA,
    SERIAL_ROWS,
    GroupTest,
    compare_groups,
    compare_pairs,
    groupings_to_test,
    why_untested,
)
from pca_core.diagnostics.limits import outlier_limits
from pca_core.diagnostics.noise import components_above_noise
from pca_core.diagnostics.outlier_rows import (
    excess,
    explain_row,
    odd_distances,
    outliers,
    row_residual,
)
from pca_core.diagnostics.outlines import Outline, centre, outline, usual_outline
from pca_core.diagnostics.profiles import Profiles, profiles_by
from pca_core.diagnostics.reconstruction import rebuild_error, rebuilt
from pca_core.diagnostics.relations import (
    Relation,
    clear_relations,
    column_correlations,
    outside_relations,
    supplementary_correlations,
)
from pca_core.diagnostics.removal import before_removal
from pca_core.diagnostics.results import further_results
from pca_core.diagnostics.row_measures import row_contributions, row_cos2, row_index
from pca_core.diagnostics.selection import (
    Contrast,
    RowProfile,
    describe_row,
    describe_selection,
    nearest_rows,
    own_values,
)
from pca_core.diagnostics.stability import Stability, bootstrap
from pca_core.diagnostics.tree_layout import dendrogram
from pca_core.diagnostics.watching import WATCH_LEVEL, Watch, has_reference_period, watch

__all__ = [
    "ALPHA",
    "SERIAL_ROWS",
    "WATCH_LEVEL",
    "Contrast",
    "GroupTest",
    "Outline",
    "Profiles",
    "Relation",
    "RowProfile",
    "Stability",
    "Tree",
    "Watch",
    "before_removal",
    "bootstrap",
    "centre",
    "clear_relations",
    "cluster_column",
    "column_contributions",
    "column_correlations",
    "column_strengths",
    "compare_groups",
    "compare_pairs",
    "components_above_noise",
    "dendrogram",
    "describe_row",
    "describe_selection",
    "excess",
    "explain_row",
    "further_results",
    "groupings_to_test",
    "has_reference_period",
    "level_centres",
    "nearest_rows",
    "odd_distances",
    "outlier_limits",
    "outliers",
    "outline",
    "outside_relations",
    "own_values",
    "profiles_by",
    "rebuild_error",
    "rebuilt",
    "row_contributions",
    "row_cos2",
    "row_index",
    "row_residual",
    "suggested_clusters",
    "supplementary_correlations",
    "usual_outline",
    "ward_tree",
    "watch",
    "why_untested",
    "with_clusters",
]
