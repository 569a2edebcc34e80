"""How to look at an analysis."""

from dataclasses import dataclass, field
from typing import Literal

from pca_lens.choices.export import ExportView
from pca_lens.choices.groups import GroupsView, Question
from pca_lens.choices.questionnaire import QuestionnaireView

LoadingsKind = Literal["loadings", "correlations", "contributions"]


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

    clusters: int | None = None
    """How many of Ward's clusters to add to the table as a column of groups."""
    groups: GroupsView = field(default_factory=GroupsView)
    questionnaire: QuestionnaireView = field(default_factory=QuestionnaireView)
    export: ExportView = field(default_factory=ExportView)
