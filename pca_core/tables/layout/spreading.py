"""A long table is spread into one row for each name and one column for each variable."""

import re
from dataclasses import replace
from functools import reduce
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables import limits
from pca_core.tables.layout import rules
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.long import LongTable, amount_columns
from pca_core.tables.layout.programs import GENE_HEADING
from pca_core.tables.layout.records import no_rows
from pca_core.tables.layout.source import Source
from pca_core.tables.layout.typed import ByColumn, column_of, exact_text
from pca_core.tables.numbers import (
    TEXT,
    Batch,
    Cells,
    Evidence,
    Indices,
    ParseIssues,
    convert,
    decide,
    tidy,
)
from pca_core.tables.options import ReadOptions, Role
from pca_core.tables.vocabulary import words

_UNIT = re.compile(r"(.* )?units?( code)?|uom|don vi( tinh| do)?|dvt")


def spread(source: Source, table: LongTable) -> Source:
    """Columns that describe the rows stay; the others are left out."""
    header = unique_names(source.names)[0]
    rows = table.lines.joint(table.keys)
    firsts = np.unique(rows, return_index=True)[1]
    variables, variable_names = _variables(table, header)
    limits.check_cells(len(firsts), len(variable_names))
    others = [at for at in range(len(header)) if at not in (table.variable, table.value)]
    kept = [at for at in others if at not in table.keys and table.describes_rows(at)]
    kept = [*table.keys, *(at for at in kept if table.lines.count(at) > 1)]
    names = [header[at] for at in kept]
    top = [column_of(table.lines.batches, at).take(firsts).to_pylist() for at in kept]
    if (keys := len(table.keys)) > 1:
        names.insert(0, ", ".join(names[:keys]))
        top.insert(0, [", ".join(map(tidy, row)) for row in zip(*top[:keys], strict=True)])
    places = variables * len(firsts) + rows
    flat, replicated = _cells(
        column_of(table.lines.batches, table.value),
        places,
        len(variable_names) * len(firsts),
        source.reading,
    )
    lengths = np.full(len(variable_names), len(firsts))
    body = Batch.of(Cells(flat, len(firsts), lengths * 0, lengths))
    plain = bool(table.lines.plain[table.value])
    # Lines without a name, such as a plate's empty wells, belong together in no row or column.
    named_rows = np.array([bool(name.strip(", ")) for name in top[0]])
    named = np.array(list(map(bool, variable_names)))
    unnamed = int(np.count_nonzero(~named_rows[rows] | ~named[variables]))
    if unnamed == len(rows):
        raise no_rows()
    top = [list(compress(column, named_rows)) for column in top]
    columns = ByColumn.of([body], np.flatnonzero(named_rows), top, named, plain)

    names += filter(None, variable_names)
    unique = np.array(unique_names(names)[0], object)
    amounts = {header[at] for at in amount_columns(source)}
    roles: dict[str, Role] = dict.fromkeys(unique[columns.typed], "measurement")
    roles |= {name: "supplementary" for name in unique[: len(top)] if name in amounts}
    used = (header[table.keys[0]], header[table.variable], header[table.value])
    notices = (
        *source.notices,
        *reduce(ParseIssues.merge, map(ParseIssues.of, table.lines.batches)).about_lines(),
        _about_spreading(names[0], used),
        *_about_replicates(replicated),
        *_about_unnamed(unnamed),
        *_about_unused(tuple(header[at] for at in others if at not in kept)),
    )
    counts = re.fullmatch(GENE_HEADING, words(used[1])) and columns.are_counts
    return Source(
        names,
        columns.batches,
        len(top[0]),
        replace(source.reading, long=used),
        notices,
        sheets=source.sheets,
        roles=roles | {unique[0]: "label"},
        content="gene counts" if counts else None,
    )


def _variables(table: LongTable, header: list[str]) -> tuple[Indices, list[str]]:
    """Each line's variable, and their names. One that has several units is several variables."""
    lines, columns = table.lines, [table.variable]
    for at, name in enumerate(header):
        if _UNIT.fullmatch(words(name)) and at not in (*table.keys, table.value):
            spelled = pc.utf8_lower(lines.levels[at]).to_pylist()
            stated = np.array([bool(unit) for unit in spelled])[lines.codes[at]]
            units = np.unique(spelled, return_inverse=True)[1][lines.codes[at]]
            pairs = np.unique(np.c_[lines.codes[table.variable], units][stated], axis=0)
            columns += [at] * (len(pairs) > len(set(pairs[:, 0])))
    codes = lines.joint(columns)
    firsts = np.unique(codes, return_index=True)[1]
    parts = [lines.levels[at].take(lines.codes[at][firsts]).to_pylist() for at in columns]
    return codes, [tidy(" ".join(part)) for part in zip(*parts, strict=True)]


def _cells(
    values: pa.Array, places: Indices, size: int, reading: ReadOptions
) -> tuple[pa.Array, int]:
    """The cells, variable after variable, and how many of them stand for several lines."""
    choice = np.full(size, len(values))
    filled = np.flatnonzero(np.asarray(pc.not_equal(values, "")))
    taken, first, count = np.unique(places[filled], return_index=True, return_counts=True)
    choice[taken] = filled[first]
    repeated = taken[count > 1]
    means = np.empty(0)
    if len(repeated):
        lines = np.flatnonzero(np.isin(places, repeated))
        means = _means(values.take(lines), np.searchsorted(repeated, places[lines]), reading)
        found = ~np.isnan(means)
        choice[repeated[found]] = len(values) + 1 + np.flatnonzero(found)
    flat = pa.concat_arrays([values, pa.array([""], TEXT), exact_text(means)])
    return flat.take(choice), len(repeated)


def _means(texts: pa.Array, groups: Indices, reading: ReadOptions) -> Floats:
    """The replicates are read as any column of numbers would be."""
    batch = Batch.of(Cells(texts, 1, groups * 0, groups * 0 + 1))
    number_format = decide(Evidence.of(batch), ["value"], {"value": "measurement"}, reading)
    numbers = convert(batch, number_format)[0].numbers[0]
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
