"""A table with its variables in rows is turned."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables import limits
from pca_core.tables.layout import rules
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.known_layouts import (
    COUNTER_ROW,
    DECOY_ROW,
    GENE_IDENTIFIER,
    KnownLayout,
)
from pca_core.tables.layout.records import no_rows
from pca_core.tables.layout.reshaping import Reshaped, column_text, read_body
from pca_core.tables.layout.source import Content, TableSource
from pca_core.tables.numbers import (
    PADDING,
    TEXT,
    CellBlock,
    Indices,
    Kind,
    ParseIssues,
    is_number,
    is_text,
    tidy,
    tidy_cells,
)
from pca_core.tables.rule import undoing
from pca_core.tables.vocabulary import names_identifier, words

_NO_VARIABLES = {rules.COUNTER_ROWS: COUNTER_ROW, rules.DECOY_ROWS: DECOY_ROW}


@dataclass(frozen=True)
class Sideways:
    """A known layout, as it was found in one file."""

    known: KnownLayout
    naming: int
    """The column that names the variables."""
    samples: Mapping[int, str]
    """Columns, and the names of their samples."""


def turned(source: TableSource, found: Sideways | None) -> TableSource:
    """Transpose the table: the header names the rows, and the rows that describe it are groups."""
    blocks = read_body(source, limits.check_turned)
    if found and not rules.ANNOTATION_COLUMNS.is_on(source.reading.without_rules):
        found = replace(found, samples={})
    samples, describing = _sort_columns(source, blocks, found)
    naming, names = _variable_names(blocks, describing, found)
    kept, left_out = _real_variables(names, source.reading.without_rules)
    if found and found.known.flags and rules.FLAGGED_ROWS.is_on(source.reading.without_rules):
        kept, about_flags = _without_flagged(source, blocks, found.known.flags, names, kept)
        left_out += about_flags
    top_names, top = _top(source, samples, naming, found)
    issues = reduce(ParseIssues.merge, map(ParseIssues.of, blocks))
    variables = _transposed(blocks, samples, top, kept)
    names = [*top_names, *compress(names, kept.tolist())]
    roles = np.full(len(names), "", object)
    # Genes are called ID1 or RANK too.
    roles[variables.numeric & bool(found)] = "measurement"
    roles[0], roles[1 : len(top)] = "label", "group"
    outdated = source.layout.about_annotations if source.layout else ()
    notices = (
        *_about_turning(found if source.reading.transpose is None else None, len(samples)),
        *(notice for notice in source.notices if notice not in outdated),
        *issues.about_lines(),
        *_about_unused(source, [column for column in describing if column != naming]),
        *left_out,
    )
    return TableSource(
        names,
        variables.pieces,
        len(samples),
        replace(source.reading, transpose=True),
        notices,
        sheets=source.sheets,
        roles=roles,
        content=_content(found.known, names, variables) if found else None,
    )


def _transposed(
    blocks: list[CellBlock], samples: Indices, top: list[list[str]], kept: Mask
) -> Reshaped:
    """Turn the `kept` rows into columns. The blocks are used up, so as not to be held twice."""
    text = pa.array([cell for row in top for cell in row], TEXT)
    variables = []
    for stays in np.split(kept, np.cumsum(list(map(len, blocks)))[:-1]):
        block = blocks.pop(0)
        variables.append(block.pick(block.places(np.flatnonzero(stays), samples).T))
    return Reshaped(CellBlock.from_text(text, len(top), np.zeros_like(samples)), variables)


def _sort_columns(
    source: TableSource, blocks: list[CellBlock], found: Sideways | None
) -> tuple[Indices, list[int]]:
    """Return the columns that are samples, and those that describe the variables."""
    width = len(source.names)
    balance, filled = np.zeros(width, np.intp), np.zeros(width, bool)
    for block in blocks:
        kinds = block.kinds
        texts = is_text(kinds).sum(axis=0)
        only_missing = (kinds == Kind.MISSING.value).any(axis=0) & (texts == 0)
        balance += is_number(kinds).sum(axis=0) - texts + only_missing
        filled |= (kinds != Kind.BLANK.value).any(axis=0)
    describing = balance <= 0
    if found and found.samples:
        describing |= ~np.isin(np.arange(width), list(found.samples))
    else:
        first = int(np.argmax(filled))
        unnamed = not source.names[first] and any(source.names)
        describing[first] |= unnamed or names_identifier(source.names[first])
    if not (filled & ~describing).any():
        raise no_rows()
    return np.flatnonzero(filled & ~describing), np.flatnonzero(filled & describing).tolist()


def _variable_names(
    blocks: list[CellBlock], describing: list[int], found: Sideways | None
) -> tuple[int | None, list[str]]:
    """Return the column that names the variables, if any, and their names."""
    if found and found.naming in describing:
        naming = found.naming
    elif describing:
        naming = max(
            describing, key=lambda column: pc.count_distinct(column_text(blocks, column)).as_py()
        )
    else:
        return None, [""] * sum(map(len, blocks))
    cells = column_text(blocks, naming)
    if found and found.known.axis:
        cells = pc.replace_substring(cells, ",", ".")
    return naming, tidy_cells(cells)


def _real_variables(names: list[str], without_rules: tuple[str, ...]) -> tuple[Mask, list[Notice]]:
    kept, notices = np.ones(len(names), bool), []
    cells = pa.array(names, TEXT)
    for rule, pattern in _NO_VARIABLES.items():
        matches = np.asarray(pc.match_substring_regex(cells, f"^({pattern})$"))
        if matches.any() and not matches.all() and rule.is_on(without_rules):
            kept &= ~matches
            rows = tuple(cells.filter(matches).to_pylist())
            notices.append(rule.notice(count=len(rows), rows=rows))
    return kept, notices


def _without_flagged(
    source: TableSource, blocks: list[CellBlock], pattern: str, names: list[str], kept: Mask
) -> tuple[Mask, list[Notice]]:
    """Take from `kept` the rows that have a + in a column of flags."""
    flags = {
        name: kept & np.asarray(pc.equal(pc.utf8_trim(column_text(blocks, column), PADDING), "+"))
        for column, name in enumerate(source.names)
        if re.fullmatch(pattern, words(name))
    }
    flagged = reduce(np.logical_or, flags.values(), np.zeros_like(kept))
    if not flagged.any() or (flagged == kept).all():
        return kept, []
    rows = tuple(compress(names, flagged))
    columns = tuple(name for name, marked in flags.items() if marked.any())
    return kept & ~flagged, [rules.FLAGGED_ROWS.notice(count=len(rows), rows=rows, columns=columns)]


def _top(
    source: TableSource, samples: Indices, naming: int | None, found: Sideways | None
) -> tuple[list[str], list[list[str]]]:
    """Return the header and the rows that describe it: their names, and their cells by sample."""
    header, columns = unique_names(source.names)[0], samples.tolist()
    short = found.samples if found else {}
    names, rows = ["name"], [[short.get(column) or header[column] for column in columns]]
    annotations = list(source.layout.annotations) if source.layout else []
    if found and found.known.sample_lines and source.opening:
        for line in source.opening.preamble:
            if line and (kind := re.fullmatch(found.known.sample_lines, line[0])):
                annotations.append([kind[1] or "", *map(tidy, line[1:])])
    for place, row in enumerate(annotations, 1):
        row = row + [""] * (len(header) - len(row))
        # "Tissue: liver" and "Tissue: lung" make a column called Tissue.
        prefixes = {row[column].rpartition(": ")[0] for column in columns}
        shared = prefixes.pop() if len(prefixes) == 1 else ""
        own = ("" if naming is None else row[naming]) or (row[0] if columns[0] else "")
        names.append(own or shared or f"annotation {place}")
        rows.append([row[column] for column in columns])
    return names, rows


def _content(known: KnownLayout, names: list[str], variables: Reshaped) -> Content:
    named_as_genes = re.fullmatch(GENE_IDENTIFIER, names[len(names) // 2])
    content = known.content or ("gene counts" if named_as_genes else None)
    return None if content == "gene counts" and not variables.are_counts else content


def _about_turning(found: Sideways | None, samples: int) -> list[Notice]:
    if found is None:
        return []
    text = N_("The table was turned, so that its {count} samples are the rows, because {sign}.")
    remedy = Remedy(N_("Do not turn it"), reading={"transpose": False})
    values: dict[str, Value] = {"count": samples, "sign": found.known.sign}
    return [Notice("turned", text, values, remedy, "changed")]


def _about_unused(source: TableSource, columns: list[int]) -> list[Notice]:
    names = unique_names(source.names)[0]
    text = Nn_(
        "{columns} describes the variables, so it was left out when transposing.",
        "{columns} describe the variables, so they were left out when transposing.",
    )
    values: dict[str, Value] = {
        "count": len(columns),
        "columns": tuple(names[column] for column in columns),
    }
    if source.opening is not None and source.opening.numeric[columns].any():
        undo = undoing(N_("Use them as samples"), rules.ANNOTATION_COLUMNS)
        return [Notice("transposed_text", text, values, undo, "changed")]
    return [Notice("transposed_text", text, values)] if columns else []
