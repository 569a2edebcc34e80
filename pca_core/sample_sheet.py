"""A second table that describes the rows of the first. Its columns are never analysed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product, starmap
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core.notices import N_, InputError, Nn_, Notice, Value, refusal
from pca_core.progress import Progress
from pca_core.tables import (
    NUMERIC_ROLES,
    SAMPLE_SHEET,
    SPELLINGS,
    ColumnSchema,
    Role,
    Table,
    read_table,
    with_one_spelling,
)

MAX_KEY_COLUMNS = 20
"""Of each table's columns. A key stands near the front."""
MAX_MATCHED_ROWS = 2_000
MAX_NUMBERED_GROUPS = 12
"""Whole numbers with no more values than this, each used twice, number batches or the like."""
COUNTER_WEIGHT = 0.6
"""A sheet's counter is the key only if no other column matches nearly as many names."""
_FOLDERS = re.compile(r".*[/\\]")
_ADDED_BY_TOOLS = re.compile(
    r"([._-]?(aligned|sortedbycoord|readspergene)|[._-](out|sorted|sort|dedup|markdup|trimmed|bam"
    r"|sam|cram|fastq|fq|gz|counts?|tab|txt|csv|tsv|sf|genes|results|cel|raw|mzml|mzxml|spc|spa))+$"
)


@dataclass(frozen=True, eq=False)
class _Match:
    column: str
    key: str
    """The sheet's column."""
    keys: pd.Series
    """For each row of the table, its key as the sheet writes it."""


def read_with_sheet(
    source: str | Path | bytes,
    sheet: str | Path | bytes,
    /,
    progress: Progress | None = None,
    **overrides: Any,
) -> Table:
    """`read_table`, then `with_sample_sheet`. The `roles` may name columns of either file."""
    described, roles = _read_sheet(sheet), overrides.pop("roles", {})
    key = overrides.pop("samples_key", None)
    own = {name: role for name, role in roles.items() if name not in described.roles}
    table = read_table(source, progress=progress, roles=own, **overrides)
    if shared := {name: roles[name] for name in roles.keys() - own.keys() if name in table.roles}:
        table = read_table(source, progress=progress, roles=own | shared, **overrides)
    return with_sample_sheet(table, described, roles, key)


def with_sample_sheet(
    table: Table,
    sheet: Table | str | Path | bytes,
    roles: Mapping[str, Role] | None = None,
    key: str | None = None,
) -> Table:
    """The table with the sheet's columns beside its own. No row is dropped.

    Parameters
    ----------
    table : Table
    sheet : Table, path or bytes
        Its key is found by matching values, in any order, and in spite of what programs do to
        names: a folder in front, an ending such as .bam, R's dots and its leading X.
    roles : mapping, optional
        For columns of the sheet. One that is given the role "label" then names the rows.
    key : str, optional
        The sheet's column to join on, in place of the one that is found.

    Raises
    ------
    InputError
        If no column of the sheet matches one of the table.
    """
    sheet = sheet if isinstance(sheet, Table) else _read_sheet(sheet)
    match = _best_match(table, sheet, key)
    keys = _as_text(sheet.frame[match.key])
    grouped = sheet.frame.drop(columns=match.key).groupby(keys)
    agreed = grouped.nunique() <= 1
    cells = grouped.first().where(agreed).reindex(match.keys).set_axis(table.frame.index)

    added, described, label = {}, [], table.schema.label
    shared = table.variables.names_where(table.variables.is_named(sheet.roles))
    for name, column in cells.items():
        if name in shared and _as_text(column).equals(_as_text(table.frame[name])):
            continue
        shown = name if name not in shared else _unused_name(name, {*table.roles, *sheet.roles})
        chosen = (roles or {}).get(name) if shown == name else None
        role = _role(column, sheet.roles[name], chosen)
        added[shown] = column if role in NUMERIC_ROLES else _as_text(column)
        described.append(ColumnSchema(shown, role, SAMPLE_SHEET))
        label = shown if chosen == "label" else label
    schema = table.schema.with_columns(described, label)
    frame = pd.concat([table.frame, pd.DataFrame(added, table.frame.index)], axis=1)
    notices = (*table.notices, *_notices(table, match, keys))
    joined = replace(table, frame=frame, schema=schema, notices=notices, samples_key=match.key)
    return with_one_spelling(
        joined, (column.name for column in described if column.role == "group")
    )


def sheet_columns(sheet: str | Path | bytes) -> tuple[str, ...]:
    """Return the names from which a key can be chosen; none if the file is no table."""
    try:
        return tuple(_read_sheet(sheet).roles)
    except InputError:
        return ()


def _read_sheet(source: str | Path | bytes) -> Table:
    return read_table(source, transpose=False, totals="none", without_rules=(SPELLINGS.name,))


