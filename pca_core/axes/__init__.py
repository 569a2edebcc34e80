"""What is shown: how many components are kept, their rotation, their signs and their names."""

from pca_core.axes.axes import MAX_ROTATED, Axes, resolve_axes
from pca_core.axes.noise import above_noise, has_equal_weights, noise_thresholds
from pca_core.axes.retention import Retention, choose_retention, count_above

__all__ = [
    "MAX_ROTATED",
    "Axes",
    "Retention",
    "above_noise",
    "choose_retention",
    "count_above",
    "has_equal_weights",
    "noise_thresholds",
    "resolve_axes",
]
