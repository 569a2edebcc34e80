"""Labels beside points, placed so that they neither collide nor leave the plot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_lens.present.charts.style import GREY, Look, shortened

LABEL_SIZE = 11
CHARACTER_WIDTH = 5.9
LINE_HEIGHT = 15
LABEL_LENGTH = 24

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Plot:
    """Axis ranges, and the least size in pixels at which labels must stay apart."""

    x_range: tuple[float, float]
    y_range: tuple[float, float]
    width: float = 440
    height: float = 380

    def pixel(self, point: NDArray[np.float64]) -> tuple[float, float]:
        (left, right), (bottom, top) = self.x_range, self.y_range
        return (
            (point[0] - left) / (right - left) * self.width,
            (point[1] - bottom) / (top - bottom) * self.height,
        )


class Labeller:
    """Places labels first come, first served."""

    def __init__(self, plot: Plot, look: Look) -> None:
        self._plot, self._look = plot, look
        self._taken: list[Box] = []

    def place(
        self, points: NDArray[np.float64], names: Sequence[str], *, reach: int, bold: bool = False
    ) -> list[dict[str, Any]]:
        """Annotations for the labels that find room within `reach` line heights of their point."""
        annotations = []
        for point, name in zip(points, names, strict=True):
            text = shortened(self._look.voice.plain.name(name), LABEL_LENGTH)
            width = len(text) * CHARACTER_WIDTH * (1.08 if bold else 1) + 4
            x, y = self._plot.pixel(point)
            outward = np.arctan2(point[1] / np.ptp(self._plot.y_range),
                                 point[0] / np.ptp(self._plot.x_range))  # fmt: skip
            for ring, dx, dy in _offsets(outward, width, reach):
                box = (x + dx - width / 2, y + dy - LINE_HEIGHT / 2, width, LINE_HEIGHT)
                if self._is_free(box):
                    self._taken.append(box)
                    annotations.append(self._annotation(point, text, (dx, dy), ring > 0, bold))
                    break
        return annotations

    def _is_free(self, box: Box) -> bool:
        x, y, width, height = box
        inside = 0 <= x <= self._plot.width - width and 0 <= y <= self._plot.height - height
        return inside and not any(
            x < left + wide and left < x + width and y < bottom + high and bottom < y + height
            for left, bottom, wide, high in self._taken
        )

    def _annotation(
        self,
        point: NDArray[np.float64],
        text: str,
        offset: tuple[float, float],
        has_leader: bool,
        bold: bool,
    ) -> dict[str, Any]:
        label = {
            "x": point[0],
            "y": point[1],
            "text": self._look.voice.plotly.escape(text),
            "font": {"size": LABEL_SIZE, "color": self._look.ink, "weight": 600 if bold else 400},
            "xanchor": "center",
            "yanchor": "middle",
            "borderpad": 0,
            "showarrow": has_leader,
        }
        if bold:
            label["bgcolor"] = self._look.veil
        dx, dy = offset
        if has_leader:
            return label | {"ax": dx, "ay": -dy, "arrowwidth": 0.6, "arrowcolor": GREY}
        return label | {"xshift": dx, "yshift": dy}


def _offsets(outward: float, width: float, reach: int) -> Iterator[tuple[int, float, float]]:
    """Label centres around a point: nearest first, and away from the origin first."""
    for ring in range(reach):
        gap = 4 + ring * LINE_HEIGHT * 0.8
        for turn in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6):
            angle = outward + turn * np.pi / 6
            # Onto the square's edge, so that a diagonal label clears its point too.
            along, up = np.array([np.cos(angle), np.sin(angle)]) / max(
                abs(np.cos(angle)), abs(np.sin(angle))
            )
            yield ring, float(along * (width / 2 + gap)), float(up * (LINE_HEIGHT / 2 + gap))


def arrow(tip: NDArray[np.float64], colour: str) -> dict[str, Any]:
    """An annotation that is an arrow from the origin."""
    return {
        "x": tip[0],
        "y": tip[1],
        "ax": 0,
        "ay": 0,
        "axref": "x",
        "ayref": "y",
        "text": "",
        "showarrow": True,
        "arrowhead": 2,
        "arrowwidth": 1.4,
        "arrowcolor": colour,
    }
