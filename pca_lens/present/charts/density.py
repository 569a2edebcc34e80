"""Too many rows for a marker each: where they lie thick, and which lie apart."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_lens.present.charts.style import translucent

CELLS = 48
ROWS_OFF_EACH_EDGE = 50
"""The grid ends short of the outermost rows, or one far row would squeeze the rest into a cell."""
LONELIEST_ROWS = 1000
SHADES = 7


@dataclass(frozen=True, eq=False)
class Density:
    centres: Floats
    """Of the cells, across and up."""
    counts: NDArray[np.intp]
    """Cells across × cells up."""
    loneliest: NDArray[np.intp]
    """The rows off the grid, and those in its emptiest cells."""

    @classmethod
    def of(cls, points: Floats) -> "Density":
        ends = [ROWS_OFF_EACH_EDGE, len(points) - 1 - ROWS_OFF_EACH_EDGE]
        low, high = np.partition(points, ends, axis=0)[ends]
        step = np.where(high > low, high - low, 1) / (CELLS - 3)
        # A ring of empty cells closes the contours.
        corner = low - 1.5 * step
        inside = ((points >= low) & (points <= high)).all(axis=1)
        across, up = ((points[inside] - corner) / step).astype(np.intp).T
        cells = across * CELLS + up
        counts = np.bincount(cells, minlength=CELLS**2)
        company = np.zeros(len(points), np.intp)
        company[inside] = counts[cells]
        loneliest = np.argpartition(company, LONELIEST_ROWS)[:LONELIEST_ROWS]
        centres = corner + (np.arange(CELLS)[:, None] + 0.5) * step
        return cls(centres, counts.reshape(CELLS, CELLS), loneliest)

    def trace(self, colour: str) -> go.Contour:
        """On a logarithmic scale, so that thin parts show beside the core."""
        heights = np.log1p(self.counts.T)
        first = np.log1p(0.5)
        return go.Contour(
            x=self.centres[:, 0],
            y=self.centres[:, 1],
            z=heights.astype(np.float32),
            contours={"start": first, "end": heights.max(), "size": heights.max() / SHADES},
            colorscale=[(0, translucent(colour, 0)), (1, translucent(colour, 0.55))],
            line={"width": 0},
            showscale=False,
            showlegend=False,
            hoverinfo="skip",
        )
