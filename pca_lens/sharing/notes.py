"""What a recipient must know about how the table came to be, without what stays behind."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from pca_core.notices import Nn_, Notice, Phrase, Value
from pca_lens.multilingual import MultilingualText
from pca_lens.sharing.excerpt import Excerpt
from pca_lens.sharing.payload import Note

WITHHELD = "…"
OUR_OWN_TEXT = frozenset({"line", "lines", "program"})
"""Placeholders for line numbers and programs' names, which quote nothing from the file."""


def notes_on(
    excerpt: Excerpt, in_every_language: Callable[[Notice], Mapping[str, str]]
) -> tuple[Note, ...]:
    """Return the notices that may go with a link, each in every language."""
    held, gone = set(excerpt.columns), set(excerpt.columns_withheld)
    harmless, notes = held | _units_and_codes(excerpt, held), []
    for notice in (*excerpt.analysis.table.notices, *_withheld_notice(excerpt)):
        texts = set(_texts(tuple(notice.values.values())))
        if carried := next((text for text in texts if isinstance(text, MultilingualText)), None):
            if not any(name in carried for name in gone):
                notes.append(Note(notice.level, carried.by_language))
        elif notice.level != "decided" and (texts & held or not texts & gone):
            safe = replace(notice, values=_redacted_values(notice.values, harmless))
            notes.append(Note(notice.level, in_every_language(safe)))
    return tuple(notes)


def _units_and_codes(excerpt: Excerpt, held: Collection[str]) -> set[str]:
    """Collect the held columns' units and codes, which the link's schema has in any case."""
    columns = [column for column in excerpt.analysis.table.schema.columns if column.name in held]
    return {column.unit for column in columns} | {
        f"{code:.10g}" for column in columns for code in column.codes
    }


def _withheld_notice(excerpt: Excerpt) -> Iterator[Notice]:
    if excerpt.rows_withheld:
        text = Nn_(
            "{count} row of {total} was left out of the analysis, and stayed with the sender.",
            "{count} rows of {total} were left out of the analysis, and stayed with the sender.",
        )
        values = {"count": excerpt.rows_withheld, "total": len(excerpt.analysis.table.frame)}
        yield Notice("rows_withheld", text, values, level="changed")
    roles = excerpt.analysis.table.roles
    if count := sum(roles[name] == "measurement" for name in excerpt.columns_withheld):
        text = Nn_(
            "{count} numeric column was left out of the analysis, and stayed with the sender.",
            "{count} numeric columns were left out of the analysis, and stayed with the sender.",
        )
        yield Notice("columns_withheld", text, {"count": count}, level="changed")


def _texts(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Phrase):
        yield from _texts(tuple(value.values.values()))
    elif isinstance(value, tuple):
        for item in value:
            yield from _texts(item)


def _redacted_values(values: Mapping[str, Value], harmless: Collection[str]) -> dict[str, Value]:
    return {
        key: value if key in OUR_OWN_TEXT else _redacted(value, harmless)
        for key, value in values.items()
    }


def _redacted(value: Value, harmless: Collection[str]) -> Value:
    """Redact a person's own text, but for what is `harmless`."""
    if isinstance(value, str):
        return value if value in harmless else WITHHELD
    if isinstance(value, Phrase):
        return replace(value, values=_redacted_values(value.values, harmless))
    if isinstance(value, tuple):
        items = [_redacted(item, harmless) for item in value]
        return (*(item for item in items if item != WITHHELD), *[WITHHELD][: WITHHELD in items])
    return value
