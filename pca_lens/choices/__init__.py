"""Everything a person chose: how to read the table, how to analyse it and how to look at it.

Field names and values are written into links, so they are part of the link format.
"""

from dataclasses import dataclass, field

from pca_core.settings import Settings
from pca_core.tables import ReadOptions
from pca_lens.choices.view import LoadingsKind, View

__all__ = ["Choices", "LoadingsKind", "View"]


@dataclass(frozen=True)
class Choices:
    reading: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
