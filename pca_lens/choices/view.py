"""Choices on the Explore page."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from pca_core.added_columns import NamedGroup
from pca_core.declaration import setting

LoadingsKind = Literal["loadings", "correlations", "contributions"]
Outline = Literal["prediction", "confidence", "hull", "centre"]


@dataclass(frozen=True)
class View:
    """How the analysis is drawn. Components count from 1."""

    colour: str | None = setting(
        None,
        "--colour COLUMN",
        "Colour by this column, and compare its groups.",
        refers_to="columns",
    )
    """It is "" for no colour, None to let the app pick."""
    shape: str | None = setting(
        None, "--shape COLUMN", "Give this column's groups their own markers.", refers_to="columns"
    )
    """Without one, the shapes repeat the colours."""
    label: str | None = setting(None, refers_to="columns")
    """The column that labels the points; without one, the rows' names."""
    x: int = 1
    y: int = 2
    z: int = 3
    three_d: bool = False
    pairs: bool = False
    """Show the kept components, up to five, pair by pair."""
    stretch: bool = False
    """Each axis fills the chart, at the cost of true distances and angles."""
    arrows: bool | None = None
    """None draws them when the columns are few."""
    row_labels: bool = False
    ellipses: bool = False
    """Each group's centre and outline."""
    outline: Outline | None = None
    """None picks one by the size of the groups."""
    show_left_out: bool = setting(
        False, "--show-left-out", "Draw the rows that do not shape the axes, and pass them on."
    )
    noise_line: bool = setting(False, "--noise-line", "Draw the noise line in the scree plot.")
    loadings: LoadingsKind | None = None
    """None shows eigenvectors or, on rotated axes, correlations."""
    clusters: int | None = setting(
        None, "--clusters N", "Add Ward's clusters on the kept components as a column of groups."
    )
    named_groups: tuple[NamedGroup, ...] = ()
    """Rows that a person selected and named, which become a column of groups."""

    path: str | None = setting(
        None,
        "--path UNIT",
        "Join this unit's rows in the order of time; * stands for a table that is one series.",
        refers_to="table",
    )

    @property
    def added_columns(self) -> Hashable:
        """What the table's added columns are made from; false if it has none."""
        return (self.clusters, self.named_groups) if self.clusters or self.named_groups else None
