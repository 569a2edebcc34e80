"""What is shown: how many components are kept, their rotation, their signs and their names."""

from pca_core.axes.axes import Axes, resolve_axes
from pca_core.axes.keeping import Cut, count_above, cut
from pca_core.axes.noise import above_noise, columns_weigh_alike, shuffled_levels

__all__ = [
    "Axes",
    "Cut",
    "above_noise",
    "columns_weigh_alike",
    "count_above",
    "cut",
    "resolve_axes",
    "shuffled_levels",
]
