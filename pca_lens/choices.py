"""Everything a person chose: how to read the table, how to analyse it and how to look at it.

Field names and values are written into links, so they are part of the link format.
"""

from dataclasses import dataclass, field
from typing import Literal

from pca_core.settings import Settings
from pca_core.tables import ReadOptions

LoadingsKind = Literal["loadings", "correlations", "contributions"]
Question = Literal["axes", "count", "groups", "rows"]


@dataclass(frozen=True)
class View:
    """Choices that change the picture and never the numbers. Components count from 1."""

    colour: str | None = None
    """A column's name; "" for no colour, None to let the app pick."""
    x: int = 1
    y: int = 2
    z: int = 3
    three_d: bool = False
    arrows: bool = False
    row_labels: bool = False
    ellipses: bool = False
    noise_line: bool = False
    loadings: LoadingsKind = "loadings"

    question: Question = "axes"
    level: float = 0.95
    picked_row: int | None = None
    interval_component: int = 1
    chart: str = "projection"

    first_column: str | None = None
    second_column: str | None = None
    angle: int = 0
    flipped: bool = False
    unit_column: str | None = None
    unit_power: int = 0
    jacobi_columns: tuple[str, ...] | None = None
    step: int = 0
    target: str | None = None


@dataclass(frozen=True)
class Choices:
    reading: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
