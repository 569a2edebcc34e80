"""Columns as arrows, for the biplot and the correlation circle."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_lens.present.charts.labels import Labeller, arrow
from pca_lens.present.charts.loadings import leading_columns, strongest, strongest_note
from pca_lens.present.charts.style import VERMILION, ChartStyle

MAX_SUPPLEMENTARY = 6


@dataclass(frozen=True, eq=False)
class Arrows:
    """Analysed columns first, and supplementary ones after them."""

    names: list[str]
    tips: Floats
    analysed: int

    @classmethod
    def of(
        cls, axes: Axes, beside: pd.DataFrame, plane: tuple[int, ...], most: int, style: ChartStyle
    ) -> "Arrows":
        """Return the correlations with the plane of the columns asked for, or of the strongest.

        `beside` has those of the supplementary columns with the leading axes.
        """
        wanted, beside = style.labelled_columns, beside.iloc[:, list(plane)]
        if wanted is None:
            columns = leading_columns(axes.loadings[:, plane], most)
            beside = beside.iloc[strongest(np.hypot(*beside.to_numpy().T), MAX_SUPPLEMENTARY)]
        else:
            columns = np.flatnonzero(np.isin(axes.columns, wanted))
            beside = beside[beside.index.isin(wanted)]
        names = [*(axes.columns[column] for column in columns), *beside.index]
        tips = np.vstack([axes.correlations[columns][:, plane], beside.to_numpy()])
        return cls(names, tips, len(columns))

    def enlarged(self, factor: Floats | float) -> "Arrows":
        return replace(self, tips=self.tips * factor)

    def annotations(
        self, labeller: Labeller, colour: str, reach: int, shortest_named: float = 0.0
    ) -> list[dict[str, Any]]:
        named = np.flatnonzero(np.linalg.norm(self.tips, axis=1) >= shortest_named)
        names = [self.names[index] for index in named]
        shafts = [arrow(tip, colour) for tip in self.tips[: self.analysed]]
        labeller.keep_clear(self.tips)
        return [*shafts, *labeller.place_all(self.tips[named], names, reach)]

    def traces(self, style: ChartStyle) -> list[dict[str, Any]]:
        """Return the supplementary arrows, which are dotted, as an annotation cannot be."""
        _ = style.translator.plotly
        return [
            {
                "x": [0, tip[0]],
                "y": [0, tip[1]],
                "mode": "lines+markers",
                "line": {"color": VERMILION, "width": 1.5, "dash": "dot"},
                "marker": {"symbol": "arrow", "size": [0, 10], "angleref": "previous"},
                "name": _.name(name),
                "showlegend": False,
                "hoverinfo": "skip",
            }
            for name, tip in list(zip(self.names, self.tips, strict=True))[self.analysed :]
        ]

    def notes(self, axes: Axes, style: ChartStyle) -> list[str]:
        _, total = style.translator, len(axes.columns)
        notes = []
        if self.analysed < total and style.labelled_columns is None:
            notes.append(strongest_note(self.analysed, total, style))
        if self.analysed < len(self.names):
            notes.append(_("Dotted arrows are columns that did not shape the axes."))
        return notes
