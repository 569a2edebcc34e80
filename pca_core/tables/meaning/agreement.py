"""How well written numbers agree with calculated ones."""

import numpy as np

from pca_core.arrays import Floats, Mask

ROUNDING = 2e-3
"""What rounding the parts of a published total can add up to."""
EXACT = 1e-9
MOST_DECIMALS = 9
MOST_DIGITS = 3.0
"""That one cell can count for, since a repeated value agrees with itself in every digit."""


def close(values: Floats, calculated: Floats, tolerance: float) -> Mask:
    return np.asarray((np.abs(values - calculated) <= tolerance * np.abs(values)) & (values != 0))


def last_place(values: Floats) -> Floats:
    """What one unit in each value's last digit is worth: 0.01 for 8.25."""
    step = np.full(values.shape, np.nan)
    for decimals in range(MOST_DECIMALS, -1, -1) if values.size else ():
        step[values.round(decimals) == values] = 10.0**-decimals
    return np.asarray(np.fmax(step, EXACT * np.abs(values)))


def as_written(values: Floats, calculated: Floats) -> Mask:
    """Equal in every digit that is written."""
    return np.asarray(np.abs(values - calculated) <= 0.51 * last_place(values))


def digits(values: Floats, calculated: Floats, room: Floats, most: float = MOST_DIGITS) -> Floats:
    """For each value, minus the logarithm of the chance of coming so close within `room`."""
    width = np.fmax(last_place(values), 2 * np.abs(values - calculated))
    return np.asarray(np.nan_to_num(np.log10(np.clip(room / width, 1, 10**most))))
