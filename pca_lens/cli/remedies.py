"""A notice's remedy as flags, where the app would show a button."""

import shlex
from collections.abc import Mapping
from typing import Any

from pca_core.notices import Notice
from pca_core.offers import offers, recipe_changes
from pca_core.preparation import RECIPES
from pca_core.settings import Settings
from pca_core.tables import Table
from pca_lens.present.translator import Translator

MOST_WORDS = 12
"""Nobody retypes more."""
_SWITCHES: Mapping[tuple[str, bool], str] = {
    ("standardize", True): "--standardize",
    ("standardize", False): "--no-standardize",
    ("transpose", True): "--transpose",
    ("transpose", False): "--no-transpose",
    ("missing_codes", False): "--keep-codes",
    ("skip_hidden", True): "--skip-hidden",
    ("categories", True): "--categories",
    ("log", True): "--log",
    ("replace_zeros", True): "--replace-zeros",
    ("replace_zeros", False): "--no-replace-zeros",
}
_VALUED = ("missing", "normalize", "log_offset", "keep", "totals", "decimal", "header_row", "sheet")
_REPEATED = {
    "left_out_columns": "--set-aside",
    "left_out_rows": "--leave-out",
    "log": "--log",
    "reverse": "--reverse",
    "roles": "--role",
    "without_rules": "--without-rule",
}


def with_remedy(notice: Notice, translator: Translator, flags: list[str] | None = None) -> str:
    """The notice, and its remedy if flags can say all of it."""
    _, remedy = translator, notice.remedy
    if remedy is None:
        return _.say(notice)
    parts = (
        [flags] if flags else [_flags(*it) for it in {**remedy.reading, **remedy.settings}.items()]
    )
    words = [word for part in parts for word in part]
    if not all(parts) or not 0 < len(words) <= MOST_WORDS:
        return _.say(notice)
    return f"{_.say(notice)} [{_(remedy.label)}: {shlex.join(words)}]"


def offered(table: Table, settings: Settings, translator: Translator) -> list[str]:
    """What the table looks as if it needs. A whole recipe has one flag."""
    lines = []
    for offer in offers(table, settings):
        wanted = offer.remedy and offer.remedy.settings
        kind = next((it for it in RECIPES if recipe_changes(it, table, settings) == wanted), None)
        flags = ["--kind", kind.replace(" ", "-")] if kind else None
        lines.append(with_remedy(offer, translator, flags))
    return lines


def _flags(name: str, value: Any) -> list[str]:
    if value is None or isinstance(value, bool):
        return _SWITCHES.get((name, value), "").split() if value is not None else []
    if name in _VALUED:
        return [f"--{name.replace('_', '-')}", str(value)]
    if name == "roles":
        value = [f"{column}={role}" for column, role in value.items()]
    elif name == "left_out_rows":
        value = [str(row + 1) for row in value]
    return [word for it in value for word in (_REPEATED[name], it)] if name in _REPEATED else []
