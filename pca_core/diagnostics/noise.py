"""How many components rise above noise."""

from pca_core.analysis import Analysis


def components_above_noise(analysis: Analysis) -> int:
    """How many leading components of the `analysis` it takes to hold all that rise above noise.

    Without standardizing, one of them may be only a large column's own spread:
    `analysis.above_noise()` lists those that rise.
    """
    return max(analysis.above_noise(), default=-1) + 1
