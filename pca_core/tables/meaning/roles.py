"""The rules for columns of numbers that are no measurements, and what they are instead."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, Nn_, Notice
from pca_core.tables.meaning import role_evidence as find
from pca_core.tables.meaning.numeric_columns import NumericColumns
from pca_core.tables.meaning.patterns import looks_measured
from pca_core.tables.numbers import IDENTIFIER_RULE, NAME_NEEDS_VALUES, measure_anyway
from pca_core.tables.options import Role
from pca_core.tables.rule import Message, Rule, in_force, report

MIN_MEASUREMENTS = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class RoleRule(Rule[Callable[[NumericColumns], Mask]]):
    """A rule that gives the columns that it takes another role."""

    role: Role | None = None
    """None for a label or a group, as its values would be if they were text."""
    weak: bool = False
    """It takes nothing if too few measurements would be left."""
    by_name: bool = False
    """It rests on the name, so it gives way to values that look measured."""


_UNDO = N_("Use as measurements")
_IDENTIFIER = Message(
    "identifier_columns",
    Nn_(
        "{columns} holds row numbers or identifiers, so it is no measurement.",
        "{columns} hold row numbers or identifiers, so they are no measurements.",
    ),
    _UNDO,
)
_OLD_ROW_NAMES = Message(
    "row_name_columns",
    Nn_(
        "{columns} holds the row names of an earlier file, so it is not analysed.",
        "{columns} hold the row names of earlier files, so they are not analysed.",
    ),
    _UNDO,
)
_DATE = Message(
    "date_columns",
    Nn_(
        "{columns} holds dates or times, so it is not analysed.",
        "{columns} hold dates or times, so they are not analysed.",
    ),
    _UNDO,
)
_CLASS = Message(
    "class_columns",
    Nn_(
        "{columns} holds the numbers of groups, so it is no measurement.",
        "{columns} hold the numbers of groups, so they are no measurements.",
    ),
    _UNDO,
)
_UNNAMED = Message(
    "unnamed_columns",
    Nn_(
        "{columns} has no name and few values, so it is not analysed.",
        "{columns} have no name and few values, so they are not analysed.",
    ),
    _UNDO,
)
_PROGRAM = Message(
    "program_columns",
    Nn_(
        "{columns} is a record kept by the program that made the file, so it is no measurement.",
        "{columns} are records kept by the program that made the file, so they are no "
        "measurements.",
    ),
    _UNDO,
)
_COPY = Message(
    "twin_columns",
    Nn_(
        "{columns} only repeats a text column in numbers, so it is no measurement.",
        "{columns} only repeat text columns in numbers, so they are no measurements.",
    ),
    _UNDO,
)
_DESIGN = Message(
    "design_columns",
    Nn_(
        "{columns} numbers a part of the study's design, so it is no measurement.",
        "{columns} number parts of the study's design, so they are no measurements.",
    ),
    _UNDO,
)
_RANK = Message(
    "rank_columns",
    Nn_(
        "{columns} is a rank, so it does not shape the components.",
        "{columns} are ranks, so they do not shape the components.",
    ),
    _UNDO,
)
_MAP = Message(
    "coordinate_columns",
    Nn_(
        "{columns} is a map coordinate, so it does not shape the components.",
        "{columns} are map coordinates, so they do not shape the components.",
    ),
    _UNDO,
)

ROLE_RULES = (
    RoleRule("unnamed", find.stray_cells, _UNNAMED, "0.1.0", role="ignored"),
    RoleRule("date", find.dates, _DATE, "0.1.0", role="date"),
    RoleRule("calendar", find.calendar_parts, _DATE, "0.1.0", role="date", by_name=True),
    IDENTIFIER := RoleRule(
        IDENTIFIER_RULE, find.named_identifiers, _IDENTIFIER, "0.1.0", by_name=True
    ),
    RoleRule("counted_years", find.counted_years, _DATE, "0.1.0", role="date"),
    RoleRule("counter", find.counters, _IDENTIFIER, "0.1.0"),
    RoleRule("class", find.classes, _CLASS, "0.1.0", role="group", by_name=True),
    RoleRule("blank_corner", find.blank_corner, _IDENTIFIER, "0.1.0"),
    RoleRule("serial", find.serials, _IDENTIFIER, "0.1.0"),
    RoleRule("saved_row_names", find.saved_row_names, _OLD_ROW_NAMES, "0.2.0", weak=True),
    RoleRule("program_columns", find.program_columns, _PROGRAM, "0.2.0", role="ignored"),
    RoleRule("twin_of_text", find.copies_of_text, _COPY, "0.2.0", role="ignored", weak=True),
    RoleRule(
        "class_code", find.class_codes, _CLASS, "0.2.0", role="group", weak=True, by_name=True
    ),
    RoleRule("design", find.design, _DESIGN, "0.2.0", weak=True, by_name=True),
    RoleRule("rank", find.ranks, _RANK, "0.2.0", role="supplementary", weak=True),
    RoleRule("coordinates", find.coordinates, _MAP, "0.2.0", role="supplementary", weak=True),
)
"""The first rule that takes a column decides it."""


def find_roles(table: NumericColumns, without_rules: Collection[str]) -> dict[int, RoleRule]:
    """The rule that takes each column, by its place among the numeric ones."""
    taken: dict[int, RoleRule] = {}
    left = table.stats.count > 0
    for rule in ROLE_RULES if table.undecided.any() else ():
        found = rule.find(table) & left
        if rule.by_name and NAME_NEEDS_VALUES.is_on(without_rules):
            found &= ~table.where(partial(looks_measured, table), found & table.whole)
        if not rule.weak or np.count_nonzero(left & ~found) >= MIN_MEASUREMENTS:
            taken |= dict.fromkeys(np.flatnonzero(found).tolist(), rule)
            left &= ~found
    return in_force(dict(sorted(taken.items())), without_rules)


def about_roles(taken: Mapping[str, RoleRule]) -> list[Notice]:
    """The notices about these columns. Their undo gives roles, which the Data page can show."""
    notices = report(ROLE_RULES, taken, lambda names: {"count": len(names), "columns": (*names,)})
    return [
        replace(notice, remedy=measure_anyway(cast(tuple[str, ...], notice.values["columns"])))
        for notice in notices
    ]
