"""Labels beside points, placed so that they neither collide nor leave the plot."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_lens.present.charts.names import text_width, wrapped
from pca_lens.present.charts.style import GREY, ChartStyle

LABEL_SIZE = 11
CHARACTER_WIDTH = 6.0
LINE_HEIGHT = 15
MARK_RADIUS = 3
STEPS_TO_CLEAR_MARKS = 3
MAX_HIDDEN, MAX_GAP = 0.1, 60
"""The share of the marks that wrapped names may cover, and their distance from their points."""
KEY = "key"
"""The name of an annotation that the page sets under the plot."""


@dataclass(frozen=True)
class Plot:
    """Axis ranges, and the least height in pixels at which labels must stay apart."""

    x_range: tuple[float, float]
    y_range: tuple[float, float]
    height: float = 400
    is_to_scale: bool = False
    """A unit is as long across as it is up, so one of the axes shows more than its range."""


class Labeller:
    """Places labels first come, first served, clear of the `marks` wherever that is possible."""

    def __init__(self, plot: Plot, style: ChartStyle, marks: Floats) -> None:
        self._style = style
        self._size = np.array([style.plot_width, plot.height])
        self._ranges = np.transpose([plot.x_range, plot.y_range])
        self._scale = self._size / np.ptp(self._ranges, axis=0)
        if plot.is_to_scale:
            self._scale = np.full(2, self._scale.min())
        self._corner = self._ranges.mean(axis=0) - self._size / self._scale / 2
        self._marks = (marks - self._corner) * self._scale
        self._taken = np.empty((0, 2, 2))

    def place(
        self,
        points: Floats,
        names: Sequence[str],
        *,
        reach: int,
        bold: bool = False,
        insist: bool = False,
    ) -> list[dict[str, Any]]:
        """Annotations for the labels that find room within `reach` steps of their point.

        With `insist` a label matters more than the marks, and covers some if it must.
        """
        annotations = []
        style, length = self._style, self._style.plot_width // 16
        texts = style.short_texts(names, length * style.name_lines)
        for point, text in zip(points, texts, strict=True):
            lines = wrapped(text, length) if style.name_lines > 1 or style.whole_names else [text]
            width = max(map(len, lines)) * CHARACTER_WIDTH + 4
            if style.whole_names:
                width = max(text_width(line, LABEL_SIZE + bold) for line in lines) + 4
            half = np.array([width, len(lines) * LINE_HEIGHT]) / 2
            offsets, steps = _offsets(point * self._scale, half, reach)
            centres = (point - self._corner) * self._scale + offsets
            covered = (np.abs(centres[:, None] - self._marks) < half + MARK_RADIUS).all(axis=2)
            is_free = self._is_free(centres, half) & (insist | ~covered.any(axis=1))
            if is_free.any():
                cost = steps + np.minimum(covered.sum(axis=1), STEPS_TO_CLEAR_MARKS)
                best = int(np.where(is_free, cost, np.inf).argmin())
                self._taken = np.vstack([self._taken, [[centres[best], half]]])
                centre = centres[best] / self._scale + self._corner
                label = "<br>".join(map(style.translator.plotly.escape, lines))
                annotations.append(self._annotation(point, label, centre, bold))
        return annotations

    def place_all(self, points: Floats, names: Sequence[str], reach: int) -> list[dict[str, Any]]:
        """Insist on bold labels. Whole names that do not fit give way to numbers and a key."""
        place = partial(Labeller.place, points=points, reach=reach, bold=True, insist=True)
        if not self._style.whole_names:
            return place(self, names=names)
        labels = place(trial := copy(self), names=names)
        centres, halves = trial._taken[len(self._taken) :].transpose(1, 0, 2)
        hidden = (np.abs(self._marks[:, None] - centres) < halves).all(axis=2).any(axis=1)
        if len(labels) == len(names):
            gaps = np.abs(centres - (points - self._corner) * self._scale) - halves
            is_clear = hidden.mean() <= MAX_HIDDEN and gaps.max(initial=0) <= MAX_GAP
            if is_clear or not any("<br>" in label["text"] for label in labels):
                self._taken = trial._taken
                return labels
        _, numbers = self._style.translator.plotly, [str(n + 1) for n in range(len(names))]
        key = "<br>".join(f"{n}: {_.name(name)}" for n, name in zip(numbers, names, strict=True))
        return [*place(self, names=numbers), {"name": KEY, "text": key}]

    def keep_clear(self, points: Floats) -> None:
        """No label will cover these, however much it insists."""
        centres = (points - self._corner) * self._scale
        boxes = np.stack([centres, np.full_like(centres, MARK_RADIUS)], axis=1)
        self._taken = np.vstack([self._taken, boxes])

    def ranges(self) -> Floats:
        """Across and up: the plot's own ranges, widened to hold the labels placed so far."""
        centres, halves = self._taken[:, 0], self._taken[:, 1]
        edges = np.vstack([centres - halves, centres + halves]) / self._scale + self._corner
        edges = np.vstack([edges, self._ranges])
        return np.column_stack([edges.min(axis=0), edges.max(axis=0)])

    def _is_free(self, centres: Floats, half: Floats) -> NDArray[np.bool_]:
        inside = np.all((centres >= half) & (centres <= self._size - half), axis=1)
        gaps = np.abs(centres[:, None] - self._taken[:, 0]) - self._taken[:, 1] - half
        return np.asarray(inside & np.all(gaps.max(axis=2) >= 0, axis=1))

    def _annotation(self, point: Floats, text: str, centre: Floats, bold: bool) -> dict[str, Any]:
        """Placed in the data's units, so that a larger plot can only move labels apart."""
        return {
            **_line(centre, point, GREY),
            "text": text,
            "font": {"size": LABEL_SIZE, "color": self._style.ink, "weight": 600 if bold else 400},
            "bgcolor": self._style.veil,
            "xanchor": "center",
            "yanchor": "middle",
            "borderpad": 0,
            "arrowhead": 0,
            "arrowwidth": 0.6,
            "standoff": MARK_RADIUS,
        }


def _offsets(outward: Floats, half: Floats, reach: int) -> tuple[Floats, NDArray[np.intp]]:
    """Label centres around a point, and their steps away: nearest first, then outward first."""
    turns = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8])
    angles = np.arctan2(outward[1], outward[0]) + turns * np.pi / 8
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    # Onto the square's edge, so that a diagonal label clears its point too.
    directions /= np.abs(directions).max(axis=1, keepdims=True)
    steps = np.repeat(np.arange(reach), len(turns))
    gaps = MARK_RADIUS + 1 + steps[:, None] * 0.7 * LINE_HEIGHT
    return np.tile(directions, (reach, 1)) * (half + gaps), steps


def along_arrows(tips: Floats) -> Floats:
    """Points on the arrows' shafts, for labels to keep clear of."""
    return (np.linspace(0, 1, 20)[:, None, None] * tips).reshape(-1, 2)


def arrow(tip: Floats, colour: str) -> dict[str, Any]:
    """An annotation that is an arrow from the origin."""
    return _line(np.zeros(2), tip, colour) | {"text": "", "arrowhead": 2, "arrowwidth": 1.4}


def _line(start: Floats, end: Floats, colour: str) -> dict[str, Any]:
    ends = {"ax": start[0], "ay": start[1], "x": end[0], "y": end[1]}
    return ends | {"axref": "x", "ayref": "y", "showarrow": True, "arrowcolor": colour}
