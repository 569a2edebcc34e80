"""Choices on the Diagnostics page."""

from dataclasses import dataclass
from typing import Literal

Question = Literal["axes", "count", "groups", "rows"]


@dataclass(frozen=True)
class GroupsView:
    """A link holds it as one parameter."""
