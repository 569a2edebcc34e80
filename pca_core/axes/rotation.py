"""Turning the kept components until each column belongs mostly to one of them.

Both methods take loadings as SPSS means them, eigenvector × √λ, and give the matrix that these are
multiplied by.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats

SETTLED_ANGLE = 1e-10
MOST_SWEEPS = 1_000
"""Only a criterion that is flat takes so many, and then any of the angles serves."""
PROMAX_POWER = 4


def varimax(loadings: Floats) -> Floats:
    """Kaiser-normalized, by plane rotations of two axes at a time, run to convergence."""
    rows = _unit_rows(loadings)
    axes, turn = rows[rows.any(axis=1)].T.copy(), np.eye(loadings.shape[1])
    for _ in range(MOST_SWEEPS):
        largest = 0.0
        for first, second in _rounds(len(axes)):
            # As complex numbers, the best angle is a quarter of the argument of this sum.
            squares = (axes[first] + 1j * axes[second]) ** 2
            criterion = (squares**2).sum(axis=1) - squares.sum(axis=1) ** 2 / axes.shape[1]
            angles = np.where(np.abs(criterion) > 1e-12, np.angle(criterion) / 4, 0.0)[:, None]
            for matrix in (axes, turn):
                turned = (matrix[first] + 1j * matrix[second]) * np.exp(-1j * angles)
                matrix[first], matrix[second] = turned.real, turned.imag
            largest = max(largest, float(np.abs(angles).max()))
        if largest < SETTLED_ANGLE:
            break
    return turn.T


def promax(loadings: Floats) -> Floats:
    """As SPSS and PSPP define it: the target is made from rows of unit length."""
    orthogonal = varimax(loadings)
    rotated = loadings @ orthogonal
    target = np.sign(rotated) * np.abs(_unit_rows(rotated)) ** PROMAX_POWER
    oblique = np.linalg.solve(rotated.T @ rotated, rotated.T @ target)
    oblique *= np.linalg.norm(np.linalg.inv(oblique), axis=1)
    return np.asarray(orthogonal @ oblique)


def _unit_rows(loadings: Floats) -> Floats:
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    return np.asarray(loadings / np.where(lengths > 0, lengths, 1.0))


def _rounds(count: int) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Every pair once, as in a tournament, so that the pairs of a round can turn together."""
    seats = np.arange(count + count % 2)
    for _ in range(len(seats) - 1):
        first, second = seats[: len(seats) // 2], seats[len(seats) // 2 :][::-1]
        playing = (first < count) & (second < count)
        yield first[playing], second[playing]
        seats[1:] = np.roll(seats[1:], 1)
