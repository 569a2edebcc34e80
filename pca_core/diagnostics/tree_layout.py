"""Where the lines of a dendrogram go."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats
from pca_core.diagnostics.clusters import Tree
from pca_core.diagnostics.partition import Codes


@dataclass(frozen=True, eq=False)
class Dendrogram:
    paths: dict[int | None, Floats]
    """Points, with NaN between lines, for each cluster; under None for the joins above the cut."""
    tips: int
    rows: Codes | None
    """The analysed row at x = 0, 1, 2…; None where a tip stands for several."""


def dendrogram(tree: Tree, count: int | None, max_tips: int) -> Dendrogram:
    """The top of a `tree`, cut into `count` clusters or not at all."""
    tips = min(tree.leaves, max(max_tips, count or 0))
    cluster_of = {}
    if count:
        nodes, rows = np.unique(tree.branches(count), return_index=True)
        cluster_of = dict(zip(nodes.tolist(), tree.cut(count)[rows].tolist(), strict=True))
    lines: dict[int | None, list[tuple[float, float]]] = {
        cluster: [] for cluster in (None, *range(count or 0))
    }
    order: list[int] = []

    def place(node: int, cluster: int | None) -> tuple[float, float]:
        if node < 2 * tree.leaves - tips:
            order.append(node)
            return len(order) - 1, 0
        *children, height, _size = tree.merges[node - tree.leaves]
        across = []
        for child in map(int, children):
            own = cluster_of.get(child, cluster)
            x, y = place(child, own)
            lines[own] += [(x, y), (x, height), (np.nan, np.nan)]
            across.append(x)
        lines[cluster] += [(across[0], height), (across[1], height), (np.nan, np.nan)]
        return sum(across) / 2, height

    place(2 * tree.leaves - 2, None)
    paths = {cluster: np.array(points) for cluster, points in lines.items()}
    return Dendrogram(paths, tips, np.array(order) if tips == len(tree.leaf_of_row) else None)
