"""A notice's remedy as flags, where the app would show a button."""

import shlex

from pca_core.analysis import Analysis
from pca_core.declaration import declarations
from pca_core.notices import Notice
from pca_core.offers import offers, offers_from_axes, recipe_changes
from pca_core.preparation import RECIPES
from pca_core.settings import Settings
from pca_core.tables import ReadOptions
from pca_lens.cli.flags import as_flags
from pca_lens.present.translator import Translator

MAX_WORDS = 12
"""Nobody retypes more."""
_DECLARED = {
    entry.name: entry for owner in (ReadOptions, Settings) for entry in declarations(owner)
}


def with_remedy(notice: Notice, translator: Translator, flags: list[str] | None = None) -> str:
    """Return the notice, and its remedy if flags can say all of it."""
    _, remedy = translator, notice.remedy
    if remedy is None or not _DECLARED.keys() >= remedy.reading.keys():
        return _.say(notice)
    changes = {**remedy.reading, **remedy.settings}.items()
    parts = [flags] if flags else [as_flags(_DECLARED[name], value) for name, value in changes]
    words = [word for part in parts for word in part]
    if not all(parts) or not 0 < len(words) <= MAX_WORDS:
        return _.say(notice)
    return f"{_.say(notice)} [{_(remedy.label)}: {shlex.join(words)}]"


def offered(analysis: Analysis, translator: Translator) -> list[str]:
    """List what the table looks as if it needs. A whole recipe has one flag."""
    lines, table, settings = [], analysis.table, analysis.settings
    for offer in (*offers(table, settings), *offers_from_axes(analysis)):
        wanted = offer.remedy and offer.remedy.settings
        kind = next(
            (name for name in RECIPES if recipe_changes(name, table, settings) == wanted), None
        )
        flags = ["--kind", kind.replace(" ", "-")] if kind else None
        lines.append(with_remedy(offer, translator, flags))
    return lines
