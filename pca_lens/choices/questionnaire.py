"""Choices on the Questionnaire page."""

from dataclasses import dataclass, field
from typing import Literal

from pca_core.questionnaire import Criteria, Grouping

Reason = Literal["item_total", "kmo", "weak", "cross", "alone", "chosen"]


@dataclass(frozen=True)
class Drop:
    """Why an item was left out, with the figures of that moment. The settings leave it out."""

    item: str
    reason: Reason = "chosen"
    figure: float = 0.0
    second: float = 0.0
    """The other loading, or the limit that `figure` missed."""
    alpha: float | None = None
    """Of its scale, while it was still in it."""


@dataclass(frozen=True)
class QuestionnaireView:
    """The scales, criteria and dropped items. A link holds them as one parameter."""

    grouping: Grouping = field(default_factory=Grouping)
    criteria: Criteria = field(default_factory=Criteria)
    blank_below: float = 0.3
    dropped: tuple[Drop, ...] = ()
