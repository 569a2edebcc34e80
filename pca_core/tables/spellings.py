"""Levels that were typed in more than one way: Yes, yes and YES are one answer."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import pandas as pd

from pca_core.notices import N_, Notice, Value
from pca_core.tables.rule import Message, Rule
from pca_core.tables.table import Table

_CASE_MATTERS = re.compile(r".|(?:([a-z])\W?\1\W*)+", re.IGNORECASE)
"""Alleles and genotypes: A and a, AA and Aa, AaBb."""
_SPACES = re.compile(r"(?<!\d) | (?!\d)")
"""1 10 is not 11 0."""
_MERGED = N_(
    "Groups that differ only in capital letters or spaces were counted as one ({changes})."
)
SPELLINGS = Rule(
    "spellings",
    None,
    Message("levels_respelled", _MERGED, N_("Keep them apart")),
    "0.3.0",
    "Groups that differ only in case or spaces are one: `North` and `north`, not `AA` and `Aa`.",
)


def spelling_key(level: str) -> str:
    """Return a key that all spellings of a level share. Mixed case, as in mM, is kept."""
    typed = level in (level.lower(), level.upper(), level.title(), level.capitalize())
    return level.lower() if typed and not _CASE_MATTERS.fullmatch(level) else level


def respellings(column: pd.Series, key: Callable[[str], str] = spelling_key) -> dict[str, str]:
    """Map each rarer spelling to the commonest one of its level."""
    # Spellings differ only in case and spaces, which is quicker to see than the `key`.
    distinct = column.unique().tolist()
    if len({"".join(str(level).casefold().split()) for level in distinct}) == len(distinct):
        return {}
    usual: dict[str, str] = {}
    levels = [level for level in column.value_counts().index.tolist() if isinstance(level, str)]
    spelled = {level: usual.setdefault(key(level), level) for level in levels}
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


def with_one_spelling(table: Table, groups: Iterable[str] | None = None) -> Table:
    """Return the table with each group under its commonest spelling, in these or all columns."""
    names = table.columns_with("group") if groups is None else groups
    if not SPELLINGS.is_on(table.reading.without_rules):
        return table
    columns = table.select(list(names)).items()
    found = {name: wrong for name, cells in columns if (wrong := respellings(cells, _unspaced))}
    if not found:
        return table
    changes = tuple(f"{name}: {old} → {new}" for name in found for old, new in found[name].items())
    notices = (*table.notices, SPELLINGS.notice(changes=changes))
    return replace(table, frame=table.frame.replace(found), notices=notices)


def _unspaced(level: str) -> str:
    return _SPACES.sub("", spelling_key(" ".join(level.split())))
