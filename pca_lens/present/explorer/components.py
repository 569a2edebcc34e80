"""The parts of a scene that describe one set of axes: scores, loadings, and planes."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes, Retention
from pca_core.diagnostics import supplementary_correlations
from pca_core.notices import N_
from pca_lens.choices import LoadingsKind, View
from pca_lens.present import sentences
from pca_lens.present.charts import loadings, projection
from pca_lens.present.charts.plane import MARGIN, arrow_scale, plane_overlay, shows_arrows
from pca_lens.present.charts.style import ChartStyle, component_titles

MAX_LOADING_COMPONENTS, MAX_ON_A_PHONE = 6, 4
MAX_LOADING_ROWS, MAX_TWO_LINE_ROWS = 13, 9
LOADINGS_WIDTH = 480
FIRST_AXES = 3
"""The first picture does not wait for the scores of any further one."""
MAX_MARKS = 600
"""Labels keep clear of so many of the points."""
GLOSSES: dict[LoadingsKind, str] = {
    "loadings": N_("each column's weight"),
    "correlations": N_("each column's correlation"),
    "contributions": N_("each column's part, in percent"),
}


def keeping(axes: Axes, kept: int) -> Axes:
    """Return the axes with another number kept. Rotated ones must have that number already."""
    return axes if kept == axes.kept else replace(axes, retention=Retention(kept))


def loading_components(axes: Axes, style: ChartStyle) -> int:
    """Return how many components the loadings have room for."""
    return loadings.components_drawn(
        axes, MAX_ON_A_PHONE if style.narrow else MAX_LOADING_COMPONENTS
    )


@dataclass(eq=False)
class ComponentParts:
    """Unrotated, these serve every number kept. Components count from 0."""

    analysis: Analysis
    view: View
    style: ChartStyle
    left_out: Floats | None
    """The prepared values of further rows to place."""
    leading: int
    """So many components' scores are computed together."""
    served: bool = True
    _scores: Floats = field(default_factory=lambda: np.empty((0, 0)), repr=False)
    _ends: Floats = field(default_factory=lambda: np.empty((2, 0)), repr=False)

    def axis(self, component: int) -> dict[str, Any]:
        _, axes = self.style.translator.plain, self.analysis.axes
        if component < axes.total:
            scores, name = self._scores_up_to(component)[component], axes.names[component]
            titles = component_titles(axes, component, _)
            meaning = sentences.axis_meaning(axes, component, _)
        else:
            scores, name = projection.ranks(self._scores_up_to(0)[0]), _("Row")
            titles, meaning = (_(projection.RANK_TITLE, component=axes.names[0]),) * 2, ""
        low, high = scores.min(), scores.max()
        unit = max(-low, high) or 1.0
        margin = MARGIN * (high - low) or unit
        return {
            "name": name,
            "titles": titles,
            "meaning": meaning,
            "scores": (scores / unit).astype(np.float32),
            "unit": unit,
            "range": [low - margin, high + margin],
        }

    def loadings(self, kept: int) -> dict[str, Any]:
        _, axes = self.style.translator.plain, keeping(self.analysis.axes, kept)
        style = replace(self._loadings_style, name_lines=2 if self._has_long_names else 1)
        room = loading_components(axes, style)
        chart = loadings.plain_loadings(axes, self._kind, style, self._loading_rows, room)
        chart.figure["layout"]["dragmode"], chart.figure["layout"]["margin"]["r"] = False, 4
        left_to_kept = loadings.components_note(room, kept, _)
        sizes = np.abs(chart.values)
        variables = axes.variables[axes.variables.is_level]
        sources = dict(zip(variables.names, variables.sources, strict=True))
        columns = [
            {"name": name, "colour": sources.get(name, name), "spoken": self._spoken(name, values)}
            for name, values in zip(chart.columns, chart.values, strict=True)
        ]
        return {
            "figure": chart.figure,
            "columns": columns,
            "weak": (sizes < sentences.NOTABLE_LOADING * sizes.max(axis=0, initial=0))
            .ravel()
            .tolist(),
            "gloss": _(GLOSSES[self._kind]),
            "note": " ".join(note for note in chart.notes[1:] if note not in left_to_kept),
        }

    def plane(
        self, components: tuple[int, ...], colour: str, counts: Collection[int]
    ) -> dict[str, Any]:
        """Return what goes with the points on these axes, for each of the `counts` kept."""
        _, axes, view = self.style.translator.plain, self.analysis.axes, self.view
        part: dict[str, Any] = {"figure": {"data": [], "layout": {}}, "tips": {}, "shares": {}}
        if axes.total == 1:
            return part | {"notes": _(projection.ON_ONE_LINE)}
        part["shares"] = {
            kept: projection.kept_share_note(axes, components, kept, _) for kept in counts
        }
        # Like paper, a saved page has no option to stretch the axes.
        style = replace(self.style, on_paper=not self.served)
        notes = projection.scale_note(axes, components, view, style)
        if len(components) == 2:
            across, up = components
            scores = self._scores_up_to(max(components))
            # A view of the two axes: a copy for each plane would be most of the work.
            points = scores[across :: up - across][:2].T
            marks = np.vstack([points[:: 1 + len(points) // MAX_MARKS], self._ends[:, components]])
            analysed = points[: len(self.analysis.matrix.rows)]
            style = replace(self.style, name_lines=2)
            cloud = projection.cloud_of(
                self.analysis, analysed, replace(view, colour=colour), style
            )
            overlay = plane_overlay(cloud, components, view, marks, self._beside(max(components)))
            data = [*overlay.outlines, *overlay.lines]
            part["figure"] = {"data": data, "layout": {"annotations": overlay.annotations}}
            part |= {"ranges": overlay.ranges, "tips": self._tips(components)}
            notes += overlay.notes
        return part | {"notes": " ".join(notes)}

    def pairs(self) -> dict[str, Any]:
        _ = self.style.translator.plain
        note = _("Each panel is one pair of components, stretched to fill it.")
        return {"figure": {"data": [], "layout": {}}, "tips": {}, "shares": {}, "notes": note}

    @cached_property
    def listed_columns(self) -> list[int]:
        """Every column that the loadings list, however many components are kept."""
        axes = self.analysis.axes
        if axes.variables.on_axis.any():
            return []
        most = min(loading_components(axes, self.style), axes.kept if axes.rotation else axes.total)
        values = getattr(axes, self._kind)
        counts = [most] if axes.rotation else range(1, most + 1)
        found = (
            loadings.leading_columns(values[:, :count], self._loading_rows) for count in counts
        )
        return sorted({column for columns in found for column in columns.tolist()})

    @property
    def _kind(self) -> LoadingsKind:
        return loadings.shown_kind(self.analysis.axes, self.view.loadings)

    @property
    def _loadings_style(self) -> ChartStyle:
        """The explorer's type is narrower than that of paper, so longer names fit."""
        return self.style if self.style.narrow else replace(self.style, plot_width=LOADINGS_WIDTH)

    @cached_property
    def _has_long_names(self) -> bool:
        _, names = self.style.translator.plain, self.analysis.axes.columns[:MAX_MARKS]
        is_long = [len(_.name(name)) > self._loadings_style.plot_width // 19 for name in names]
        return any(is_long) if len(names) <= MAX_TWO_LINE_ROWS else bool(np.mean(is_long) > 0.3)

    @property
    def _loading_rows(self) -> int:
        return MAX_TWO_LINE_ROWS if self._has_long_names else MAX_LOADING_ROWS

    def _spoken(self, column: str, values: Floats) -> str:
        _, named = self.style.translator.plain, zip(self.analysis.axes.names, values, strict=False)
        cells = (f"{axis} {_.formatted(value, '.2f')}" for axis, value in named)
        return f"{_.name(column)}: {'; '.join(cells)}"

    def _tips(self, plane: tuple[int, ...]) -> dict[str, Any]:
        axes, listed = self.analysis.axes, self.listed_columns
        tips = axes.correlations[np.ix_(listed, plane)] * arrow_scale(
            axes, plane, self.view.stretch
        )
        return dict(zip(axes.variables.names[listed], tips.tolist(), strict=True))

    @cached_property
    def _leading_beside(self) -> pd.DataFrame:
        return supplementary_correlations(self.analysis, self.leading)

    def _beside(self, component: int) -> pd.DataFrame | None:
        if not shows_arrows(self.analysis.axes, self.view):
            return None
        if component < self.leading:
            return self._leading_beside
        return supplementary_correlations(self.analysis, component + 1)

    def _scores_up_to(self, component: int) -> Floats:
        """Return the scores of every point as components × points."""
        if component >= len(scores := self._scores):
            axes = self.analysis.axes
            leading = min(self.leading, FIRST_AXES) if component < FIRST_AXES else self.leading
            count = max(component + 1, leading)
            scores = axes.scores(count)
            if self.left_out is not None and len(self.left_out):
                scores = np.vstack([scores, axes.scores(count, self.left_out)])
            scores = np.ascontiguousarray(scores.T)
            self._ends, self._scores = np.array([scores.min(axis=1), scores.max(axis=1)]), scores
        return scores
