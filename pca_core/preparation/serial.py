"""Shuffles and resamples that keep what rows close in time have in common."""

import numpy as np

from pca_core.arrays import Floats
from pca_core.preparation.timeline import Positions, Timeline

MIN_UNITS = 8
"""With so many, a panel is resampled by whole units."""
MIN_CORRELATION = 0.1
DEVIATIONS = 2.5


def lag_correlation(timeline: Timeline, points: Floats) -> float:
    """Return the strongest correlation of a coordinate with its value one row earlier.

    It is 0 if that is slight or within chance.
    """
    later = np.flatnonzero(timeline.previous >= 0)
    if not len(later):
        return 0.0
    centred = points - points.mean(axis=0)
    products = (centred[later] * centred[timeline.previous[later]]).mean(axis=0)
    strongest = float(np.abs(products / centred.var(axis=0)).max())
    return strongest if strongest > max(MIN_CORRELATION, DEVIATIONS / len(later) ** 0.5) else 0.0


def resampling_blocks(timeline: Timeline) -> Positions:
    """Number the rows that are drawn together: whole units, or else runs of √n rows."""
    if len(timeline.series) >= MIN_UNITS:
        return np.unique(timeline.units, return_inverse=True)[1]
    places = np.argsort(np.lexsort((timeline.times, timeline.units)))
    return places * int(len(places) ** 0.5) // len(places)


def unrelated_series(timeline: Timeline, values: Floats, random: np.random.Generator) -> Floats:
    """Return the columns made unrelated to each other, each with its own course in time.

    A panel's columns get their units in another order, all moved on in time by one step that wraps
    around. A single series is mirrored first, so that one which wanders does not jump.
    """
    order, result = timeline.order, values.copy("F")
    sizes = np.array([len(rows) for rows in timeline.series])
    starts = np.cumsum(sizes) - sizes
    for column in range(values.shape[1]):
        units = random.permutation(len(sizes))
        size, start = np.repeat(sizes[units], sizes[units]), np.cumsum(sizes[units]) - sizes[units]
        steps = np.arange(len(order)) - np.repeat(start, sizes[units])
        steps = (steps + (2 * random.random() * size).astype(np.intp)) % (2 * size)
        places = np.repeat(starts[units], sizes[units]) + np.minimum(steps, 2 * size - 1 - steps)
        result[order, column] = values[order[places], column]
    return result
