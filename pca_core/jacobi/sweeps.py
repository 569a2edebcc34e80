"""The compiled solver's inner loops: every row of one range meets every row of another.

Rows go four against four, because writing a row back to memory costs more than rotating it. Each
function returns True if the pairs it met were already orthogonal. `sizes` holds each row's squared
length, kept up to date, and its length when last measured, which is enough to judge a cosine.
"""

from math import sqrt

import numpy as np

from pca_core.arrays import Floats
from pca_core.jacobi.kernels import kernel
from pca_core.jacobi.simd import (
    Four,
    cycled,
    inlined,
    lanes,
    load,
    multiply_add,
    repeat,
    store,
    totals,
    zeros,
)

GROUP = 8  # rows come in whole groups
TILE = 32  # two tiles stay in the processor's cache
SQUARE, LENGTH = 0, 1
GENTLE_ANGLE = 0.4
GENTLE_COSINE = 0.2


@kernel
def measure(rows: Floats) -> Floats:
    """The `sizes` of these rows."""
    sizes = np.empty((len(rows), 2))
    for first in range(0, len(rows), 4):
        for i, square in enumerate(_dots(rows, _four(first), _four(first))):
            sizes[first + i, SQUARE], sizes[first + i, LENGTH] = square, sqrt(square)
    return sizes


@kernel
def within(rows: Floats, sizes: Floats, start: int, stop: int, high: int) -> bool:
    """Rotate each row in start:stop against every later row before `high`."""
    converged = True
    for tile in range(start, stop, TILE):
        end = min(tile + TILE, stop)
        for first in range(tile, end, GROUP):
            a, b, c, d = _four(first)
            e, f, g, h = _four(first + 4)
            converged &= _rotate_exactly(rows, sizes, (a, c, e, g), (b, d, f, h))
            converged &= _rotate_exactly(rows, sizes, (a, b, e, f), (c, d, g, h))
            converged &= _rotate_exactly(rows, sizes, (a, b, e, f), (d, c, h, g))
            converged &= across(rows, sizes, first, first + 4, first + 4, end)
            converged &= across(rows, sizes, first + 4, first + GROUP, first + GROUP, end)
        converged &= across(rows, sizes, tile, end, end, high)
    return converged


@kernel
def across(rows: Floats, sizes: Floats, start: int, stop: int, low: int, high: int) -> bool:
    """Rotate each row in start:stop against each row in low:high."""
    angles = np.empty((3, 16))
    converged = True
    for tile in range(low, high, TILE):
        for x in range(start, stop, 4):
            for y in range(tile, min(tile + TILE, high), 4):
                converged &= _meet(rows, sizes, x, y, angles)
    return converged


@inlined
def _meet(rows: Floats, sizes: Floats, x: int, y: int, angles: Floats) -> bool:
    """Rotate the 16 pairs of rows x:x+4 and y:y+4, in four rounds of four.

    Gentle rotations barely disturb each other, so their angles are all estimated first and applied
    in one pass. An estimate costs no accuracy: any angle is still a rotation, and the next sweep
    measures what it left.
    """
    tolerance = _tolerance(rows)
    xs, ys = _four(x), _four(y)
    dots, sines, halves = angles[0], angles[1], angles[2]
    _all_dots(rows, xs, y, dots)
    converged, idle, gentle = True, True, True
    for pair in range(16):
        i, j = _pair(x, y, pair)
        size, g = sizes[i, LENGTH] * sizes[j, LENGTH], abs(dots[pair])
        converged &= g <= tolerance * size
        idle &= g <= tolerance / 2 * size
        gap = abs(sizes[j, SQUARE] - sizes[i, SQUARE])
        gentle &= g <= min(GENTLE_COSINE * size, GENTLE_ANGLE * gap)
    if idle:
        return True
    if not gentle:
        for _ in range(4):
            _rotate_exactly(rows, sizes, xs, ys)
            ys = cycled(ys)
        return converged

    for pair in range(16):
        i, j = _pair(x, y, pair)
        half = dots[pair] / (sizes[j, SQUARE] - sizes[i, SQUARE]) / 2 if dots[pair] else 0.0
        sines[pair], halves[pair] = 2 * half / (1 + half * half), -half
    for pair in range(16):
        i, j = _pair(x, y, pair)
        sizes[i, SQUARE] -= sines[pair] * dots[pair]
        sizes[j, SQUARE] += sines[pair] * dots[pair]
    for k in range(0, rows.shape[1], lanes(rows)):
        u, v = load(rows, xs, k), load(rows, ys, k)
        for first in range(0, 16, 4):
            u, v = _shear(u, v, repeat(rows, sines, first), repeat(rows, halves, first))
            v = cycled(v)
        store(rows, xs, k, u)
        store(rows, ys, k, v)
    return converged


