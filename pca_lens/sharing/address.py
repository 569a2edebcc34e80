"""Choices as query parameters, so that a sample's address is already its link."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from pca_core.notices import InputError
from pca_lens.choices import Choices
from pca_lens.sharing import format_1
from pca_lens.sharing.payload import FORMAT, as_stored

VERSION = "v"


def to_address(sample: str, choices: Choices, start: Choices) -> dict[str, str]:
    """Return a sample's parameters, with the version of the defaults that they differ from."""
    parameters = to_parameters(choices, start)
    return {"sample": sample, **parameters, **({VERSION: str(FORMAT)} if parameters else {})}


def from_address(
    parameters: Mapping[str, str], sample: str, start: Choices
) -> tuple[Choices, tuple[str, ...]]:
    """Return the choices in a sample's address, and the names of unusable parameters.

    Choices with no version are those of format 1. A sample's name alone opens it as it is.
    """
    has_choices = parameters.keys() & start.flat()
    if has_choices and VERSION not in parameters and sample in format_1.SAMPLES:
        start = replace(start, view=format_1.VIEW)
    if has_choices and (version := parameters.get(VERSION, "1")) in ("1", "2"):
        start = as_stored(start, int(version))
    return from_parameters(parameters, start)


def to_parameters(choices: Choices, start: Choices | None = None) -> dict[str, str]:
    """Return a parameter for each choice that differs from `start`: plain text, or JSON."""
    defaults = (start or Choices()).flat()
    return {
        name: value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for name, value in choices.flat().items()
        if value != defaults[name]
    }


def from_parameters(
    parameters: Mapping[str, str], start: Choices | None = None
) -> tuple[Choices, tuple[str, ...]]:
    """Return the choices, and the names of the parameters whose values made no sense."""
    choices, unusable = start or Choices(), []
    for field, _value in choices.flat_fields():
        if field.name in parameters:
            try:
                value = _parsed(parameters[field.name], field.type)
                choices = choices.changed(**{field.name: value})
            except (msgspec.MsgspecError, InputError):
                unusable.append(field.name)
    return choices, tuple(unusable)


def _parsed(text: str, kind: Any) -> Any:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(text, kind)
    return msgspec.json.decode(text, type=kind)
