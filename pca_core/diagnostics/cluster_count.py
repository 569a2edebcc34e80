"""Whether the rows fall into distinct clusters, and into how many.

Ward's method cuts any cloud. A cut is suggested only if it passes two tests: the clusters are
tighter than those cut from a normal cloud, and few rows lie between the last two to be parted. The
first alone would accept a flat or a skewed cloud, and the second alone a chance gap.
"""

import numpy as np

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Mask
from pca_core.diagnostics.clusters import Tree, ward_linkage
from pca_core.diagnostics.partition import Codes

MAX_SUGGESTED = 10
ROWS_COMPARED = 400
REFERENCE_DRAWS = 39
"""A normal cloud is tighter than all of them one time in forty."""
MIN_CLUSTER_SIZE = 3
"""Fewer rows that lie apart are odd rows rather than a cluster."""
MIN_HEIGHT_RATIO = 1.3
"""Of the join above a cut over the one below. Deep in a tree, chance gaps make smaller leaps."""
VALLEY_DEPTH = 0.7
"""The most rows halfway between two clusters, for each row around the smaller one's centre."""
VALLEY_DEVIATIONS = 2.5
"""How far the count halfway must fall short, in standard errors, unless it is nought."""


def suggested_clusters(analysis: Analysis, tree: Tree) -> int | None:
    """The number of distinct clusters, up to ten; 1 for a single cloud.

    Parameters
    ----------
    analysis : Analysis
    tree : Tree
        Its `ward_tree`.

    Returns
    -------
    int or None
        None where this cannot be judged: with under six rows, or with categories, since rows with
        the same levels lie together even if the columns are unrelated. Nor can it be judged
        with weights, whose design may thin out the rows, or where rows follow on in time.
    """
    points = analysis.axes.principal_scores(analysis.kept)
    if analysis.fit.preparation.categories or len(points) < 2 * MIN_CLUSTER_SIZE:
        return None
    if analysis.model.effective_rows or analysis.lag_correlation:
        return None
    counts = np.arange(2, min(MAX_SUGGESTED, tree.max_clusters, len(points) // 2) + 1)
    heights = tree.merges[::-1, 2]
    parted = heights[counts - 2] >= MIN_HEIGHT_RATIO * heights[counts - 1]
    parted[parted] = [_has_valley(points, tree, count) for count in counts[parted]]
    if not parted.any():
        return 1
    gaps, tighter = _gap_statistics(points, counts)
    passing = parted & tighter
    return int(counts[passing][gaps[passing].argmax()]) if passing.any() else 1


def _has_valley(points: Floats, tree: Tree, count: int) -> bool:
    """Whether the rows thin out midway between the two clusters that this cut separates."""
    branches = tree.branches(count)
    first, second = (points[branches == node] for node in tree.merges[1 - count, :2])
    start = first.mean(axis=0)
    line = second.mean(axis=0) - start
    along = (np.concatenate([first @ line, second @ line]) - start @ line) / (line @ line)
    near, midway, far = np.histogram(along, [-0.25, 0.25, 0.75, 1.25])[0]
    peak = min(near, far)
    if midway == 0:
        return bool(peak >= MIN_CLUSTER_SIZE)
    ends = 2 * near * far / max(near + far, 1)
    shortfall = (ends - midway) / np.sqrt(ends / 2 + midway)
    return bool(midway <= VALLEY_DEPTH * peak and shortfall >= VALLEY_DEVIATIONS)


def _gap_statistics(points: Floats, counts: Codes) -> tuple[Floats, Mask]:
    """Tibshirani's gap for each count, and whether it is beyond every cloud's at any count."""
    random = np.random.default_rng(0)
    spread = points.std(axis=0)
    points = points[random.permutation(len(points))[:ROWS_COMPARED]]
    clouds = (
        _reference_cloud(spread, random.normal(size=points.shape)) for _ in range(REFERENCE_DRAWS)
    )
    log_within = np.array([_log_within_share(cloud, counts) for cloud in (points, *clouds)])
    gaps = log_within[1:].mean(axis=0) - log_within
    scores = gaps / log_within.std(axis=0).clip(min=1e-12)
    return gaps[0], scores[0] > scores[1:].max()


def _reference_cloud(spread: Floats, noise: Floats) -> Floats:
    """Return the noise made like scores: centred, uncorrelated, and with these spreads."""
    if noise.shape[1] < len(noise):
        noise = np.linalg.qr(noise - noise.mean(axis=0)).Q
    return np.asarray(noise * spread)


def _log_within_share(points: Floats, counts: Codes) -> Floats:
    """The logarithm of the share of the variance that stays within so many clusters."""
    within = np.cumsum(ward_linkage(points).merges[:, 2] ** 2)
    return np.asarray(np.log((within[-counts] / within[-1]).clip(min=1e-12)))
