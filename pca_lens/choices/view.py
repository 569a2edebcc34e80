"""Choices on the Explore page."""

from dataclasses import dataclass
from typing import Literal

LoadingsKind = Literal["loadings", "correlations", "contributions"]
Outline = Literal["prediction", "confidence", "hull", "centre"]


@dataclass(frozen=True)
class View:
    """How the analysis is drawn. Components count from 1."""

    colour: str | None = None
    """A column's name; "" for no colour, None to let the app pick."""
    shape: str | None = None
    """A column of groups; without one, the shapes repeat the colours."""
    label: str | None = None
    """The column that labels the points; without one, the rows' names."""
    x: int = 1
    y: int = 2
    z: int = 3
    three_d: bool = False
    stretch: bool = False
    """Each axis fills the chart, at the cost of true distances and angles."""
    arrows: bool | None = None
    """None draws them when the columns are few."""
    row_labels: bool = False
    ellipses: bool = False
    """Each group's centre and outline."""
    outline: Outline | None = None
    """None picks one by the size of the groups."""
    show_left_out: bool = False
    noise_line: bool = False
    loadings: LoadingsKind | None = None
    """None shows eigenvectors or, on rotated axes, correlations."""
    clusters: int | None = None
    """How many of Ward's clusters to add to the table as a column of groups."""
