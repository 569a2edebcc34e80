"""The parts of a scene that describe the rows: their markers, colours and names."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_lens.choices import View
from pca_lens.present.charts.markers import (
    OTHER_SHAPE,
    LegendEntry,
    Markers,
    colour_markers,
    marker_size,
    shape_markers,
)
from pca_lens.present.charts.plane import left_out_note
from pca_lens.present.charts.points import (
    MAX_GROUPS,
    Groups,
    colouring,
    groups_note,
    row_titles,
)
from pca_lens.present.charts.style import GROUP_SYMBOLS, ChartStyle, colours_along
from pca_lens.present.explorer.markup import html

SYMBOLS = (*GROUP_SYMBOLS, OTHER_SHAPE)
HAS_FILLED_CELLS, LEFT_OUT = 1, 2
GRADIENT_STEPS = 64
MAX_ROWS_WITH_VALUES = 200_000
"""Of more rows, a tooltip omits the number that colours a point, which would swell the scene."""


@dataclass(frozen=True, eq=False)
class RowParts:
    """The points are the analysed rows and then, if they are shown, those that were left out."""

    analysis: Analysis
    view: View
    style: ChartStyle

    @cached_property
    def left_out(self) -> tuple[NDArray[np.intp], Floats]:
        """The positions and the prepared values of the left-out rows that are drawn."""
        return self.analysis.left_out_rows(only_odd=not self.view.show_left_out)

    @cached_property
    def positions(self) -> NDArray[np.intp]:
        return np.concatenate([self.analysis.matrix.rows, self.left_out[0]])

    def rows(self) -> dict[str, Any]:
        _, style, table = self.style.translator.plain, self.style, self.analysis.table
        count, total, analysed = (
            len(self.positions),
            len(table.frame),
            len(self.analysis.matrix.rows),
        )
        axis = style.axis(zeroline=True, automargin=False, nticks=5)
        part: dict[str, Any] = {
            "count": count,
            "total": total,
            "size": marker_size(count),
            "opacity": np.interp(np.log10(count), [3.5, 5, 6], [0.85, 0.3, 0.08]),
            "frame": style.layout(xaxis=axis, yaxis=axis | {"showticklabels": self._has_plane}),
            "symbols": SYMBOLS,
            "unnamed": _("Row") + " {number}",
        }
        if count < total or count > analysed:
            part["positions"] = self.positions.astype(np.uint32)
        entries, states = [], np.zeros(count, np.uint8)
        if self.view.shape is not None and self.view.shape in table.roles:
            shapes = shape_markers(
                table, self.analysis.matrix.rows, self.view.shape, style, GROUP_SYMBOLS
            )
            places = np.array([SYMBOLS.index(entry.symbol) for entry in shapes.entries], np.uint8)
            part["shapes"] = np.pad(places[shapes.codes], (0, count - analysed))
            part["cells"], entries = self._cells(self.view.shape, shapes), list(shapes.entries)
        if (filled := self.analysis.matrix.filled) is not None:
            states[:analysed] = HAS_FILLED_CELLS * filled.any(axis=1)
            entries.append(LegendEntry(_("Has filled-in cells"), style.ink, "circle-open-dot"))
        if count > analysed:
            states[analysed:] = LEFT_OUT
            entries.append(LegendEntry(_("Left out"), style.ink, "circle-open"))
        if states.any():
            part["states"] = states
        notes = left_out_note(count - analysed, total - analysed, _) * self.view.show_left_out
        return part | {"legend": html("parts", "legend", entries, notes)}

    def colour(self, column: str) -> dict[str, Any]:
        _, style = self.style.translator.plain, self.style
        markers = colour_markers(self.analysis, column or None, style, GROUP_SYMBOLS)
        codes, entries, gradient = markers.codes, markers.entries, ""
        if (numbers := markers.numbers) is not None:
            known = numbers[codes == 0] if len(entries) > 1 else numbers
            low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
            steps = np.nan_to_num((numbers - low) / ((high - low) or 1)) * (GRADIENT_STEPS - 1)
            codes = np.where(codes == 0, steps.round(), GRADIENT_STEPS).astype(np.uint8)
            colours = colours_along(style.gradient, np.linspace(0, 1, GRADIENT_STEPS))
            entries = [*(LegendEntry("", colour) for colour in colours), *entries[1:]]
            ends = (markers.date_range.get(end) or _.number(end) for end in (low, high))
            gradient = html("parts", "gradient", style.gradient, *ends)
        legend = html("parts", "legend", entries, groups_note(markers.groups, _), selects=True)
        if extra := len(self.left_out[0]):
            codes = np.pad(codes, (0, extra), constant_values=len(entries))
            entries = [*entries, LegendEntry("", style.ink)]
        return {
            "codes": codes if len(entries) > 1 else None,
            "colours": [entry.colour for entry in entries],
            "shapes": [SYMBOLS.index(entry.symbol) for entry in entries],
            "legend": gradient + legend,
            "cells": self._cells(column, markers) if column else None,
        }

    def names(self) -> list[str] | None:
        """Return the names of all rows, drawn or not; None if they have only numbers."""
        table = self.analysis.table
        label = self.view.label if self.view.label in table.roles else None
        if label is None and table.schema.label is None:
            return None
        titles = row_titles(table, np.arange(len(table.frame)), label, self.style.translator.plain)
        return [title.replace("\n", " ") for title in titles]

    @property
    def _has_plane(self) -> bool:
        return len(self.analysis.model.eigenvalues) > 1

    def _cells(self, column: str, markers: Markers) -> dict[str, Any] | None:
        """Return each point's cell in a column, for its tooltip."""
        _, cells = self.style.translator.plain, markers.cells
        if len(self.left_out[0]):
            cells = colouring(self.analysis.table, self.positions, column)
        if markers.times is not None and len(markers.times) > MAX_ROWS_WITH_VALUES:
            return None
        if not isinstance(cells, Groups):
            if cells is None or len(cells) > MAX_ROWS_WITH_VALUES:
                return None
            with np.errstate(over="ignore"):
                return {"title": _.name(column), "values": cells.astype(np.float32)}
        texts = [*map(_.name, cells.names), "–"]
        codes = (cells.codes % len(texts)).astype(
            np.uint8 if len(texts) <= MAX_GROUPS**2 else np.uint32
        )
        return {"title": _.name(column), "values": codes, "texts": texts}
