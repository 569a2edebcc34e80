"""Choices on the Export page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportView:
    """A link holds it as one parameter."""
