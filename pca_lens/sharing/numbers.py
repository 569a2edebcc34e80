"""A table's numbers as bytes that compress well and come back exactly."""

from collections.abc import Iterator, Sequence

import numpy as np

from pca_core.arrays import Floats, Mask

MAX_DECIMALS = 12
ROWS_TRIED = 200
FLOAT = np.dtype("<f8")


def as_whole_numbers(columns: Floats) -> tuple[Floats, list[int]]:
    """Multiply each column (a row of `columns`) by the power of ten that makes it whole, if any.

    The bits of 5.1 look random, and most of those of 51.0 are zero.
    """
    decimals = np.zeros(len(columns), np.intp)
    with np.errstate(over="ignore"):
        for trial in range(MAX_DECIMALS, -1, -1):
            head = columns[:, :ROWS_TRIED]
            decimals[_round_trips(np.rint(head * 10.0**trial), 10.0**trial, head)] = trial
        powers: Floats = np.power(10.0, decimals[:, None])
        whole: Floats = np.rint(columns * powers)
    inexact = ~_round_trips(whole, powers, columns)
    whole[inexact], decimals[inexact] = columns[inexact], 0
    return whole, decimals.tolist()


def byte_planes(numbers: Floats) -> Iterator[bytes]:
    """Split numbers into their first bytes, their second, and so on, which compress better."""
    octets = np.ascontiguousarray(numbers, FLOAT).reshape(-1, 1).view(np.uint8)
    return (plane.tobytes() for plane in octets.T)


def restored(planes: Iterator[bytes], decimals: Sequence[int], rows: int) -> Floats:
    """Undo `byte_planes` and `as_whole_numbers`. Raise ValueError for planes of another size."""
    octets = np.empty((len(decimals) * rows, FLOAT.itemsize), np.uint8)
    for place in range(FLOAT.itemsize):
        octets[:, place] = np.frombuffer(next(planes), np.uint8).reshape(len(octets))
    columns = octets.view(FLOAT).reshape(len(decimals), rows)
    columns /= 10.0 ** np.array(decimals)[:, None]
    return columns


def _round_trips(whole: Floats, powers: Floats | float, columns: Floats) -> Mask:
    return np.asarray(((whole / powers == columns) | np.isnan(columns)).all(axis=1))
