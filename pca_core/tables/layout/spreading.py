"""A long table is spread into one row for each name and one column for each variable."""

import re
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables import limits
from pca_core.tables.layout import rules
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.known_layouts import GENE_HEADING
from pca_core.tables.layout.long import LongTable, amount_columns
from pca_core.tables.layout.records import no_rows
from pca_core.tables.layout.reshaping import Reshaped
from pca_core.tables.layout.source import TableSource
from pca_core.tables.numbers import (
    TEXT,
    CellBlock,
    Evidence,
    Indices,
    Kind,
    ParseIssues,
    convert,
    decide,
    tidy,
)
from pca_core.tables.options import ReadOptions
from pca_core.tables.vocabulary import words

_UNIT = re.compile(r"(.* )?units?( code)?|uom|don vi( tinh| do)?|dvt")


def spread(source: TableSource, table: LongTable) -> TableSource:
    """Spread a long table. Columns that describe the rows stay; the others are left out."""
    header = unique_names(source.names)[0]
    rows = table.lines.joint(table.keys)
    firsts = np.unique(rows, return_index=True)[1]
    variables, variable_names = _variables(table, header)
    limits.check_cells(len(firsts), len(variable_names))
    others = [
        column for column in range(len(header)) if column not in (table.variable, table.value)
    ]
    kept = [
        column for column in others if column not in table.keys and table.describes_rows(column)
    ]
    kept = [*table.keys, *(column for column in kept if table.lines.count(column) > 1)]
    names = [header[column] for column in kept]
    top = [table.lines.cells(column).pick(firsts[None]) for column in kept]
    row_names = [part.column(0).to_pylist() for part in top[: len(table.keys)]]
    labels = row_names[0]
    if len(row_names) > 1:
        names.insert(0, ", ".join(names[: len(row_names)]))
        labels = [", ".join(map(tidy, row)) for row in zip(*row_names, strict=True)]
        top.insert(0, CellBlock.from_text(pa.array(labels, TEXT), 1, top[0].lines))
    # Lines without a name, such as a plate's empty wells, belong together in no row or column.
    named_rows = np.array([bool(name.strip(", ")) for name in labels])
    named = np.array(list(map(bool, variable_names)))
    unnamed = int(np.count_nonzero(~named_rows[rows] | ~named[variables]))
    if unnamed == len(rows):
        raise no_rows()
    places, size = variables * len(firsts) + rows, len(named) * len(firsts)
    cells, choice, replicated = _cells(table.lines.cells(table.value), places, size, source.reading)
    body = cells.pick(choice.reshape(len(named), -1)[np.ix_(named, named_rows)])
    columns = Reshaped(CellBlock.joined(top).keep(named_rows), [body])

    names += filter(None, variable_names)
    amounts = {header[column] for column in amount_columns(source)}
    roles = np.full(len(names), "", object)
    roles[columns.numeric] = "measurement"
    roles[[place for place, name in enumerate(names[: len(top)]) if name in amounts]] = (
        "supplementary"
    )
    roles[0] = "label"
    used = (header[table.keys[0]], header[table.variable], header[table.value])
    notices = (
        *source.notices,
        *reduce(ParseIssues.merge, map(ParseIssues.of, table.lines.blocks)).about_lines(),
        _about_spreading(names[0], used),
        *_about_replicates(replicated),
        *_about_unnamed(unnamed),
        *_about_unused(tuple(header[column] for column in others if column not in kept)),
    )
    counts = re.fullmatch(GENE_HEADING, words(used[1])) and columns.are_counts
    return TableSource(
        names,
        columns.pieces,
        len(body),
        replace(source.reading, long=used),
        notices,
        sheets=source.sheets,
        roles=roles,
        content="gene counts" if counts else None,
    )


def _variables(table: LongTable, header: list[str]) -> tuple[Indices, list[str]]:
    """Return each line's variable, and their names. Each unit makes a variable of its own."""
    lines, columns = table.lines, [table.variable]
    for column, name in enumerate(header):
        if _UNIT.fullmatch(words(name)) and column not in (*table.keys, table.value):
            spelled = pc.utf8_lower(lines.levels[column]).to_pylist()
            stated = np.array([bool(unit) for unit in spelled])[lines.codes[column]]
            units = np.unique(spelled, return_inverse=True)[1][lines.codes[column]]
            pairs = np.unique(np.c_[lines.codes[table.variable], units][stated], axis=0)
            columns += [column] * (len(pairs) > len(set(pairs[:, 0])))
    codes = lines.joint(columns)
    firsts = np.unique(codes, return_index=True)[1]
    parts = [
        lines.levels[column].take(lines.codes[column][firsts]).to_pylist() for column in columns
    ]
    return codes, [tidy(" ".join(part)) for part in zip(*parts, strict=True)]


def _cells(
    values: CellBlock, places: Indices, size: int, reading: ReadOptions
) -> tuple[CellBlock, Indices, int]:
    """Return cells to choose from, the choice for each place, and how many have several lines."""
    choice = np.full(size, len(values))
    filled = np.flatnonzero(values.kinds.ravel() != Kind.BLANK)
    taken, first, count = np.unique(places[filled], return_index=True, return_counts=True)
    choice[taken] = filled[first]
    repeated = taken[count > 1]
    means = np.empty(0)
    if len(repeated):
        lines = np.flatnonzero(np.isin(places, repeated))
        means = _means(values.pick(lines[None]), np.searchsorted(repeated, places[lines]), reading)
        found = ~np.isnan(means)
        choice[repeated[found]] = len(values) + 1 + np.flatnonzero(found)
    added = np.r_[np.nan, means]
    blank_and_means = CellBlock.from_numbers(added, 1, np.zeros(len(added), np.intp))
    return CellBlock.joined([values, blank_and_means], width=1), choice, len(repeated)


def _means(cells: CellBlock, groups: Indices, reading: ReadOptions) -> Floats:
    """Return each group's mean. The replicates are read as any column of numbers would be."""
    number_format = decide(
        Evidence.of(cells), ["value"], np.array(["measurement"], object), reading
    )
    numbers = convert(cells, number_format)[0].numbers[0]
    return np.asarray(pd.Series(numbers).groupby(groups).mean(), float)


def _about_spreading(rows: str, used: tuple[str, str, str]) -> Notice:
    text = N_(
        "The long table was spread: one row for each {rows}, and one column of {value} "
        "for each {variable}."
    )
    values: dict[str, Value] = {"rows": rows, "variable": used[1], "value": used[2]}
    undo = Remedy(
        N_("Do not spread it"), reading={"long": None, "without_rules": (rules.LONG_TABLE.name,)}
    )
    return Notice("spread", text, values, undo, "changed")


def _about_replicates(count: int) -> list[Notice]:
    text = Nn_(
        "One cell of the spread table had several lines, and is the mean of their numbers.",
        "{count} cells of the spread table had several lines, and are the means of their numbers.",
    )
    return [Notice("replicates", text, {"count": count}, level="changed")] if count else []


def _about_unnamed(count: int) -> list[Notice]:
    text = Nn_(
        "One line of the long table names no row or no variable, so it was left out.",
        "{count} lines of the long table name no row or no variable, so they were left out.",
    )
    return [Notice("unnamed_lines", text, {"count": count}, level="changed")] if count else []


def _about_unused(columns: tuple[str, ...]) -> list[Notice]:
    text = Nn_(
        "{columns} does not describe the rows, so it was left out when spreading.",
        "{columns} do not describe the rows, so they were left out when spreading.",
    )
    values: dict[str, Value] = {"count": len(columns), "columns": columns}
    return [Notice("spread_unused", text, values)] if columns else []
