"""Whether columns lie along one axis, as the wavelengths of a spectrum do."""

import re
from collections.abc import Sequence

import numpy as np

from pca_core.arrays import Floats

FEWEST_POINTS = 8
FEWEST_SPECTRAL_POINTS = 20
_NUMBERED = re.compile(r"(\D*?)(\d+(?:[.,]\d+)?)(.*)", re.DOTALL)
_AXIS_PREFIXES = ("", "x", "λ", "nm", "wl", "w", "wn", "ppm", "mz", "m/z")


def along_one_axis(names: Sequence[str]) -> dict[str, float]:
    """The most columns that are named by one pattern, with numbers that run one way."""
    families: dict[tuple[str, str], dict[str, float]] = {}
    for name in names:
        if found := _NUMBERED.fullmatch(name):
            families.setdefault((found[1], found[3]), {})[name] = float(found[2].replace(",", "."))
    largest = max(families.values(), key=len, default={})
    steps = np.diff(list(largest.values()))
    return largest if (steps > 0).all() or (steps < 0).all() else {}


def axis_positions(names: Sequence[str]) -> Floats | None:
    """The wavelengths or years that name all these columns. gene1, gene2 and so on only count."""
    found = _NUMBERED.fullmatch(names[0]) if len(names) >= FEWEST_POINTS else None
    if not found or found[1].strip(" ._").lower() not in _AXIS_PREFIXES:
        return None
    positions = along_one_axis(names)
    return np.array(list(positions.values())) if len(positions) == len(names) else None


def spectrum_among(names: Sequence[str]) -> tuple[str, ...]:
    """The columns that make a spectrum, if most do. Years run along an axis too, but are none."""
    spectrum = tuple(along_one_axis(names))
    positions = axis_positions(spectrum) if 2 * len(spectrum) > len(names) else None
    if positions is None or len(positions) < FEWEST_SPECTRAL_POINTS:
        return ()
    years = positions.min() >= 1750 and positions.max() <= 2110 and (positions % 1 == 0).all()
    return () if years else spectrum
