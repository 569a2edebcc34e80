"""Shuffles and resamples that keep what rows close in time have in common."""

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.preparation.block import Block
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


def unrelated_series(timeline: Timeline, rows: Block, random: np.random.Generator) -> Floats:
    """Return the columns made unrelated to each other, each with its own kind of course in time."""
    order, numeric, values = timeline.order, len(rows.numeric_columns), rows.values.copy("F")
    is_single = len(order) > 0 and len(timeline.series) == 1
    if is_single:
        values[order, :numeric] = _with_random_signs(rows.numbers[order], random)
    for column in range(numeric if is_single else 0, len(rows.columns)):
        values[order, column] = rows.values[_shifted_order(timeline, random), column]
    return values


def _with_random_signs(series: Floats, random: np.random.Generator) -> Floats:
    """Flip the cosine waves at random. In noise and in a random walk, their signs are so."""
    from scipy.fft import dct, idct

    gaps = np.isnan(series)
    bridged = pd.DataFrame(series).ffill().bfill().to_numpy() if gaps.any() else series
    waves = dct(bridged, axis=0)
    waves[1:] *= random.choice([-1.0, 1.0], waves[1:].shape)
    return np.where(gaps, np.nan, idct(waves, axis=0))


def _shifted_order(timeline: Timeline, random: np.random.Generator) -> Positions:
    """Return the units in another order, all moved on in time alike, turning back at the end."""
    sizes = np.bincount(timeline.units[timeline.order])
    units = random.permutation(len(sizes))
    starts, sizes = (np.cumsum(sizes) - sizes)[units], sizes[units]
    steps = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    period = 2 * np.repeat(sizes, sizes)
    steps = (steps + (random.random() * period).astype(np.intp)) % period
    places: Positions = np.repeat(starts, sizes) + np.minimum(steps, period - 1 - steps)
    return timeline.order[places]
