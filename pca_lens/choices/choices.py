"""The views of all pages beside the reading and the settings, and the flat form they are stored in.

A part that is marked `INLINE` is stored as its fields, so no two of those may share a name.
"""

from collections.abc import Iterator, Mapping
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from typing import Any, Self, TypeVar

import msgspec

from pca_core.added_columns import USUAL_NAMES, NamedGroup
from pca_core.settings import Settings
from pca_core.tables import NAMED_RULE, ReadOptions
from pca_lens.choices.diagnostics import DiagnosticsView
from pca_lens.choices.export import ExportView
from pca_lens.choices.lessons import LessonsView
from pca_lens.choices.questionnaire import QuestionnaireView
from pca_lens.choices.view import View

INLINE = {"inline": True}
Part = TypeVar("Part")


@dataclass(frozen=True, kw_only=True)
class Views:
    """A view for each page. They change what is shown, and never the fit."""

    view: View = field(default_factory=View, metadata=INLINE)
    """Explore's."""
    diagnostics: DiagnosticsView = field(default_factory=DiagnosticsView, metadata=INLINE)
    lessons: LessonsView = field(default_factory=LessonsView, metadata=INLINE)
    questionnaire: QuestionnaireView = field(default_factory=QuestionnaireView)
    export: ExportView = field(default_factory=ExportView)
    chart: str = "projection"
    """The one that the Export page shows."""

    def flat_fields(self) -> Iterator[tuple[Field[Any], Any]]:
        """Yield each field of the flat form, with its value, in the constructor's order."""
        for outer in sorted(fields(self), key=lambda outer: outer.kw_only is True):
            part = getattr(self, outer.name)
            if outer.metadata == INLINE:
                yield from ((inner, getattr(part, inner.name)) for inner in fields(part))
            else:
                yield outer, part

    def flat(self) -> dict[str, Any]:
        return {declared.name: value for declared, value in self.flat_fields()}

    def changed(self, **changes: Any) -> Self:
        """Return a copy with new values for these names of the flat form."""
        for outer in fields(self):
            part = getattr(self, outer.name)
            if outer.metadata == INLINE and (names := changes.keys() & vars(part)):
                changes[outer.name] = replace(part, **{name: changes.pop(name) for name in names})
        return replace(self, **changes)

    @staticmethod
    def from_flat(stored: Mapping[str, Any]) -> "Views":
        """Return the views in decoded JSON. Raise msgspec's error for a value of a wrong type."""
        parts = {outer.name: stored for outer in fields(Views) if outer.metadata == INLINE}
        return _complete(msgspec.convert({**stored, **parts}, Views))


@dataclass(frozen=True)
class Choices(Views):
    reading: ReadOptions = field(default_factory=ReadOptions, metadata=INLINE)
    settings: Settings = field(default_factory=Settings, metadata=INLINE)

    @property
    def filtered_groups(self) -> tuple[NamedGroup, ...]:
        """The named groups, if the filter may refer to them and so the fit depends on them."""
        column = USUAL_NAMES[NAMED_RULE].casefold()
        is_named = any(column in text.casefold() for text in self.settings.where)
        return self.view.named_groups if is_named else ()

    @property
    def views(self) -> Views:
        return Views(**{outer.name: getattr(self, outer.name) for outer in fields(Views)})


@dataclass(frozen=True)
class StoredChoices:
    """`Choices` as a link's payload holds them."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)
    view: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, choices: Choices) -> Self:
        return cls(choices.reading, choices.settings, choices.views.flat())

    def restored(self) -> Choices:
        return _complete(Choices(self.reading, self.settings, **vars(Views.from_flat(self.view))))


def _complete(part: Part) -> Part:
    """Rebuild decoded dataclasses. msgspec leaves a field that was not stored out of `vars`."""
    if not is_dataclass(part) or isinstance(part, type):
        return part
    return replace(part, **{name: _complete(value) for name, value in vars(part).items()})
