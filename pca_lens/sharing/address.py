"""Choices as query parameters, so that a sample's address is already its link."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import msgspec

from pca_core.notices import InputError
from pca_lens.choices import Choices
from pca_lens.sharing import format_1
from pca_lens.sharing.payload import FORMAT

VERSION = "v"


def to_address(sample: str, choices: Choices, start: Choices) -> dict[str, str]:
    """Choices stand beside the version of the defaults from which they differ."""
    parameters = to_parameters(choices, start)
    return {"sample": sample, **parameters, **({VERSION: str(FORMAT)} if parameters else {})}


def from_address(
    parameters: Mapping[str, str], sample: str, start: Choices
) -> tuple[Choices, tuple[str, ...]]:
    """Choices with no version are those of format 1. A sample's name alone opens it as it is."""
    has_choices = any(name in parameters for part in vars(start).values() for name in vars(part))
    if has_choices and VERSION not in parameters and sample in format_1.SAMPLES:
        start = replace(start, view=format_1.VIEW)
    return from_parameters(parameters, start)


def to_parameters(choices: Choices, start: Choices | None = None) -> dict[str, str]:
    """One parameter for each choice that differs from `start`: text as it is, the rest as JSON."""
    parameters = {}
    for name, default in vars(start or Choices()).items():
        part = getattr(choices, name)
        for field in fields(part):
            value = getattr(part, field.name)
            if value != getattr(default, field.name):
                is_text = isinstance(value, str)
                parameters[field.name] = value if is_text else msgspec.json.encode(value).decode()
    return parameters


def from_parameters(
    parameters: Mapping[str, str], start: Choices | None = None
) -> tuple[Choices, tuple[str, ...]]:
    """The choices, and the names of the parameters whose values made no sense."""
    unusable: list[str] = []

    def filled(part: Any) -> Any:
        for field in fields(part):
            if field.name in parameters:
                try:
                    part = replace(
                        part, **{field.name: _parsed(parameters[field.name], field.type)}
                    )
                except (msgspec.MsgspecError, InputError):
                    unusable.append(field.name)
        return part

    start = start or Choices()
    choices = Choices(filled(start.reading), filled(start.settings), filled(start.view))
    return choices, tuple(unusable)


def _parsed(text: str, kind: Any) -> Any:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(text, kind)
    return msgspec.json.decode(text, type=kind)
