"""What the library tells a person: decisions as notices, refusals as errors."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Literal, TypeAlias

NAMES_LISTED = 8
SIGNIFICANT_DIGITS = 4
WHOLE_BUT_FOR_ROUNDING = 1e-14

Template: TypeAlias = str | tuple[str, str]
"""English with {placeholders}; a pair is singular and plural, chosen by the value `count`."""

Value: TypeAlias = "str | int | float | Phrase | tuple[Value, ...]"
"""A str is a person's own text, a tuple is a list of things, a Phrase is more of our words."""

Level: TypeAlias = Literal["decided", "changed", "doubt"]
"""For the record; rows, columns or cells were left out or altered; the result may mislead."""


def N_(template: str) -> str:
    """Mark a template for translation."""
    return template


def Nn_(singular: str, plural: str) -> tuple[str, str]:
    """Mark a template whose wording depends on {count}."""
    return singular, plural


class Share(float):
    """A fraction that is written as a percentage."""


@dataclass(frozen=True)
class Phrase:
    """Words that stand inside another template."""

    template: Template
    values: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Remedy:
    """The changes to `Settings` or `ReadOptions` that mend or undo what a notice reports."""

    label: str
    settings: Mapping[str, object] = field(default_factory=dict)
    reading: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Notice:
    """One thing that was decided or found, in words that can be translated later.

    The product goes by the level. Only the methods paragraph looks at the code, to reword a
    *changed* notice; it quotes one that it does not know, so the text must stand on its own.
    """

    code: str
    template: Template
    values: Mapping[str, Value] = field(default_factory=dict)
    remedy: Remedy | None = None
    level: Level = "decided"

    @property
    def text(self) -> str:
        return Phrasing()(self.template, **self.values)


class InputError(ValueError):
    """Input that cannot be used. str() says why and what to do."""

    def __init__(self, notice: Notice) -> None:
        super().__init__(notice)
        self.notice = notice

    def __str__(self) -> str:
        return self.notice.text


def refusal(code: str, template: Template, /, **values: Value) -> InputError:
    return InputError(Notice(code, template, values))


def listing(first: tuple[Value, ...], count: int) -> tuple[Value, ...]:
    """A list of `count` things, of which only the first few were looked up."""
    if count <= min(len(first), NAMES_LISTED):
        return first[:count]
    shown = first[: NAMES_LISTED - 1]
    return (*shown, Phrase(N_("{count} more"), {"count": count - len(shown)}))


def _percent(share: float) -> str:
    """The percentage, with as many decimals as it takes not to pass for 100%."""
    if not 0.9995 <= share < 1 - WHOLE_BUT_FOR_ROUNDING:
        return f"{share:.1%}"
    written = (f"{share:.{decimals}%}" for decimals in range(2, 5))
    return next((text for text in written if text.startswith("99")), "99.9999%")


class Phrasing:
    """Fills templates in English. Another language overrides `wording`, `number` and `name`."""

    names_listed: int = NAMES_LISTED

    def __call__(self, template: Template, /, **values: Value) -> str:
        filled = {key: self.value(value) for key, value in values.items()}
        return self.wording(template, values.get("count")).format_map(filled)

    def wording(self, template: Template, count: object) -> str:
        return template if isinstance(template, str) else template[count != 1]

    def name(self, text: str) -> str:
        return text

    def number(self, number: float) -> str:
        if isinstance(number, Share):
            return _percent(number)
        if isinstance(number, Integral) or 10**SIGNIFICANT_DIGITS <= abs(number) + 0.5 < 1e15:
            return f"{number:,.0f}"
        return f"{number:,.{SIGNIFICANT_DIGITS}g}"

    def value(self, value: Value) -> str:
        if isinstance(value, str):
            return self.name(value)
        if isinstance(value, Phrase):
            return self(value.template, **value.values)
        if isinstance(value, tuple):
            return self._listing(value)
        return self.number(value)

    def _listing(self, items: tuple[Value, ...]) -> str:
        words = [self.value(item) for item in items[: self.names_listed]]
        if len(items) > self.names_listed:
            words.append(self(N_("{count} more"), count=len(items) - self.names_listed))
        if len(words) < 2:
            return "".join(words)
        pattern = self.wording(N_("{first} and {last}"), None)
        return pattern.format(first=", ".join(words[:-1]), last=words[-1])
