"""The rules for roles, codes and totals, applied in their order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress, repeat
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.arrays import Floats, Mask, Texts, is_among, name_mask
from pca_core.notices import Notice
from pca_core.tables.layout import no_rows
from pca_core.tables.meaning.code_evidence import CodeKey
from pca_core.tables.meaning.codes import (
    CodeCounts,
    CodeRule,
    about_codes,
    codes_by_column,
    count_cells,
    find_codes,
    round_bounds,
)
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.columns import FROM_FORMAT, KnownColumns
from pca_core.tables.meaning.doubts import find_doubts
from pca_core.tables.meaning.numeric_columns import NumericColumns
from pca_core.tables.meaning.personal import PERSONAL
from pca_core.tables.meaning.roles import IDENTIFIER, RoleRule, about_roles, find_roles
from pca_core.tables.meaning.rows import TableRows, first_rows
from pca_core.tables.meaning.summary_rows import find_summary_rows
from pca_core.tables.meaning.texts import REGION_NA, best_label, text_role
from pca_core.tables.numbers import Chunk, Evidence, Indices, Kind, NumberFormat, as_text
from pca_core.tables.numbers import rules as number_rules
from pca_core.tables.options import NUMERIC_ROLES
from pca_core.tables.rule import in_force
from pca_core.tables.schema import CHOSEN, ColumnSchema, Schema

MIN_DATE_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Interpretation:
    """What the rules made of a table."""

    schema: Schema
    left_out: Sequence[int]
    """Positions among the rows as they were read."""
    notices: tuple[Notice, ...]


@dataclass(frozen=True, eq=False)
class _ColumnFindings:
    """What the rules for roles and codes find. Columns go by their place among the numeric ones."""

    names: list[str]
    table: NumericColumns
    head: Chunk
    role_rules: Mapping[int, RoleRule]
    measured: Mask
    """Columns that no rule takes and that nobody made supplementary."""
    code_rules: Mapping[CodeKey, CodeRule]
    codes: CodeCounts
    """Also those that a person keeps, so that keeping them changes no total."""


@np.errstate(over="ignore", invalid="ignore", divide="ignore")
def interpret(
    rows: TableRows, columns: KnownColumns, number_format: NumberFormat, evidence: Evidence
) -> Interpretation:
    """Decide the roles, the codes for missing values and the total rows, which leave `rows`."""
    reading, found = columns.reading, _examine(rows, columns, number_format)
    off, seen = reading.without_rules, (found.table.stats, found.head, found.measured, found.codes)
    left_out, about_rows = find_summary_rows(rows, reading, *seen)
    if left_out:
        # Totals distort every other rule, so the columns are examined again without them.
        rows.drop(left_out)
        found = _examine(rows, columns, number_format)

    codes = {key: cells for key, cells in found.codes.items() if found.code_rules[key].is_on(off)}
    numeric = np.flatnonzero(number_format.numeric)
    padded = np.flatnonzero(number_format.identifiers).tolist()
    taken = in_force(dict.fromkeys(padded, IDENTIFIER), off)
    taken |= {int(numeric[place]): rule for place, rule in found.role_rules.items()}
    taken = {column: rule for column, rule in taken.items() if not columns.roles[column]}
    schema = _schema(found, columns, number_format, evidence, taken, codes)
    assumed = columns.rules[numeric] == FROM_FORMAT
    doubts = find_doubts(found.table, found.measured, assumed, list(codes), found.names)
    chosen = {columns.names[column] for column in np.flatnonzero(columns.rules == CHOSEN).tolist()}
    doubts = tuple(doubt for doubt in doubts if doubt.column not in chosen)
    schema = msgspec.structs.replace(schema, doubts=doubts)
    personal = tuple([column.name for column in schema.columns if column.rule == PERSONAL.name])
    notices = (
        *about_codes(codes, found.code_rules, found.names),
        *about_rows,
        *about_roles({columns.names[column]: rule for column, rule in taken.items()}),
        *([PERSONAL.notice(count=len(personal), columns=personal)] if personal else ()),
    )
    return Interpretation(schema, left_out, notices)


def _examine(
    rows: TableRows, columns: KnownColumns, number_format: NumberFormat
) -> _ColumnFindings:
    """Run the rules for roles, and then those for codes in the columns that stay numbers."""
    stats, head = reduce(ColumnStats.merge, rows.files), first_rows(rows)
    numeric = np.flatnonzero(number_format.numeric)
    others = np.flatnonzero(~number_format.numeric).tolist()
    is_numeric, roles = number_format.numeric.tolist(), columns.roles[numeric]
    names, written = (list(compress(all_, is_numeric)) for all_ in (columns.names, columns.written))
    undecided = ~roles.astype(bool) | (columns.rules[numeric] == CHOSEN)
    # Identifiers are numeric only if that rule is off, and then they fall to no other.
    undecided &= ~number_format.identifiers[numeric]
    # Answers in words and durations became numbers only because they are measurements.
    worded = [
        column
        for column, notation in number_format.notations.items()
        if notation.rule in (number_rules.SCALES.name, number_rules.DURATIONS.name)
    ]
    in_digits = ~np.isin(numeric, worded)
    table = NumericColumns(
        stats,
        written,
        undecided & in_digits & (stats.count > 0),
        head.numbers,
        {columns.names[column]: text for column, text in zip(others, head.texts, strict=True)},
        columns.written,
        bool(number_format.numeric[0]),
        rows.files,
    )
    role_rules = find_roles(table, columns.reading.without_rules)
    # A blank column without a name is only a trailing separator.
    measured, may_hold_codes = stats.count > 0, in_digits.copy()
    measured[~measured] = [bool(written[place]) for place in np.flatnonzero(~measured).tolist()]
    measured &= roles != "supplementary"
    for column, rule in role_rules.items():
        measured[column] = False
        may_hold_codes[column] &= (roles[column] or rule.role) in NUMERIC_ROLES
    code_rules: dict[CodeKey, CodeRule] = {}
    if columns.reading.missing_codes:
        stored = {
            column: columns.stored[name]
            for column, name in enumerate(names if columns.stored else ())
            if name in columns.stored
        }
        code_rules = {
            (column, code): rule
            for (column, code), rule in find_codes(table, may_hold_codes, stored).items()
            if (names[column], code) not in columns.kept_codes
        }
    codes = count_cells(code_rules, table, rows)
    return _ColumnFindings(names, table, head, role_rules, measured, code_rules, codes)


def _schema(
    found: _ColumnFindings,
    columns: KnownColumns,
    number_format: NumberFormat,
    evidence: Evidence,
    taken: Mapping[int, RoleRule],
    codes: CodeCounts,
) -> Schema:
    """The schema that these decisions make."""
    names, numeric = columns.names, np.flatnonzero(number_format.numeric)
    texts = dict(
        zip(np.flatnonzero(~number_format.numeric).tolist(), found.head.texts, strict=True)
    )
    for place in found.role_rules:
        if (column := int(numeric[place])) in taken:
            texts[column] = as_text(found.head.numbers[place])
    roles, rules = np.full((2, len(names)), "", object)
    roles[list(texts)] = list(map(text_role, texts.values()))
    mostly_dates = evidence.counts[Kind.DATE] > MIN_DATE_SHARE * evidence.filled
    roles[mostly_dates & ~number_format.numeric] = "date"
    for column, notation in number_format.notations.items():
        if notation.rule == number_rules.NEVER_DETECTED.name:
            rules[column] = notation.rule
    for column, rule in taken.items():
        roles[column], rules[column] = rule.role or roles[column], rule.name
    roles[numeric[found.measured]] = "measurement"
    given = columns.roles.astype(bool)
    roles, rules = np.where(given, columns.roles, roles), np.where(given, columns.rules, rules)
    if not roles.any():
        raise no_rows()

    if PERSONAL.is_on(columns.reading.without_rules):
        places = {names[column]: column for column in texts}
        named_texts = {name: texts[column] for name, column in places.items()}
        named_roles = {name: roles[column] for name, column in places.items()}
        for name in PERSONAL.find(named_texts, named_roles, found.table):
            if rules[places[name]] != CHOSEN and name not in columns.stored:
                rules[places[name]] = PERSONAL.name
    bounds = np.full((2, len(names)), np.nan)
    bounds[:, numeric] = round_bounds(found.table.stats, codes)
    keeps_na = {
        column: _keeps_na(names[column], text, columns)
        for column, text in texts.items()
        if roles[column] not in (*NUMERIC_ROLES, "label")
    }
    codes_of = _codes_of(found, columns, codes)
    kept = _described(names, number_format, roles, rules, codes_of, bounds, keeps_na)
    reading = columns.reading
    if reading.decimal is None and (reading.separator or number_format.comma.any()):
        reading = replace(reading, decimal="," if number_format.comma.any() else ".")
    labels = np.flatnonzero((roles == "label") & (rules != PERSONAL.name))
    return Schema(kept, reading, _label(labels[given[labels]], labels, texts, names, taken))


def _described(
    names: Sequence[str],
    number_format: NumberFormat,
    roles: Texts,
    rules: Texts,
    codes: Mapping[str, tuple[float, ...]],
    bounds: Floats,
    keeps_na: Mapping[int, bool],
) -> tuple[ColumnSchema, ...]:
    """Describe the columns that have a role. They may be 100,000, so it goes field by field."""

    def by_column(some: Mapping[int, object], default: object) -> Iterable[object]:
        return map(some.get, range(len(names)), repeat(default)) if some else repeat(default)

    is_numeric = is_among(roles, NUMERIC_ROLES)
    coded = np.flatnonzero(is_numeric & name_mask(names, codes)).tolist()
    fields: dict[str, Iterable[Any]] = {
        "name": names,
        "role": roles.tolist(),
        "rule": rules.tolist(),
        "decimal": number_format.decimals,
        "unit": by_column(number_format.reading.units, ""),
        "codes": by_column({column: codes[names[column]] for column in coded}, ()),
        "bounds": _ranges(bounds, is_numeric),
        "na_is_a_name": by_column(keeps_na, False),
        "notation": by_column(number_format.notations, None),
        "sizes": _ranges(number_format.sizes, is_numeric),
        "stray_row": repeat(0),
    }
    ordered = (fields[field] for field in ColumnSchema.__struct_fields__)
    return tuple(compress(map(ColumnSchema, *ordered), fields["role"]))


def _ranges(ends: Floats, wanted: Mask) -> list[tuple[float, float] | None]:
    """Turn two rows of round numbers into pairs, of which equal ones are one object."""
    known = np.where(wanted & np.isfinite(ends).all(axis=0), ends, np.nan)
    places, distinct = pd.factorize(known[0] + 1j * known[1])
    pairs = [*zip(distinct.real.tolist(), distinct.imag.tolist(), strict=True), None]
    return list(np.fromiter(pairs, object)[places].tolist())


def _codes_of(
    found: _ColumnFindings, columns: KnownColumns, codes: CodeCounts
) -> dict[str, tuple[float, ...]]:
    by_place = codes_by_column(codes, found.table)
    codes_of = {found.names[place]: own for place, own in by_place.items()}
    for name, column in columns.stored.items() if columns.reading.missing_codes else ():
        codes_of[name] = tuple(sorted({*column.codes, *codes_of.get(name, ())}))
    return codes_of


def _keeps_na(name: str, text: pa.ChunkedArray, columns: KnownColumns) -> bool:
    if name in columns.stored:
        return columns.stored[name].na_is_a_name
    return REGION_NA.is_on(columns.reading.without_rules) and REGION_NA.find(name, text)


def _label(
    chosen: Indices,
    labels: Indices,
    texts: Mapping[int, pa.ChunkedArray],
    names: Sequence[str],
    numbered: Collection[int],
) -> str | None:
    if len(labels) < 2:
        return names[labels[0]] if len(labels) else None
    candidates = {names[column]: texts[column] for column in chosen.tolist() or labels.tolist()}
    return best_label(candidates, {names[column] for column in numbered})