@kernel
def _rotate_exactly(rows: Floats, sizes: Floats, xs: Four, ys: Four) -> bool:
    """Make row xs[i] orthogonal to row ys[i], for each of the four."""
    tolerance = _tolerance(rows)
    a = b = g = zeros(rows)
    for k in range(0, rows.shape[1], lanes(rows)):
        u, v = load(rows, xs, k), load(rows, ys, k)
        a, b, g = multiply_add(u, u, a), multiply_add(v, v, b), multiply_add(u, v, g)
    a, b, g = totals(a), totals(b), totals(g)
    s0, h0, c0 = _angle(sizes, xs[0], ys[0], a[0], b[0], g[0], tolerance)
    s1, h1, c1 = _angle(sizes, xs[1], ys[1], a[1], b[1], g[1], tolerance)
    s2, h2, c2 = _angle(sizes, xs[2], ys[2], a[2], b[2], g[2], tolerance)
    s3, h3, c3 = _angle(sizes, xs[3], ys[3], a[3], b[3], g[3], tolerance)
    if s0 or s1 or s2 or s3:
        sines, halves = repeat(rows, (s0, s1, s2, s3), 0), repeat(rows, (h0, h1, h2, h3), 0)
        for k in range(0, rows.shape[1], lanes(rows)):
            u, v = _shear(load(rows, xs, k), load(rows, ys, k), sines, halves)
            store(rows, xs, k, u)
            store(rows, ys, k, v)
    return c0 and c1 and c2 and c3


@inlined
def _angle(
    sizes: Floats, x: int, y: int, a: float, b: float, g: float, tolerance: float
) -> tuple[float, float, bool]:
    """sin θ and −tan(θ/2) for squared lengths a, b and dot product g; and whether g is settled."""
    sizes[x, LENGTH], sizes[y, LENGTH] = sqrt(a), sqrt(b)
    limit = tolerance * sqrt(a) * sqrt(b)
    if abs(g) <= limit / 2:
        return 0.0, 0.0, True
    # Relative to a + b, so that no square overflows.
    h, e = (b - a) / (a + b) / 2, (g if b >= a else -g) / (a + b)
    radius = sqrt(h * h + e * e)
    adjacent = abs(h) + radius
    hypotenuse = sqrt(2 * radius * adjacent)
    shift = e / adjacent * g
    sizes[x, SQUARE], sizes[y, SQUARE] = a - shift, b + shift
    return e / hypotenuse, -e / (hypotenuse + adjacent), abs(g) <= limit


@inlined
def _shear(u: Four, v: Four, sines: Four, halves: Four) -> tuple[Four, Four]:
    """A rotation as three shears: one multiplication fewer than with sine and cosine."""
    u = multiply_add(halves, v, u)
    v = multiply_add(sines, u, v)
    return multiply_add(halves, v, u), v


@inlined
def _tolerance(rows: Floats) -> float:
    """The cosine of a settled pair. Pairs turn from half of it, so that none hovers at the edge."""
    return sqrt(rows.shape[1]) * float(np.finfo(rows.dtype).eps)


@inlined
def _pair(x: int, y: int, pair: int) -> tuple[int, int]:
    return x + pair % 4, y + (pair + pair // 4) % 4


@inlined
def _dots(rows: Floats, xs: Four, ys: Four) -> Four:
    sums = zeros(rows)
    for k in range(0, rows.shape[1], lanes(rows)):
        sums = multiply_add(load(rows, xs, k), load(rows, ys, k), sums)
    return totals(sums)


@inlined
def _all_dots(rows: Floats, xs: Four, y: int, dots: Floats) -> None:
    """Fill `dots` in `_pair`'s order, eight at a time: 16 would not fit AVX2's registers."""
    for j in (0, 2):
        first, second = y + j, y + j + 1
        a = b = zeros(rows)
        for k in range(0, rows.shape[1], lanes(rows)):
            u = load(rows, xs, k)
            a = multiply_add(u, load(rows, (first, first, first, first), k), a)
            b = multiply_add(u, load(rows, (second, second, second, second), k), b)
        for i, dot in enumerate(totals(a)):
            dots[(j - i) % 4 * 4 + i] = dot
        for i, dot in enumerate(totals(b)):
            dots[(j + 1 - i) % 4 * 4 + i] = dot


@inlined
def _four(first: int) -> Four:
    return first, first + 1, first + 2, first + 3
