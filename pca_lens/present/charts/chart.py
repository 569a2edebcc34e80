"""A figure together with what must be said about it."""

from __future__ import annotations  # naming go.Figure would load most of Plotly

from dataclasses import dataclass

import plotly.graph_objects as go

ROW_HEIGHT = 23


@dataclass(frozen=True)
class Wording:
    """Templates for one of the ways in which a chart can be drawn."""

    title: str
    meaning: str


@dataclass(frozen=True, eq=False)
class Chart:
    figure: go.Figure
    notes: tuple[str, ...] = ()
    """Sentences in the translator that the chart was drawn for."""
    rows: int = 0
    """How many labelled rows the figure stacks, if it does."""

    @property
    def caption(self) -> str:
        return " ".join(self.notes)

    def height(self, at_least: int, margins: int = 70) -> int:
        return max(at_least, self.rows * ROW_HEIGHT + margins)
