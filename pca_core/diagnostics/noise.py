"""How many components rise above noise."""

from pca_core.analysis import Analysis
from pca_core.axes import count_above


def components_above_noise(analysis: Analysis) -> int:
    """How many leading components of the `analysis` beat those of its shuffled columns."""
    return count_above(analysis.model.eigenvalues, analysis.noise_levels())
