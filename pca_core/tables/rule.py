"""A rule: one decision that the reader makes unasked, and that a person can undo by its name."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from pca_core.notices import Level, Notice, Remedy, Template, Value

Find = TypeVar("Find", covariant=True)
Key = TypeVar("Key")
"""What a rule takes: a column, a row, a code in a column."""
AnyRule = TypeVar("AnyRule", bound="Rule[object]")


@dataclass(frozen=True)
class Message:
    """What a person is told when a rule acts. Rules with the same message share one notice."""

    code: str
    template: Template
    undo: str
    """The label of the button."""
    level: Level = "changed"

    def notice(self, *rules: "Rule[object]", **values: Value) -> Notice:
        """Return the notice with these values, whose button switches these rules off."""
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
    """One line for the manual; by default the first paragraph of the docstring of `find`."""

    def __post_init__(self) -> None:
        if not self.description:
            paragraph = (self.find.__doc__ or "").partition("\n\n")[0]
            object.__setattr__(self, "description", " ".join(paragraph.split()))

    def is_on(self, without_rules: Collection[str]) -> bool:
        return self.name not in without_rules

    def notice(self, **values: Value) -> Notice:
        """Its message with these values, and its undo."""
        assert self.message is not None
        return self.message.notice(self, **values)


def undoing(label: str, *rules: Rule[object]) -> Remedy:
    """Return the button that switches these rules off."""
    return Remedy(label, reading={"without_rules": tuple(sorted({rule.name for rule in rules}))})


def in_force(taken: Mapping[Key, AnyRule], without_rules: Collection[str]) -> dict[Key, AnyRule]:
    """Return what is still taken once these rules are off.

    Every rule has run before, so what one gives back does not fall to the next.
    """
    return {key: rule for key, rule in taken.items() if rule.is_on(without_rules)}


def report(
    rules: Iterable[Rule[object]],
    taken: Mapping[Key, Rule[object]],
    values_of: Callable[[list[Key]], Mapping[str, Value]],
) -> list[Notice]:
    """Return a notice for each message whose rules took anything, in the order of the rules."""
    return [
        message.notice(*(taken[key] for key in keys), **values_of(keys))
        for message in dict.fromkeys(rule.message for rule in rules if rule.message)
        if (keys := [key for key, rule in taken.items() if rule.message is message])
    ]
