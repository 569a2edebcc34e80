"""Reporting how far long work has come."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]
"""Is told the share of the work that is done, from 0 to 1. It stops the work by raising."""


def stretch(progress: Progress | None, start: float, end: float) -> Progress | None:
    """Return a callback for the part of the work from `start` to `end` of the whole."""
    if progress is None:
        return None
    return lambda done: progress(min(end, start + done * (end - start)))
