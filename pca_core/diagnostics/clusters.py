"""Ward's clusters of the rows, on the kept components."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.added_columns import CLUSTERS_RULE, added_columns, with_groups
from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics.partition import Codes, Partition
from pca_core.notices import N_, refusal

MAX_ROWS = 4_000
"""Ward's method holds the distance of every pair of rows: 64 MB for this many."""
CENTRES = 500
ROWS_FOR_CENTRES = 20_000
K_MEANS_ROUNDS = 10
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Tree:
    """Every step by which Ward's method joins the analysed rows."""

    merges: Floats
    """SciPy's linkage matrix over the leaves."""
    leaf_of_row: Codes
    """A leaf is a row or, on a long table, a k-means centre."""

    @property
    def leaves(self) -> int:
        return len(self.merges) + 1

    @property
    def is_of_centres(self) -> bool:
        return self.leaves < len(self.leaf_of_row)

    @property
    def max_clusters(self) -> int:
        """The most clusters that can be formed, since rows that coincide are never parted."""
        heights = self.merges[:, 2]
        return int(np.count_nonzero(heights > ROUNDING * heights[-1])) + 1

    def branches(self, count: int) -> Codes:
        """Each row's node when the tree is cut into `count` branches."""
        nodes = np.arange(2 * self.leaves - 1)
        for step in reversed(range(self.leaves - count)):
            nodes[self.merges[step, :2].astype(np.intp)] = nodes[self.leaves + step]
        return nodes[self.leaf_of_row]

    def cut(self, count: int) -> Codes:
        """Each row's cluster, from 0 for the largest to `count` − 1."""
        if not 2 <= count <= self.max_clusters:
            text = N_("These rows can form from 2 to {most} clusters, not {count}.")
            raise refusal("bad_cluster_count", text, most=self.max_clusters, count=count)
        codes = pd.factorize(self.branches(count))[0]
        return np.asarray(np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes])


def ward_tree(analysis: Analysis) -> Tree:
    """Ward's method (R's ward.D2) on the `analysis`.

    Past 4,000 rows, or 500 weighted ones, it joins 500 k-means centres.
    """
    return ward_linkage(analysis.axes.principal_scores(analysis.kept), analysis.matrix.weights)


def ward_linkage(points: Floats, weights: Floats | None = None) -> Tree:
    from scipy.cluster.hierarchy import ward
    from scipy.spatial.distance import pdist

    if weights is None and len(points) <= MAX_ROWS:
        return Tree(ward(pdist(points)), np.arange(len(points)))
    leaves = _nearest_centres(points) if len(points) > CENTRES else np.arange(len(points))
    groups = Partition(points, leaves, None if weights is None else weights / weights.mean())
    return Tree(_weighted_ward(groups.centres, groups.masses), leaves)


def with_clusters(
    analysis: Analysis, count: int, name: str = "Cluster", tree: Tree | None = None
) -> Analysis:
    """The same analysis, whose table has gained a column of groups that holds Ward's clusters.

    Parameters
    ----------
    analysis : Analysis
    count : int
        How many. They are numbered from the largest; a row that was not analysed has none.
    name : str
        For the column, with a number after it if it is taken. `cluster_column` gives the outcome.
    tree : Tree, optional
        The analysis's `ward_tree`, if it is at hand.

    Raises
    ------
    InputError
        If the rows cannot form so many.
    """
    codes = np.full(len(analysis.table.frame), -1)
    codes[analysis.matrix.rows] = (tree or ward_tree(analysis)).cut(count)
    table = with_groups(analysis.table, CLUSTERS_RULE, codes, cluster_names(count), name)
    return replace(analysis, table=table)


def cluster_column(analysis: Analysis) -> str | None:
    """The name of the column that `with_clusters` added to this `analysis`, if it did."""
    return added_columns(analysis.table).get(CLUSTERS_RULE)


def cluster_names(count: int) -> tuple[str, ...]:
    """Return the numbers from 1, padded so that they sort in order."""
    return tuple(str(number).zfill(len(str(count))) for number in range(1, count + 1))


def _nearest_centres(points: Floats) -> Codes:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    chosen = np.random.default_rng(0).permutation(len(points))[:ROWS_FOR_CENTRES]
    # A sample alone would miss a handful of rows that lie far from all the others.
    furthest = np.argpartition(np.einsum("ij,ij->i", points, points), -CENTRES)[-CENTRES:]
    sample = points[np.union1d(chosen, furthest)]
    grain = ROUNDING * np.abs(sample).max()
    distinct = len(np.unique(np.round(sample / grain), axis=0))
    means = KMeans(min(CENTRES, distinct), n_init=1, max_iter=K_MEANS_ROUNDS, random_state=0)
    # Several threads would add in an order that varies, and so might the clusters.
    with threadpool_limits(1, "openmp"):
        return np.asarray(pd.factorize(means.fit(sample).predict(points))[0])


def _weighted_ward(centres: Floats, sizes: Floats) -> Floats:
    """Return Ward's linkage of centres that stand for `sizes` rows, which SciPy cannot do."""
    count = len(centres)
    centres, weights = centres.copy(), sizes.astype(np.float64)
    nodes, leaves, active = np.arange(count), np.ones(count), np.ones(count, dtype=bool)

    def costs(cluster: int) -> Floats:
        squares = ((centres - centres[cluster]) ** 2).sum(axis=1)
        found = 2 * weights * weights[cluster] / (weights + weights[cluster]) * squares
        return np.where(active & (np.arange(count) != cluster), found, np.inf)

    table = np.array([costs(cluster) for cluster in range(count)])
    merges = np.empty((count - 1, 4))
    for step in range(count - 1):
        kept, gone = pair = list(divmod(int(table.argmin()), count))
        leaves[kept] += leaves[gone]
        merges[step] = *sorted(nodes[pair]), np.sqrt(table[kept, gone]), leaves[kept]
        centres[kept] = np.average(centres[pair], axis=0, weights=weights[pair])
        weights[kept] += weights[gone]
        nodes[kept], active[gone] = count + step, False
        table[gone] = table[:, gone] = np.inf
        table[kept] = table[:, kept] = costs(kept)
    return merges
