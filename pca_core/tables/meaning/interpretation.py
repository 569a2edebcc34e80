"""The rules for roles, codes and totals, applied in their order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import msgspec
import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import Notice
from pca_core.tables.layout import no_rows
from pca_core.tables.meaning.codes import (
    Codes,
    about_codes,
    blank_codes,
    codes_by_column,
    find_codes,
    later_codes,
    round_bounds,
)
from pca_core.tables.meaning.column_stats import ColumnStats, Row
from pca_core.tables.meaning.columns import Columns
from pca_core.tables.meaning.roles import (
    ROWS_SAMPLED,
    Reason,
    about_roles,
    best_label,
    not_measurements,
    text_role,
)
from pca_core.tables.meaning.rows import Rows, first_rows
from pca_core.tables.meaning.totals import (
    about_subtotals,
    about_totals,
    find_subtotals,
    find_totals,
)
from pca_core.tables.numbers import Evidence, Kind, NumberFormat, as_text
from pca_core.tables.options import Role
from pca_core.tables.schema import Schema

COLUMNS_SEARCHED_FOR_SUBTOTALS = 50
MOSTLY_DATES = 0.8
_ROLE_FOR: dict[str, Role] = {"date": "date", "class": "group", "unnamed": "ignored"}


@dataclass(frozen=True, eq=False)
class Interpretation:
    schema: Schema
    rows: Rows
    """Without those that were left out."""
    left_out: Sequence[int]
    """Positions among the rows as they were read."""
    notices: tuple[Notice, ...]


@dataclass(frozen=True, eq=False)
class _Numbers:
    """What was decided about the numeric columns, by their place among those."""

    names: list[str]
    stats: ColumnStats
    reasons: Mapping[int, Reason]
    measured: Mask
    codes: Codes


@np.errstate(over="ignore", invalid="ignore")
def interpret(
    rows: Rows, columns: Columns, number_format: NumberFormat, evidence: Evidence
) -> Interpretation:
    """Totals would distort every other rule, so the columns are judged again without them."""
    policy = columns.reading.totals
    numbers = _judge(rows, columns, number_format)
    positions = np.arange(numbers.stats.rows)
    totals = _grand_totals(rows, numbers) if policy != "none" else []
    if totals:
        rows = rows.without([row.position for row in totals])
        positions = np.delete(positions, [row.position for row in totals])
        numbers = _judge(rows, columns, number_format)
    subtotals = _subtotals(rows, numbers) if policy != "none" else []
    if subtotals and policy == "all":
        rows = rows.without([row.position for row in subtotals])
        totals += [row._replace(position=int(positions[row.position])) for row in subtotals]
        numbers, subtotals = _judge(rows, columns, number_format), []

    identifiers = [columns.names[at] for at in np.flatnonzero(number_format.identifiers).tolist()]
    reasons: dict[str, Reason] = dict.fromkeys(identifiers, "identifier")
    reasons |= {numbers.names[at]: reason for at, reason in numbers.reasons.items()}
    notices = (
        *about_codes(numbers.codes, numbers.names),
        *about_totals(totals),
        *about_roles(reasons),
        *about_subtotals(subtotals),
    )
    schema = _schema(rows, columns, number_format, evidence, numbers, reasons)
    return Interpretation(schema, rows, sorted(row.position for row in totals), notices)


def _judge(rows: Rows, columns: Columns, number_format: NumberFormat) -> _Numbers:
    stats = reduce(ColumnStats.merge, rows.files)
    numeric = np.flatnonzero(number_format.numeric).tolist()
    names, written = [columns.names[at] for at in numeric], [columns.written[at] for at in numeric]
    found = not_measurements(stats, written, bool(number_format.numeric[0]), any(columns.written))
    reasons = {at: reason for at, reason in found.items() if names[at] not in columns.roles}
    measured = np.ones(len(names), bool)
    measured[list(reasons)] = False
    codes: Codes = {}
    if columns.reading.missing_codes:
        stored = {at: columns.stored[it] for at, it in enumerate(names) if it in columns.stored}
        codes = later_codes(stats, measured, stored) if stored else find_codes(stats, measured)
    # A blank column without a name is only a trailing separator.
    measured &= (stats.count > 0) | np.array([bool(name) for name in written], bool)
    measured &= np.array([columns.roles.get(name) != "supplementary" for name in names], bool)
    return _Numbers(names, stats, reasons, measured, codes)


def _grand_totals(rows: Rows, numbers: _Numbers) -> list[Row]:
    """Of the whole table, and of each of its files."""
    found = {
        row.position: row for row in find_totals(numbers.stats, numbers.measured, numbers.codes)
    }
    start = 0
    for stats in rows.files if len(rows.files) > 1 else ():
        codes = {key: stats.outer[key] for key in numbers.codes}
        for row in find_totals(stats, numbers.measured, codes):
            found[start + row.position] = row._replace(position=start + row.position)
        start += stats.rows
    return [found[position] for position in sorted(found)]


def _subtotals(rows: Rows, numbers: _Numbers) -> list[Row]:
    """A long table is searched to its end only if its first rows hold any."""
    searched = np.flatnonzero(numbers.measured)[:COLUMNS_SEARCHED_FOR_SUBTOTALS]
    places = {column: place for place, column in enumerate(searched.tolist())}

    def among_first(count: int) -> list[Row]:
        chunk = first_rows(rows, count, searched)
        blank_codes(chunk.numbers, [(places[at], it) for at, it in numbers.codes if at in places])
        return find_subtotals(chunk, np.ones(len(searched), bool))

    found = among_first(ROWS_SAMPLED)
    return among_first(numbers.stats.rows) if found and numbers.stats.rows > ROWS_SAMPLED else found


def _schema(
    rows: Rows,
    columns: Columns,
    number_format: NumberFormat,
    evidence: Evidence,
    numbers: _Numbers,
    reasons: Mapping[str, Reason],
) -> Schema:
    names, numeric = columns.names, number_format.numeric
    head = first_rows(rows, ROWS_SAMPLED, np.array(list(numbers.reasons), np.intp))
    texts = dict(
        zip((names[at] for at in np.flatnonzero(~numeric).tolist()), head.texts, strict=True)
    )
    for at, values in zip(numbers.reasons, head.numbers, strict=True):
        texts[numbers.names[at]] = as_text(values)
    roles = {name: text_role(text) for name, text in texts.items()}
    dates = ~numeric & (evidence.counts[Kind.DATE] > MOSTLY_DATES * evidence.filled)
    roles |= {names[at]: "date" for at in np.flatnonzero(dates).tolist()}
    roles |= {name: _ROLE_FOR[reason] for name, reason in reasons.items() if reason in _ROLE_FOR}
    roles |= {numbers.names[at]: "measurement" for at in np.flatnonzero(numbers.measured).tolist()}
    roles |= columns.roles
    if not roles:
        raise no_rows()

    codes = {
        numbers.names[at]: it for at, it in codes_by_column(numbers.codes, numbers.stats).items()
    }
    if columns.reading.missing_codes:
        for name, column in columns.stored.items():
            codes[name] = tuple(sorted({*column.codes, *codes.get(name, ())}))
    stats = numbers.stats
    bounds = dict(zip(numbers.names, round_bounds(stats.inner_low, stats.inner_high), strict=True))
    rules = {**reasons, **columns.rules}
    described = tuple(
        msgspec.structs.replace(
            number_format.schema_of(at, name, roles[name]),
            rule=rules.get(name, ""),
            codes=codes.get(name, ()) if name not in texts else (),
            bounds=bounds.get(name) if name not in texts else None,
        )
        for at, name in enumerate(names)
        if name in roles
    )
    labels = [column.name for column in described if column.role == "label"]
    label = labels[0] if labels else None
    if len(labels) > 1:
        numbered = {
            names[at] for at in np.flatnonzero(number_format.identifiers | numeric).tolist()
        }
        chosen = [name for name in labels if name in columns.roles] or labels
        label = best_label({name: texts[name] for name in chosen}, numbered)
    reading = columns.reading
    if reading.decimal is None and (reading.separator or number_format.comma.any()):
        reading = replace(reading, decimal="," if number_format.comma.any() else ".")
    return Schema(described, reading, label)
