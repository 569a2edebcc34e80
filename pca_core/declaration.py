"""Declares a setting once: a dataclass field with its flag, its help and what it may hold.

Validation, the command's flag, the manual's row and what is forgotten with a table follow from the
field's type and its `Declaration`.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from functools import cache
from numbers import Integral
from types import NoneType, UnionType
from typing import Any, Literal, TypedDict, TypeVar, Union, Unpack, cast, get_args, get_origin

from pca_core.notices import N_, refusal

Referent = Literal["rows", "columns", "measurements", "table"]
"""What a value names: positions of rows, any columns, columns of measurements, or something else
that means nothing in another table."""
COLUMNS: tuple[Referent, ...] = ("columns", "measurements")
NOT_POSSIBLE = N_("“{value}” is not a possible value for {option}.")

Default = TypeVar("Default")
Owner = TypeVar("Owner")


class Details(TypedDict, total=False):
    refers_to: Referent
    after_fit: bool
    """It acts on a finished fit, so a change needs no new one."""
    minimum: int
    """The value, or each of several, is a whole number of at least this, unless it is a choice."""
    valid: Callable[[Any], bool]
    """A further test of the value, which is never None."""
    problem: tuple[str, str]
    """The code and text of the refusal, which may use {value}, {option} and {known}."""
    inverted: bool
    """The flag switches it off."""
    parse: Callable[[str], Any]
    """Reads the flag's text, where the type does not say how."""


@dataclass(frozen=True)
class Declaration:
    name: str
    types: tuple[Any, ...]
    """The members of the field's union, without None."""
    usage: str
    """The flag, and after a space what stands for its value. Empty where there is no flag."""
    help: str
    details: Details
    default: Any

    @property
    def flag(self) -> str:
        return self.usage.partition(" ")[0]

    @property
    def choices(self) -> tuple[str, ...]:
        """The words that the value, or each value of a mapping, may be."""
        types = self.arguments_of(Mapping)[1:] or self.types
        return next((get_args(kind) for kind in types if get_origin(kind) is Literal), ())

    def arguments_of(self, origin: Any) -> tuple[Any, ...]:
        """Returns, say, (int, ...) for the origin `tuple` if the value may be a tuple of ints."""
        return next((get_args(kind) for kind in self.types if get_origin(kind) is origin), ())

    def normalized(self, value: Any) -> Any:
        """Return several values as a tuple, so that equal choices hash alike however given."""
        if not (parts := self.arguments_of(tuple)) or value is None or isinstance(value, bool):
            return value
        referent = self.details.get("refers_to")
        if isinstance(value, str):
            return (value,) if referent in COLUMNS else value
        items = tuple(value)
        if parts == (int, ...):
            items = tuple(sorted(set(map(int, items) if referent == "rows" else items)))
        elif referent in COLUMNS:
            items = tuple(dict.fromkeys(items))
        return items or (False if bool in self.types else ())

    def faults(self, value: Any) -> Iterator[Any]:
        """Yield a value other than the default, or those in a mapping, if they are not allowed."""
        valid = self.details.get("valid", lambda _value: True)
        if isinstance(value, Mapping):
            yield from (item for item in value.values() if not self._allows(item))
        elif value is None or not (self._allows(value) and valid(value)):
            yield value

    def _allows(self, value: Any) -> bool:
        minimum, parts = self.details.get("minimum"), self.arguments_of(tuple)
        if parts and (isinstance(value, str) or (... not in parts and len(value) != len(parts))):
            return False
        if minimum is None:
            return not self.choices or value in self.choices
        return value in self.choices or all(
            isinstance(item, Integral) and not isinstance(item, bool) and int(item) >= minimum
            for item in (value if parts else [value])
        )


def setting(
    default: Default, usage: str = "", help: str = "", **details: Unpack[Details]
) -> Default:
    """Declare a field. `usage` is its flag as the manual shows it, such as "--top N"."""
    metadata = {Declaration: (usage, help, details, default)}
    if isinstance(default, dict):
        return cast(Default, field(default_factory=default.copy, metadata=metadata))
    return field(default=default, metadata=metadata)


@cache
def declarations(owner: type) -> tuple[Declaration, ...]:
    """Return the declared fields of a dataclass, in their order."""
    return tuple(
        Declaration(entry.name, _members(entry), *entry.metadata[Declaration])
        for entry in fields(owner)
        if Declaration in entry.metadata
    )


def validate(owner: Any, code: str) -> None:
    """Normalize a frozen dataclass's values, and raise InputError for the first bad one."""
    for declared in declarations(owner.__class__):
        if (value := getattr(owner, declared.name)) is declared.default:
            continue
        object.__setattr__(owner, declared.name, value := declared.normalized(value))
        for fault in declared.faults(value):
            code, text = declared.details.get("problem", (code, NOT_POSSIBLE))
            shown = fault if isinstance(fault, float) else str(fault)
            raise refusal(code, text, option=declared.name, value=shown, known=declared.choices)


def translated(
    owner: Owner, referents: Collection[Referent], translate: Callable[[Any], Any]
) -> Owner:
    """Return `owner` with each such row or column translated, or dropped where that gives None."""

    def change(value: Any, _default: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(item for item in map(translate, value) if item is not None)
        return translate(value)

    return cast(Owner, _changed(owner, referents, change))


def forgetting(
    owner: Owner,
    referents: Collection[Referent],
    unless: Callable[[Any], bool] = lambda _name: False,
) -> Owner:
    """Return `owner` without such rows or columns. A setting with none left has its default."""

    def change(value: Any, default: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(filter(unless, value)) or default
        return value if unless(value) else default

    return cast(Owner, _changed(owner, referents, change))


def _changed(owner: Any, referents: Collection[Referent], change: Callable[[Any, Any], Any]) -> Any:
    """Apply `change` to the values that have these referents, in nested dataclasses too."""
    values, changes = vars(owner), {}
    for name, part in values.items():
        if is_dataclass(part):
            changes[name] = _changed(part, referents, change)
        elif isinstance(part, tuple) and part and is_dataclass(part[0]):
            # One that the change leaves empty is dropped.
            changes[name] = tuple(filter(None, (_changed(one, referents, change) for one in part)))
    for declared in declarations(owner.__class__):
        value = values[declared.name]
        if declared.details.get("refers_to") in referents and not isinstance(value, bool | None):
            changes[declared.name] = change(value, declared.default)
    changes = {name: new for name, new in changes.items() if new != values[name]}
    return replace(owner, **changes) if changes else owner


def _members(entry: Field[Any]) -> tuple[Any, ...]:
    is_union = get_origin(entry.type) in (Union, UnionType)
    members = get_args(entry.type) if is_union else (entry.type,)
    return tuple(member for member in members if member is not NoneType)
