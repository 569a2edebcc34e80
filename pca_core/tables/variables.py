"""What kind of thing each column is, held as arrays."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask, Texts, is_among, name_mask
from pca_core.tables.options import Role

MIN_AXIS_POINTS = 8
MIN_SPECTRUM_POINTS = 20
YEARS = (1750, 2110)

_NUMBERED = re.compile(r"(\D*?)(\d+(?:[.,]\d+)?)(.*)", re.DOTALL)
_AXIS_NAME = r"(?i)^[ ._]*(x|λ|nm|wl|w|wn|ppm|mz|m/z)?[ ._]*\d"
"""gene1, gene2 and so on are numbered too, but lie on no axis."""
_OTHER_UNIT = r"(?i)\d[ _(]*(?![nµμ]m|cm.{1,2}[1¹]|ppm|.?ev|.?hz|k?da\b|m/?z|min|deg|θ)[^\W\d_]"
FIRST_STEPS = 3


@dataclass(frozen=True, eq=False)
class Variables:
    """The columns of a table (`Schema.variables`) or of an analysis (`Axes.variables`).

    Every array has one entry for each column. In an analysis, a column of categories has become
    one indicator for each of its levels, and these come last.
    """

    names: Texts
    kinds: Texts
    """The column's role, or "level" for an indicator."""
    units: Texts
    """As the file gives them, before any step; "" if it gives none."""
    rules: Texts
    """The rule that decided the role; "" for plain numbers and plain text."""
    sources: Texts
    """The table's column that each comes from: its own name, unless it is an indicator."""
    levels: Texts
    """The level that an indicator marks; "" for other columns."""

    @classmethod
    def of(cls, names: Sequence[str] | Texts, **given: Sequence[str] | Texts) -> Variables:
        """Return measurements with these `names`, apart from the fields that are `given`."""
        values = {"names": names, "sources": names, "kinds": "measurement"} | given
        arrays = np.empty((len(fields(cls)), len(names)), object)
        for array, field in zip(arrays, fields(cls), strict=True):
            array[:] = values.get(field.name, "")
        return cls(*arrays)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, which: Mask | NDArray[np.intp]) -> Variables:
        return Variables(*(array[which] for array in self._arrays))

    def __add__(self, more: Variables) -> Variables:
        return Variables(*map(np.concatenate, zip(self._arrays, more._arrays, strict=True)))

    def select(self, names: Sequence[str]) -> Variables:
        """Return the columns with these `names`, in that order."""
        # Hashing the chosen names is quicker than hashing all, and their order is mostly ours.
        chosen = self[self.is_named(names)]
        if chosen.names.tolist() == list(names):
            return chosen
        return self[pd.Index(self.names, dtype=object).get_indexer(list(names))]

    def is_kind(self, *kinds: Role | Literal["level"]) -> Mask:
        """Mark the columns of any of these `kinds`."""
        return is_among(self.kinds, kinds)

    def is_named(self, names: Collection[str | None]) -> Mask:
        """Mark the columns that have one of these `names`."""
        return name_mask(self.names.tolist(), names)

    def names_where(self, mask: Mask) -> tuple[str, ...]:
        return tuple(self.names[mask].tolist())

    @cached_property
    def is_level(self) -> Mask:
        return self.is_kind("level")

    @property
    def is_binary_level(self) -> Mask:
        """Mark the indicators of categories with two levels, each of which mirrors the other."""
        sources = pd.Series(self.sources)
        return np.asarray(sources.map(sources.value_counts()) == 2)

    def sum_by_source(self, values: Floats | pd.DataFrame) -> pd.DataFrame:
        """Add up the rows of `values` that belong to the levels of one column."""
        return pd.DataFrame(values).groupby(self.sources, sort=False).sum()

    @cached_property
    def positions(self) -> Floats:
        """Return each column's wavelength, year or other place on an axis; NaN if it has none.

        An axis holds every column, or is a spectrum that holds most of them.
        """
        positions = np.full(len(self), np.nan)
        may_be_on_axis = pc.match_substring_regex(pa.array(self.names, pa.string()), _AXIS_NAME)
        if len(self) >= MIN_AXIS_POINTS and 2 * may_be_on_axis.true_count > len(self):
            series = numbered_series(self.names)
            found = np.array(list(series.values()))
            if len(found) == len(self) or (2 * len(found) > len(self) and _is_spectrum(found)):
                positions[self.is_named(series)] = found
        return positions

    @property
    def on_axis(self) -> Mask:
        return ~np.isnan(self.positions)

    @property
    def has_spectrum(self) -> bool:
        """Whether the columns `on_axis` are a spectrum: many, and no years or durations."""
        positions = self.positions[self.on_axis]
        if not _is_spectrum(positions):
            return False
        # Maturities, ages and depths count from about zero, in a unit that no spectrum has.
        is_from_zero = positions.min() <= FIRST_STEPS * np.median(np.abs(np.diff(positions)))
        return not (is_from_zero and re.search(_OTHER_UNIT, self.names[self.on_axis.argmax()]))

    @property
    def _arrays(self) -> list[Texts]:
        return [getattr(self, field.name) for field in fields(self)]


def numbered_series(names: Collection[str]) -> dict[str, float]:
    """Return the most names that differ only in a number, if those numbers run one way."""
    families: dict[tuple[str, str], dict[str, float]] = {}
    for name in names:
        if found := _NUMBERED.fullmatch(name):
            families.setdefault((found[1], found[3]), {})[name] = float(found[2].replace(",", "."))
    largest = max(families.values(), key=len, default={})
    steps = np.diff(list(largest.values()))
    return largest if (steps > 0).all() or (steps < 0).all() else {}


def _is_spectrum(positions: Floats) -> bool:
    years = (positions >= YEARS[0]) & (positions <= YEARS[1]) & (positions % 1 == 0)
    return len(positions) >= MIN_SPECTRUM_POINTS and not years.all()
