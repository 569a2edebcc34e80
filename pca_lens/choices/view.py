"""How to look at an analysis."""

from dataclasses import dataclass, field
from typing import Literal

from pca_lens.choices.export import ExportView
from pca_lens.choices.groups import GroupsView, Question
from pca_lens.choices.questionnaire import QuestionnaireView

LoadingsKind = Literal["loadings", "correlations", "contributions"]
Outline = Literal["prediction", "confidence", "hull", "centre"]


@dataclass(frozen=True)
class View:
    """Choices that change the picture and never the numbers. Components count from 1."""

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
