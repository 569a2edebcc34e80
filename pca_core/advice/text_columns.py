"""Notices of the text columns that take no part in the analysis."""

from pca_core.fitted import Fit
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.settings import Settings
from pca_core.tables import SharedAnswers, Table, answer_in, shared_answers

MANY_TEXT_COLUMNS = 5
"""A few describe the rows. If they also outnumber the others, they may be numbers left unread."""
MIN_SCALE_POINTS, MAX_SCALE_POINTS = 4, 7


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
    """Ask for the order of shared answers, if they may be a scale or nothing else is there."""
    for shared in () if settings.categories else shared_answers(table):
        is_known = any(answer_in(text).levels for text in shared.answers)
        if len(table.measurements) < 2 or is_known or _is_like_a_scale(shared):
            text = N_(
                "{count} columns of answers need their order: give it on the Data page, or with "
                "--answers. They hold {answers}."
            )
            values: dict[str, Value] = {"count": len(shared.columns), "answers": shared.answers}
            remedy = Remedy(N_("Analyse them as categories"), {"categories": True})
            return Notice("unordered_answers", text, values, remedy, "doubt")
    return None


def _is_like_a_scale(shared: SharedAnswers) -> bool:
    """Whether many columns share a few words, unlike the capitals of genotypes or options."""
    are_words = not all(text.isupper() and len(text) <= 3 for text in shared.answers)
    has_points = MIN_SCALE_POINTS <= len(shared.answers) <= MAX_SCALE_POINTS
    return are_words and has_points and len(shared.columns) >= MANY_TEXT_COLUMNS
