"""A notice of the text columns that take no part in the analysis."""

from pca_core.fitted import Fit
from pca_core.notices import Nn_, Notice, Value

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
