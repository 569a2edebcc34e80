"""Columns of text take no part in the analysis, and a person should know how many there are."""

from pca_core.fitted import Fit
from pca_core.notices import Nn_, Notice, Value

MANY_TEXT_COLUMNS = 5
"""A few describe the rows. More may be answers or measurements that were not read as numbers."""


def unused_text(fit: Fit) -> Notice | None:
    """But for the rows' names, and for columns that a rule or a person has already spoken of."""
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
    many = len(columns) >= MANY_TEXT_COLUMNS
    return Notice("unused_text", text, values, level="changed" if many else "decided")
