"""Notices of the text columns that take no part in the analysis."""

from pca_core.fitted import Fit
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.settings import Settings
from pca_core.tables import Table, answer_in, shared_answers

MANY_TEXT_COLUMNS = 5
"""A few describe the rows. If they also outnumber the others, they may be numbers left unread."""


def unused_text(fit: Fit) -> Notice | None:
    """List the unanalysed text columns, except the row names and those with a rule."""
    variables = fit.schema.variables
    used = variables.is_named({*fit.preparation.categories, fit.schema.label})
    plain_text = variables.is_kind("group", "label") & (variables.rules == "")
    columns = variables.names_where(plain_text & ~used)
    if not columns:
        return None
    text = Nn_(
        "{count} column holds text, so it is not analysed: {columns}.",
        "{count} columns hold text, so they are not analysed: {columns}.",
    )
    values: dict[str, Value] = {"count": len(columns), "columns": columns}
    many = len(columns) >= max(MANY_TEXT_COLUMNS, len(fit.preparation.inputs))
    return Notice("unused_text", text, values, level="changed" if many else "decided")


def unordered_answers(table: Table, settings: Settings) -> Notice | None:
    """Ask for the order of shared answers, if some belong to a scale or nothing else is there."""
    for shared in () if settings.categories else shared_answers(table):
        if len(table.measurements) < 2 or any(answer_in(text).levels for text in shared.answers):
            text = N_(
                "{count} columns of answers need their order: give it on the Data page, or with "
                "--answers. They hold {answers}."
            )
            values: dict[str, Value] = {"count": len(shared.columns), "answers": shared.answers}
            remedy = Remedy(N_("Analyse them as categories"), {"categories": True})
            return Notice("unordered_answers", text, values, remedy, "doubt")
    return None
