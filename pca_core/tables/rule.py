"""A rule: one decision that the reader makes unasked, and that a person can undo by its name."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

from pca_core.notices import Level, Notice, Remedy, Template, Value

Find = TypeVar("Find", covariant=True)


@dataclass(frozen=True)
class Message:
    """What a person is told when a rule acts. Rules with the same message share one notice."""

    code: str
    template: Template
    undo: str
    """The label of the button."""
    level: Level = "changed"

    def notice(self, *rules: "Rule[object]", **values: Value) -> Notice:
        """The notice with these values, whose button switches these rules off."""
        return Notice(self.code, self.template, values, undoing(self.undo, *rules), self.level)


@dataclass(frozen=True, eq=False)
class Rule(Generic[Find]):
    """An entry in the ordered list of one stage of the reader."""

    name: str
    """For `ReadOptions.without_rules`. Schemas store it, so it never changes."""
    find: Find
    """Returns what the rule takes, in its stage's terms. None for a branch inside a parser."""
    message: Message | None
    """None if the rule is silent, or if its words depend on what it found."""
    since: str
    """The first release that has it. Older links are read without it."""
    description: str = ""
    """One line for the manual; by default the first line of the docstring of `find`."""

    def __post_init__(self) -> None:
        if not self.description:
            object.__setattr__(self, "description", (self.find.__doc__ or "").partition("\n")[0])

    def is_on(self, without_rules: Collection[str]) -> bool:
        return self.name not in without_rules

    def notice(self, **values: Value) -> Notice:
        """Its message with these values, and its undo."""
        assert self.message is not None
        return self.message.notice(self, **values)


def undoing(label: str, *rules: Rule[object]) -> Remedy:
    """The button that switches these rules off."""
    return Remedy(label, reading={"without_rules": tuple(sorted({rule.name for rule in rules}))})
