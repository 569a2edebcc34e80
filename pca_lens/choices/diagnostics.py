"""Choices on the Diagnostics page."""

from dataclasses import dataclass
from typing import Literal

from pca_core.declaration import setting

Question = Literal["axes", "count", "groups", "clusters", "rows", "time", "watch"]


@dataclass(frozen=True)
class GroupsView:
    """The choices about clusters. A link holds them as one parameter."""

    cluster_count: int | None = None
    """How many clusters to look at, before they are made a column; None for the suggestion."""


@dataclass(frozen=True)
class DiagnosticsView:
    question: Question = "axes"
    level: float = 0.95
    picked_row: int | None = setting(None, refers_to="rows")
    interval_component: int = 1
    groups: GroupsView = GroupsView()
