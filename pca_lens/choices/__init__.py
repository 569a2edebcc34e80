"""Everything a person chose: how to read the table, how to analyse it and how to look at it.

Field names and values are written into links, so they are part of the link format.
"""

from pca_lens.choices.choices import Choices, StoredChoices, Views
from pca_lens.choices.diagnostics import DiagnosticsView
from pca_lens.choices.lessons import LessonsView
from pca_lens.choices.view import LoadingsKind, View

__all__ = [
    "Choices",
    "DiagnosticsView",
    "LessonsView",
    "LoadingsKind",
    "StoredChoices",
    "View",
    "Views",
]
