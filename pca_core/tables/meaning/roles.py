"""Which columns of numbers are no measurements, and what they are instead."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import Nn_, Notice, Template, Value
from pca_core.tables.meaning import descriptors, keys
from pca_core.tables.meaning.candidates import Candidates
from pca_core.tables.meaning.programs import programs_own
from pca_core.tables.numbers import measure_anyway
from pca_core.tables.options import Role

FEWEST_MEASUREMENTS = 2


@dataclass(frozen=True)
class Finding:
    """What a column turned out to be. Columns with one finding share a notice and its undo."""

    code: str
    role: Role | None
    """None for a label or a group, as its values would be if they were text."""
    wording: Template


IDENTIFIER = Finding(
    "identifier",
    None,
    Nn_(
        "{columns} numbers or identifies the rows, so it is no measurement.",
        "{columns} number or identify the rows, so they are no measurements.",
    ),
)
OLD_ROW_NAMES = Finding(
    "row_name",
    None,
    Nn_(
        "{columns} holds the row names of an earlier file, so it is not analysed.",
        "{columns} hold the row names of earlier files, so they are not analysed.",
    ),
)
DATE = Finding(
    "date",
    "date",
    Nn_(
        "{columns} holds dates or times, so it is not analysed.",
        "{columns} hold dates or times, so they are not analysed.",
    ),
)
CLASS = Finding(
    "class",
    "group",
    Nn_(
        "{columns} holds the numbers of groups, so it is no measurement.",
        "{columns} hold the numbers of groups, so they are no measurements.",
    ),
)
UNNAMED = Finding(
    "unnamed",
    "ignored",
    Nn_(
        "{columns} has no name and few values, so it is not analysed.",
        "{columns} have no name and few values, so they are not analysed.",
    ),
)
PROGRAM = Finding(
    "program",
    "ignored",
    Nn_(
        "{columns} is a record kept by the program that made the file, so it is no measurement.",
        "{columns} are records kept by the program that made the file, so they are no "
        "measurements.",
    ),
)
TWIN = Finding(
    "twin",
    "ignored",
    Nn_(
        "{columns} only repeats a text column in numbers, so it is no measurement.",
        "{columns} only repeat text columns in numbers, so they are no measurements.",
    ),
)
DESIGN = Finding(
    "design",
    None,
    Nn_(
        "{columns} numbers a part of the study's design, so it is no measurement.",
        "{columns} number parts of the study's design, so they are no measurements.",
    ),
)
RANK = Finding(
    "rank",
    "supplementary",
    Nn_(
        "{columns} is a rank, so it does not shape the components.",
        "{columns} are ranks, so they do not shape the components.",
    ),
)
COORDINATE = Finding(
    "coordinate",
    "supplementary",
    Nn_(
        "{columns} is a map coordinate, so it does not shape the components.",
        "{columns} are map coordinates, so they do not shape the components.",
    ),
)


@dataclass(frozen=True)
class RoleRule:
    name: str
    """Stored in schemas, and switched off through `ReadOptions.without_rules`."""
    test: Callable[[Candidates], Mask]
    finding: Finding
    yields: bool = False
    """Whether it gives way where too few measurements would be left without these columns."""


NAMED_IDENTIFIER = RoleRule("identifier", keys.named_identifiers, IDENTIFIER)
ROLE_RULES = (
    RoleRule("unnamed", keys.stray_cells, UNNAMED),
    RoleRule("date", keys.dates, DATE),
    RoleRule("calendar", keys.calendar_parts, DATE),
    NAMED_IDENTIFIER,
    RoleRule("counted_years", keys.counted_years, DATE),
    RoleRule("counter", keys.counters, IDENTIFIER),
    RoleRule("class", descriptors.classes, CLASS),
    RoleRule("blank_corner", keys.blank_corner, IDENTIFIER),
    RoleRule("serial", keys.serials, IDENTIFIER),
    RoleRule("saved_row_names", keys.saved_row_names, OLD_ROW_NAMES, yields=True),
    RoleRule("program_columns", programs_own, PROGRAM),
    RoleRule("twin_of_text", descriptors.twins, TWIN, yields=True),
    RoleRule("class_code", descriptors.class_codes, CLASS, yields=True),
    RoleRule("design", descriptors.design, DESIGN, yields=True),
    RoleRule("rank", descriptors.ranks, RANK, yields=True),
    RoleRule("coordinates", descriptors.coordinates, COORDINATE, yields=True),
)
"""The first rule that claims a column decides it."""


def not_measurements(table: Candidates, without_rules: Collection[str]) -> dict[int, RoleRule]:
    """By place among the numeric columns."""
    found: dict[int, RoleRule] = {}
    left = table.stats.count > 0
    for rule in ROLE_RULES if table.undecided.any() else ():
        if rule.name in without_rules:
            continue
        claimed = rule.test(table) & left
        if not rule.yields or np.count_nonzero(left & ~claimed) >= FEWEST_MEASUREMENTS:
            found |= dict.fromkeys(np.flatnonzero(claimed).tolist(), rule)
            left &= ~claimed
    return dict(sorted(found.items()))


def about_roles(rules: Mapping[str, RoleRule]) -> list[Notice]:
    notices = []
    for finding in dict.fromkeys(rule.finding for rule in ROLE_RULES):
        if columns := tuple(name for name, rule in rules.items() if rule.finding is finding):
            values: dict[str, Value] = {"count": len(columns), "columns": columns}
            code, undo = f"{finding.code}_columns", measure_anyway(columns)
            notices.append(Notice(code, finding.wording, values, undo, "changed"))
    return notices
