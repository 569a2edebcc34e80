"""Turns declared settings into flags, flags into values, and either into the manual's tables."""

import csv
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Mapping
from functools import partial
from typing import Any

from pca_core.declaration import Declaration, declarations


def add_flags(command: ArgumentParser, title: str, *owners: type) -> Any:
    """Add and return a group with these classes' flags. Each is absent unless it is given."""
    group = command.add_argument_group(title, argument_default=SUPPRESS)
    for declared in (entry for owner in owners for entry in declarations(owner) if entry.flag):
        shows_default = declared.default and declared.types != (bool,)
        default = f" Default: {declared.default}." if shows_default else ""
        text = (_meaning(declared) + default).replace("%", "%%")
        group.add_argument(declared.flag, dest=declared.name, help=text, **_options(declared))
    return group


def given(arguments: Namespace, owner: type) -> dict[str, Any]:
    """Return the values that flags gave for the fields of `owner`."""
    values = {}
    for declared in declarations(owner):
        if declared.flag and declared.name in arguments:
            value = getattr(arguments, declared.name)
            if declared.arguments_of(Mapping):
                value = dict(value)
            elif isinstance(value, list):
                value = any(item is True for item in value) or tuple(value)
            values[declared.name] = value
    return values


def as_flags(declared: Declaration, value: Any) -> list[str]:
    """Return the words that set this value on the command line; none if it cannot be typed."""
    flag = declared.flag
    if not flag or value is None:
        return []
    if isinstance(value, bool):
        if value != declared.details.get("inverted", False):
            return [flag]
        return [f"--no-{flag[2:]}"] if _has_opposite(declared) else []
    if isinstance(value, Mapping):
        value = [f"{key}={item}" for key, item in value.items()]
    elif declared.details.get("refers_to") == "rows":
        value = [row + 1 for row in value]
    elif not _repeats(declared):
        value = [",".join(map(_quoted, value)) if isinstance(value, tuple) else value]
    return [word for item in value for word in (flag, str(item))]


def manual_table(*owners: type) -> str:
    """Return a Markdown table of these classes' settings, with flag, default and meaning."""
    rows = ["| setting | flag | default | meaning |", "|---|---|---|---|"]
    for declared in (entry for owner in owners for entry in declarations(owner) if entry.help):
        usage = declared.usage and f"`{declared.usage}`"
        if _has_opposite(declared) and declared.default is not False:
            usage += f", `--no-{declared.flag[2:]}`"
        rows.append(
            f"| `{declared.name}` | {usage} | `{declared.default!r}` | {_meaning(declared, '`')} |"
        )
    return "\n".join(rows)


def _meaning(declared: Declaration, quote: str = "") -> str:
    choices = ", ".join(f"{quote}{choice}{quote}" for choice in declared.choices)
    sentences = (
        declared.help,
        all(map(str.isalpha, declared.choices)) and choices and f"Choices: {choices}.",
        declared.flag and _repeats(declared) and "Repeatable.",
    )
    return " ".join(sentence for sentence in sentences if sentence)


def _repeats(declared: Declaration) -> bool:
    return ... in declared.arguments_of(tuple) or bool(declared.arguments_of(Mapping))


def _has_opposite(declared: Declaration) -> bool:
    return declared.types == (bool,) and not declared.details.get("inverted")


def _options(declared: Declaration) -> dict[str, Any]:
    if declared.types == (bool,):
        return {"action": BooleanOptionalAction if _has_opposite(declared) else "store_false"}
    options: dict[str, Any] = {
        "metavar": declared.usage.partition(" ")[2] or declared.name.upper(),
        "type": declared.details.get("parse", partial(_parsed, declared)),
    }
    if _repeats(declared):
        options["action"] = "append"
    elif declared.choices and len(declared.types) == 1:
        options["choices"] = declared.choices
    if bool in declared.types:
        options |= {"nargs": "?", "const": True}
    return options


def _parsed(declared: Declaration, text: str) -> Any:
    """Return one flag's value, or one item of it if the flag repeats."""
    parts = declared.arguments_of(tuple)
    try:
        if declared.arguments_of(Mapping):
            key, value = text.rsplit("=", 1)
            return key, declared.choices[declared.choices.index(value)]
        if declared.details.get("refers_to") == "rows":
            return int(text) - 1
        if ... in parts:
            return parts[0](text)
        if parts:
            cells = next(csv.reader([text], skipinitialspace=True), ())
            return tuple(kind(cell) for kind, cell in zip(parts, cells, strict=True))
        if declared.choices and not (int in declared.types and text.isdecimal()):
            return text
        return declared.types[0](text)
    except ValueError:
        raise ArgumentTypeError(f"write {declared.usage}. {_meaning(declared)}") from None


def _quoted(part: object) -> str:
    text = str(part)
    return '"' + text.replace('"', '""') + '"' if {",", '"'} & set(text) else text
