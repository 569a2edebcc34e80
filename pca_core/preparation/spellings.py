"""Levels that were typed in more than one way: Yes, yes and YES are one answer."""

import re
from collections.abc import Iterable

import pandas as pd

from pca_core.notices import N_, Notice, Value
from pca_core.tables import Table

_CASE_MATTERS = re.compile(r".|(?:([a-z])\W?\1\W*)+", re.IGNORECASE)
"""Alleles and genotypes: A and a, AA and Aa, AaBb."""


def spelling_key(level: str) -> str:
    """Return a key that all spellings of a level share. Mixed case, as in mM, is kept."""
    typed = level in (level.lower(), level.upper(), level.title(), level.capitalize())
    return level.lower() if typed and not _CASE_MATTERS.fullmatch(level) else level


def respellings(column: pd.Series) -> dict[str, str]:
    """Map each rarer spelling to the commonest one of its level."""
    usual: dict[str, str] = {}
    levels = [level for level in column.value_counts().index if isinstance(level, str)]
    spelled = {level: usual.setdefault(spelling_key(level), level) for level in levels}
    return {level: to for level, to in spelled.items() if level != to}


def spelling_notices(table: Table, categories: Iterable[str]) -> tuple[Notice, ...]:
    changes = tuple(
        f"{name}: {level} → {to}"
        for name in categories
        for level, to in respellings(table.frame[name]).items()
    )
    text = N_("Levels that differ only in capital letters were counted as one ({changes}).")
    values: dict[str, Value] = {"changes": changes}
    return (Notice("levels_respelled", text, values, level="changed"),) if changes else ()
