"""An analysis without the text that stays behind, for documents and figures.

They may say that a withheld column exists and how it goes with the axes, but never what it holds.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import msgspec
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.notices import Notice, Phrase, Value
from pca_core.tables import CHOSEN, NUMERIC_ROLES, ColumnSchema, Table, vocabulary
from pca_lens.multilingual import MultilingualText
from pca_lens.sharing.excerpt import Excerpt

WITHHELD = "…"
OUR_OWN_TEXT = frozenset({"line", "lines", "program", "component", "encoding", "written", "scores"})
"""Placeholders that quote no row: they hold our own words, or those of an answer scale."""
HEADERS = ("columns", "variable", "value")
"""Placeholders for the file's headers, which a turned or spread table no longer has."""


def redacted_analysis(excerpt: Excerpt) -> Analysis:
    """Return the same fit, with a table and notices that hold no withheld text."""
    analysis, table = excerpt.analysis, _redacted_table(excerpt)
    labels = None if table.schema.label is None else table.frame[table.schema.label]
    matrix = replace(
        analysis.matrix,
        source=replace(analysis.matrix.source, labels=labels),
        block=replace(analysis.matrix.block, labels=labels),
        notices=(),
    )
    texts = set(quoted(*analysis.notices))
    headers = quoted(
        *(notice.values.get(key, ()) for notice in analysis.notices for key in HEADERS)
    )
    names = {*analysis.table.roles, *analysis.matrix.columns, *headers, *filter(_is_summary, texts)}
    harmless = harmless_texts(excerpt, names)
    harmless |= _row_names(excerpt, table, texts.difference(harmless))
    harmless |= {text: text for text in analysis.fit.preparation.where}
    notices = tuple(redacted(notice, harmless) for notice in analysis.notices)
    return replace(analysis, table=table, matrix=matrix, notices=notices)


def harmless_texts(excerpt: Excerpt, names: set[str]) -> dict[str, str]:
    """Return these names, and the held columns' units and codes, each standing for itself."""
    held = set(excerpt.columns)
    columns = [column for column in excerpt.analysis.table.schema.columns if column.name in held]
    codes = (f"{code:.10g}" for column in columns for code in column.codes)
    return {text: text for text in (*names, *(column.unit for column in columns), *codes)}


def redacted(notice: Notice, harmless: Mapping[str, str]) -> Notice:
    """Return the notice with a person's text replaced by what `harmless` has for it, or by …"""
    return replace(notice, values=_redacted_values(notice.values, harmless), remedy=None)


def quoted(*values: "Value | Notice") -> Iterator[str]:
    """Yield a person's own text in these notices or values."""
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, Phrase | Notice):
            yield from quoted(*value.values.values())
        elif isinstance(value, tuple):
            yield from quoted(*value)


def _redacted_table(excerpt: Excerpt) -> Table:
    """Drop the withheld text. Groups stay as bare numbers, to be compared with the axes."""
    table, withheld = excerpt.analysis.table, set(excerpt.columns_withheld)
    stays = {*NUMERIC_ROLES, "group", "category"}
    withheld_name = excerpt.naming_column if excerpt.rows_named else None
    columns = [
        column
        for column in table.schema.columns
        if column.name not in withheld or (column.role in stays and column.name != withheld_name)
    ]
    frame = table.frame[[column.name for column in columns]]
    for name in withheld.intersection(table.columns_with("group", "category"), frame):
        codes = pd.Series(pd.factorize(frame[name], sort=True)[0], frame.index)
        frame[name] = codes.astype("str").where(codes >= 0)
    label = None if table.schema.label in withheld else table.schema.label
    if withheld_name is not None:
        label, frame[withheld_name] = withheld_name, excerpt.row_numbers()
        columns.append(ColumnSchema(label, "label", CHOSEN))
    return Table(frame, msgspec.structs.replace(table.schema, columns=tuple(columns), label=label))


def _is_summary(text: str) -> bool:
    """Return whether a row's name says no more than "Total", or a counter's "__no_feature"."""
    return text.startswith("__") or all(
        word.isalpha() and vocabulary.is_called(vocabulary.SUMMARY, [word]) for word in text.split()
    )


def _row_names(excerpt: Excerpt, shown: Table, texts: set[str]) -> dict[str, str]:
    """Return what the recipient calls the rows that these texts name: a name, or a number."""
    table = excerpt.analysis.table
    if table.schema.label is None:
        return {text: text for text in texts if text.isdigit()}
    names = table.frame[table.schema.label]
    names = names[names.isin(texts)].drop_duplicates(keep=False)
    going = names[names.index.isin(excerpt.rows)]
    numbers = {str(name): str(row + 1) for row, name in zip(names.index, names, strict=True)}
    return numbers | dict(zip(going, shown.row_names(going.index), strict=True))


def _redacted_values(values: Mapping[str, Value], harmless: Mapping[str, str]) -> dict[str, Value]:
    return {
        key: value if key in OUR_OWN_TEXT else _redacted(value, harmless)
        for key, value in values.items()
    }


def _redacted(value: Value, harmless: Mapping[str, str]) -> Value:
    if isinstance(value, MultilingualText):
        # A link's note was redacted by its sender.
        return value
    if isinstance(value, str):
        return harmless.get(value, WITHHELD)
    if isinstance(value, Phrase):
        return replace(value, values=_redacted_values(value.values, harmless))
    if isinstance(value, tuple):
        items = [_redacted(item, harmless) for item in value]
        return (*(item for item in items if item != WITHHELD), *[WITHHELD][: WITHHELD in items])
    return value
