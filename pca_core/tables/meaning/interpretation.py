"""The rules for roles, codes and totals, applied in their order."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
import pyarrow as pa

from pca_core.notices import Notice
from pca_core.tables.layout import no_rows
from pca_core.tables.meaning.codes import Codes, about_codes, codes_by_column, round_bounds
from pca_core.tables.meaning.columns import Columns
from pca_core.tables.meaning.judgement import Judgement, judge
from pca_core.tables.meaning.roles import NAMED_IDENTIFIER, RoleRule, about_roles
from pca_core.tables.meaning.rows import Rows, part_of
from pca_core.tables.meaning.subtotals import SUBTOTALS, about_subtotals, find_subtotals
from pca_core.tables.meaning.texts import best_label, na_is_a_name, text_role
from pca_core.tables.meaning.totals import Ends, Summary, about_totals, find_totals
from pca_core.tables.numbers import Evidence, Kind, NumberFormat, as_text
from pca_core.tables.options import NUMERIC_ROLES, Role
from pca_core.tables.schema import ColumnSchema, Schema

MOSTLY_DATES = 0.8
REGION_NA = "region_na"


@dataclass(frozen=True, eq=False)
class Interpretation:
    schema: Schema
    rows: Rows
    """Without those that were left out."""
    left_out: Sequence[int]
    """Positions among the rows as they were read."""
    notices: tuple[Notice, ...]


@np.errstate(over="ignore", invalid="ignore", divide="ignore")
def interpret(
    rows: Rows, columns: Columns, number_format: NumberFormat, evidence: Evidence
) -> Interpretation:
    """Totals would distort every other rule, so the columns are judged again without them."""
    reading, found = columns.reading, judge(rows, columns, number_format)
    totals, subtotals = _summaries(rows, found) if reading.totals != "none" else ([], [])
    totals = [row for row in totals if row.rule not in reading.without_rules]
    drops_subtotals = reading.totals == "all" and SUBTOTALS not in reading.without_rules
    left_out = sorted(row.position for row in totals + (subtotals if drops_subtotals else []))
    if left_out:
        rows = rows.without(left_out)
        found = judge(rows, columns, number_format)

    codes = {
        key: cells
        for key, cells in found.codes.items()
        if found.code_rules[key].name not in reading.without_rules
    }
    padded = (columns.names[at] for at in np.flatnonzero(number_format.identifiers).tolist())
    claimed = dict.fromkeys(padded, NAMED_IDENTIFIER)
    claimed |= {found.names[at]: rule for at, rule in found.claimed.items()}
    claimed = {name: rule for name, rule in claimed.items() if name not in columns.roles}
    notices = (
        *about_codes(codes, found.code_rules, found.names),
        *about_totals(totals),
        *about_subtotals(subtotals, drops_subtotals),
        *about_roles(claimed),
    )
    schema = _schema(found, columns, number_format, evidence, claimed, codes)
    return Interpretation(schema, rows, left_out, notices)


def _summaries(rows: Rows, found: Judgement) -> tuple[list[Summary], list[Summary]]:
    """The totals of the whole table and of each of its files, and then the subtotals."""
    stats, files, measured = found.table.stats, len(rows.files), found.measured
    whole = Ends.of(stats, found.head, measured, found.codes, files)
    totals, start = {row.position: row for row in find_totals(whole)}, 0
    for own in rows.files if files > 1 else ():
        codes = {key: own.outer[key] for key in found.codes}
        ends = Ends.of(own, part_of(found.head, slice(own.rows)), measured, codes, files)
        totals |= {row.position: row for row in find_totals(ends, start)}
        start += own.rows
    subtotals = find_subtotals(rows, stats, found.head, measured, found.codes, list(totals))
    return sorted(totals.values()), subtotals


def _schema(
    found: Judgement,
    columns: Columns,
    number_format: NumberFormat,
    evidence: Evidence,
    claimed: Mapping[str, RoleRule],
    codes: Codes,
) -> Schema:
    texts = dict(found.table.texts)
    for at in found.claimed:
        if found.names[at] in claimed:
            texts[found.names[at]] = as_text(found.head.numbers[at])
    roles = {name: text_role(text) for name, text in texts.items()}
    dates = ~number_format.numeric & (evidence.counts[Kind.DATE] > MOSTLY_DATES * evidence.filled)
    roles |= {columns.names[at]: "date" for at in np.flatnonzero(dates).tolist()}
    roles |= {name: rule.finding.role for name, rule in claimed.items() if rule.finding.role}
    roles |= {found.names[at]: "measurement" for at in np.flatnonzero(found.measured).tolist()}
    roles |= columns.roles
    if not roles:
        raise no_rows()

    rules = {name: rule.name for name, rule in claimed.items()} | dict(columns.rules)
    codes_of = _codes_of(found, columns, codes)
    bounds = dict(zip(found.names, round_bounds(found.table.stats, codes), strict=True))

    def described(at: int, name: str, role: Role) -> ColumnSchema:
        column = number_format.schema_of(at, name, role)
        rule = rules.get(name, column.rule)
        if role not in NUMERIC_ROLES:
            keeps_na = role != "label" and _keeps_na(name, texts[name], columns)
            return msgspec.structs.replace(column, rule=rule, na_is_a_name=keeps_na)
        return msgspec.structs.replace(
            column, rule=rule, codes=codes_of.get(name, ()), bounds=bounds.get(name)
        )

    kept = tuple(described(at, it, roles[it]) for at, it in enumerate(columns.names) if it in roles)
    reading = columns.reading
    if reading.decimal is None and (reading.separator or number_format.comma.any()):
        reading = replace(reading, decimal="," if number_format.comma.any() else ".")
    return Schema(kept, reading, _label(kept, texts, columns, numbered=claimed))


def _codes_of(found: Judgement, columns: Columns, codes: Codes) -> dict[str, tuple[float, ...]]:
    codes_of = {found.names[at]: its for at, its in codes_by_column(codes, found.table).items()}
    for name, column in columns.stored.items() if columns.reading.missing_codes else ():
        codes_of[name] = tuple(sorted({*column.codes, *codes_of.get(name, ())}))
    return codes_of


def _keeps_na(name: str, text: pa.ChunkedArray, columns: Columns) -> bool:
    if name in columns.stored:
        return columns.stored[name].na_is_a_name
    return REGION_NA not in columns.reading.without_rules and na_is_a_name(name, text)


def _label(
    described: Sequence[ColumnSchema],
    texts: Mapping[str, pa.ChunkedArray],
    columns: Columns,
    numbered: Collection[str],
) -> str | None:
    labels = [column.name for column in described if column.role == "label"]
    if len(labels) < 2:
        return next(iter(labels), None)
    chosen = [name for name in labels if name in columns.roles] or labels
    return best_label({name: texts[name] for name in chosen}, numbered)
