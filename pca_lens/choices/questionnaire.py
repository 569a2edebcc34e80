"""Choices on the Questionnaire page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class QuestionnaireView:
    """A link holds it as one parameter."""
