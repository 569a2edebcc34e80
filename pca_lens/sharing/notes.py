"""What a recipient must know about how the table came to be, without what stays behind."""

from collections.abc import Callable, Iterator, Mapping

from pca_core.notices import Nn_, Notice
from pca_lens.multilingual import MultilingualText
from pca_lens.sharing.excerpt import Excerpt
from pca_lens.sharing.payload import Note
from pca_lens.sharing.redaction import harmless_texts, quoted, redacted


def notes_on(
    excerpt: Excerpt, in_every_language: Callable[[Notice], Mapping[str, str]]
) -> tuple[Note, ...]:
    """Return the notices that may go with a link, each in every language."""
    held, gone = set(excerpt.columns), set(excerpt.columns_withheld)
    harmless, notes = harmless_texts(excerpt, held), []
    for notice in (*excerpt.analysis.table.notices, *_withheld_notice(excerpt)):
        texts = set(quoted(notice))
        if carried := next((text for text in texts if isinstance(text, MultilingualText)), None):
            if not any(name in carried for name in gone):
                notes.append(Note(notice.level, carried.by_language))
        elif notice.level != "decided" and (texts & held or not texts & gone):
            notes.append(Note(notice.level, in_every_language(redacted(notice, harmless))))
    return tuple(notes)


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
