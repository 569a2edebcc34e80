"""Savitzky–Golay smoothing and derivatives along a spectrum."""

from typing import ClassVar

import numpy as np

from pca_core.notices import N_, InputError, Notice, Phrase, Remedy, Value
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts
from pca_core.preparation.rows import RowSource
from pca_core.preparation.steps.step import Step
from pca_core.tables import numbered_series

NO_SMOOTHING = Remedy(N_("Do not smooth"), {"smooth": None})
JUMP_RATIO = 4
"""Times the steps on either side. Rounded or unevenly spaced wavelengths vary less."""


class Smooth(Step, frozen=True, eq=False, tag="smooth"):
    width: int
    order: int
    derivative: int
    set_aside: tuple[str, ...] = ()
    """The columns that are left out already, which a remedy must keep so."""

    mixes_columns: ClassVar[bool] = True

    def fit(self, rows: RowSource) -> Step:
        columns = rows.counts.numeric_columns
        spectrum = numbered_series(columns)
        if 2 * len(spectrum) <= len(columns):
            text = N_(
                "Smoothing needs a spectrum: columns whose names are wavelengths or other numbers "
                "in order. These are not."
            )
            raise InputError(Notice("not_a_spectrum", text, remedy=NO_SMOOTHING))
        if others := tuple(name for name in columns if name not in spectrum):
            text = N_("Smoothing would blend the spectrum with what is no part of it: {columns}.")
            remedy = Remedy(N_("Set them aside"), {"left_out_columns": (*self.set_aside, *others)})
            raise InputError(Notice("beside_spectrum", text, {"columns": others}, remedy))
        if self.width > len(columns):
            text = N_("A window of {width} points is wider than the spectrum, which has {count}.")
            values: dict[str, Value] = {"width": self.width, "count": len(columns)}
            raise InputError(Notice("window_too_wide", text, values, NO_SMOOTHING))
        return Smooth(self.width, self.order, self.derivative)

    def refit(self, rows: RowSource) -> Step:
        return self

    def apply(self, block: Block) -> Block:
        """Filter each row. A gap is interpolated for its neighbours' sake, and stays a gap."""
        from scipy.signal import savgol_filter

        if not len(block):
            return block
        values, missing = block.numbers, np.isnan(block.numbers)
        if missing.any():
            values, places = np.nan_to_num(values), np.arange(values.shape[1])
            for row in np.flatnonzero(missing.any(axis=1) & ~missing.all(axis=1)):
                known = ~missing[row]
                values[row] = np.interp(places, places[known], values[row, known])
        smoothed = savgol_filter(values, self.width, self.order, self.derivative, axis=1)
        smoothed[missing] = np.nan
        return block.with_numbers(smoothed)

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        positions = numbered_series(before.numeric_columns)
        names, steps = list(positions), np.abs(np.diff(list(positions.values())))
        jumps = np.flatnonzero(steps[1:-1] > JUMP_RATIO * np.maximum(steps[:-2], steps[2:])) + 1
        text = N_(
            "The spectrum has a stretch missing, and smoothing treats its two sides as neighbours: "
            "{stretches}. Do not trust the loadings near it."
        )
        stretches = tuple(f"{names[index]} … {names[index + 1]}" for index in jumps.tolist())
        notice = Notice("spectrum_jumps", text, {"stretches": stretches}, NO_SMOOTHING, "doubt")
        return (notice,) if stretches else ()

    def describe(self) -> Phrase:
        text = N_(
            "Spectra were smoothed by a Savitzky–Golay filter ({width} points, order {order})."
        )
        if self.derivative:
            text = N_(
                "Spectra were replaced by their Savitzky–Golay derivative of order {derivative} "
                "({width} points, polynomial of order {order})."
            )
        return Phrase(
            text, {"width": self.width, "order": self.order, "derivative": self.derivative}
        )

    def title(self) -> Phrase:
        text = N_("derivative {derivative}") if self.derivative else N_("smoothed")
        return Phrase(text, {"derivative": self.derivative})