def _best_match(table: Table, sheet: Table, chosen: str | None) -> _Match:
    """The pair of columns with the most keys in common; the table's label wins a tie."""
    if chosen is not None and chosen not in sheet.roles:
        text = N_("The sample sheet has no column {key}. It has {columns}.")
        raise refusal("sheet_key_unknown", text, key=chosen, columns=tuple(sheet.roles))
    label = table.schema.label
    texts = table.columns_with("label", "group", "category", "date", "ignored", "supplementary")
    texts.sort(key=lambda name: name != label)
    own_keys = table.select(texts[:MAX_KEY_COLUMNS])
    names = {name: _as_text(cells[:MAX_MATCHED_ROWS]) for name, cells in own_keys.items()}
    indexes = {
        key: _KeyIndex(_as_text(sheet.frame[key]), is_chosen=chosen is not None)
        for key in (list(sheet.roles)[:MAX_KEY_COLUMNS] if chosen is None else [chosen])
    }

    def matches(own: str, key: str) -> float:
        index = indexes[key]
        # Two counters agree whatever the rows are.
        if index.is_counter and label not in (None, own) and _is_counter(names[own]):
            return 0
        found = {index.find(name) for name in names[own].dropna().unique()} - {None}
        return len(found) * (COUNTER_WEIGHT if index.is_counter else 1)

    pairs = list(product(names, indexes))
    counts = list(starmap(matches, pairs))
    if not any(counts):
        text = N_(
            "No column of the sample sheet holds the names of the table's rows, such as {rows}. "
            "Add one, or check which way round the table is."
        )
        raise refusal(
            "sheet_unmatched", text, rows=tuple(table.row_names(range(min(3, len(table.frame)))))
        )
    column, key = pairs[int(np.argmax(counts))]
    return _Match(
        column, key, _as_text(own_keys[column]).map(indexes[key].find, na_action="ignore")
    )


class _KeyIndex:
    """Finds a name among keys, loosely only if one key fits: 1-10 and 11-0 are two samples."""

    def __init__(self, keys: pd.Series, is_chosen: bool) -> None:
        self.is_counter = not is_chosen and _is_counter(keys)
        self._exact = set(keys.dropna())
        counts = Counter(map(_normalized_key, self._exact))
        self._normalized = {
            _normalized_key(key): key for key in self._exact if counts[_normalized_key(key)] == 1
        }

    def find(self, name: str) -> str | None:
        if name in self._exact:
            return name
        # R has also turned the slashes of a path into dots, so its front must be tried away.
        parts = _normalized_key(name).split(".")
        is_file = _ADDED_BY_TOOLS.search(name.lower())
        # The 2 of sample_2.bam is not line 2 of the sheet.
        starts = range(len(parts)) if is_file and not self.is_counter else [0]
        tails = (".".join(parts[start:]) for start in starts)
        return next((self._normalized[tail] for tail in tails if tail in self._normalized), None)


def _is_counter(cells: pd.Series) -> bool:
    """Whether the cells only count the lines, from 0 or 1."""
    numbers = pd.to_numeric(cells.dropna(), errors="coerce").to_numpy(np.float64)
    return len(numbers) > 1 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _normalized_key(name: str) -> str:
    text = unicodedata.normalize("NFC", name).lower().strip()
    if _ADDED_BY_TOOLS.search(text) or text.count("/") > 1:
        text = _ADDED_BY_TOOLS.sub("", _FOLDERS.sub("", text))
    text = re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]+", ".", text)).strip(".")
    return text.lstrip("0") or text if text.isdecimal() else text


def _as_text(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "f":
        column = column.map("{:.15g}".format, na_action="ignore")
    return column.astype("str")


def _unused_name(name: str, taken: set[str]) -> str:
    return next(
        candidate for n in range(2, len(taken) + 3) if (candidate := f"{name} ({n})") not in taken
    )


def _role(column: pd.Series, read_as: Role, chosen: Role | None) -> Role:
    is_numeric = column.dtype.kind == "f"
    if chosen in ("label", "group", "date", "ignored"):
        return chosen
    if not is_numeric:
        repeats = column.nunique() < column.count()
        return "group" if read_as == "category" or (read_as == "label" and repeats) else read_as
    few = column.nunique() <= min(MAX_NUMBERED_GROUPS, column.count() / 2)
    return "group" if not chosen and few and (column.dropna() % 1 == 0).all() else "supplementary"


def _notices(table: Table, match: _Match, keys: pd.Series) -> list[Notice]:
    text = N_("The sample sheet's {key} was matched with {column}, in {count} of {total} rows.")
    values: dict[str, Value] = {
        "key": match.key,
        "column": match.column,
        "count": int(match.keys.count()),
        "total": len(match.keys),
    }
    notices = [Notice("sheet_matched", text, values)]
    if len(unmatched := np.flatnonzero(match.keys.isna())):
        wording = Nn_(
            "{count} row is not in the sample sheet. It is analysed all the same: {rows}.",
            "{count} rows are not in the sample sheet. They are analysed all the same: {rows}.",
        )
        values = {"count": len(unmatched), "rows": table.listed_rows(unmatched)}
        notices.append(Notice("sheet_rows_unmatched", wording, values, level="doubt"))
    if repeated := tuple(keys[keys.duplicated() & keys.isin(match.keys.dropna())].unique()):
        text = N_(
            "The sample sheet has more than one line for {keys}. Where those lines disagree, the "
            "cell is left blank."
        )
        notices.append(Notice("sheet_keys_repeated", text, {"keys": repeated}, level="doubt"))
    return notices
