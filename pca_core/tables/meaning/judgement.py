"""The rules for roles and codes, applied to the numeric columns of some rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from pca_core.arrays import Mask
from pca_core.tables.meaning.candidates import Candidates
from pca_core.tables.meaning.code_rules import Key
from pca_core.tables.meaning.codes import CodeRule, Codes, count_cells, find_codes
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.columns import Columns
from pca_core.tables.meaning.roles import RoleRule, not_measurements
from pca_core.tables.meaning.rows import Rows, head_of
from pca_core.tables.numbers import Chunk, NumberFormat
from pca_core.tables.options import NUMERIC_ROLES
from pca_core.tables.schema import CHOSEN

MADE_FROM_TEXT = ("answer scales", "durations")


@dataclass(frozen=True, eq=False)
class Judgement:
    """What the rules find, before a person's undos: so that undoing one moves no other."""

    names: list[str]
    table: Candidates
    head: Chunk
    claimed: Mapping[int, RoleRule]
    measured: Mask
    """Columns that no rule claims and that nobody made supplementary."""
    code_rules: Mapping[Key, CodeRule]
    codes: Codes


def judge(rows: Rows, columns: Columns, number_format: NumberFormat) -> Judgement:
    stats, head = reduce(ColumnStats.merge, rows.files), head_of(rows)
    numeric = np.flatnonzero(number_format.numeric).tolist()
    names, written = [columns.names[at] for at in numeric], [columns.written[at] for at in numeric]
    text_names = (columns.names[at] for at in np.flatnonzero(~number_format.numeric).tolist())
    open_to_rules = np.array([columns.rules.get(name, CHOSEN) == CHOSEN for name in names], bool)
    # Answers in words and durations became numbers only because they are measurements.
    worded = {at for at, it in number_format.notations.items() if it.rule in MADE_FROM_TEXT}
    written_as_numbers = np.array([at not in worded for at in numeric], bool)
    table = Candidates(
        stats,
        written,
        open_to_rules & written_as_numbers & (stats.count > 0),
        head.numbers,
        dict(zip(text_names, head.texts, strict=True)),
        columns.written,
        bool(number_format.numeric[0]),
        rows.files,
    )
    claimed = not_measurements(table, columns.reading.without_rules)
    measured, as_text = np.ones(len(names), bool), np.zeros(len(names), bool)
    for at, rule in claimed.items():
        measured[at] = False
        as_text[at] = columns.roles.get(names[at], rule.finding.role) not in NUMERIC_ROLES
    rules: dict[Key, CodeRule] = {}
    if columns.reading.missing_codes:
        stored = {at: columns.stored[it] for at, it in enumerate(names) if it in columns.stored}
        rules = find_codes(table, ~as_text & written_as_numbers, stored)
    # A blank column without a name is only a trailing separator.
    measured &= (stats.count > 0) | np.array(list(map(bool, written)), bool)
    measured &= np.array([columns.roles.get(name) != "supplementary" for name in names], bool)
    return Judgement(names, table, head, claimed, measured, rules, count_cells(rules, table, rows))
