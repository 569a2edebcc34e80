"""The controls for the rows' weights and times, for a table that has such columns."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
import pandas as pd
import streamlit as st

from pca_core.preparation import CHANGE_TITLES, find_timeline, read_times
from pca_core.tables import NUMERIC_ROLES, Table
from pca_lens.web.context import Context
from pca_lens.web.controls import MAX_OPTIONS, bound, column_titles

HEAD_ROWS = 200
MIN_ROWS_TO_WEIGHT = 20
MAX_COUNTERS_SOUGHT = 20


def show(context: Context) -> None:
    _, table, visit = context.translator, context.table, context.visit
    if table is None:
        return
    settings = visit.choices.settings

    def pick(label: str, name: str, unset: str, titles: Mapping[str, str]) -> None:
        def change(new: str) -> None:
            changes: dict[str, object] = {name: new or None}
            # Changes follow the table's own dates and units, unless others were named.
            is_first = name == "changes" and new and not visit.choices.settings.time
            if is_first and (found := find_timeline(table, visit.choices.settings)):
                changes |= {"time": found.time, "within": found.within}
            visit.change_settings(**changes)

        value, options = getattr(settings, name) or "", {"": unset, **titles}
        st.selectbox(label, **bound(name, value, visit.for_this_table(change), options))

    def columns(names: Sequence[str], *chosen: str | None) -> dict[str, str]:
        return column_titles(names, _, *filter(None, chosen))

    if weights := columns(context.table_memo.call(_weight_columns, table), settings.weights):
        pick(_("Weight the rows by"), "weights", _("(nothing)"), weights)
    times = columns(context.table_memo.call(_time_columns, table), settings.time)
    if not (times or settings.changes or settings.within):
        return
    kinds = {str(kind): _(title) for kind, title in CHANGE_TITLES.items()}
    pick(_("Analyse changes over time"), "changes", _("No"), kinds)
    pick(_("Time"), "time", _("(order of the file)"), times)
    units = columns(table.columns_with("group", "category", "label"), *settings.within)
    if units and (settings.changes or settings.time or settings.within):
        st.multiselect(
            _("Follow separately each"),
            placeholder=_("(nothing)"),
            **bound(
                "within",
                list(settings.within),
                visit.for_this_table(lambda new: visit.change_settings(within=tuple(new))),
                units,
            ),
        )


def _weight_columns(table: Table) -> list[str]:
    names = table.columns_with(*NUMERIC_ROLES)
    if len(table.frame) < MIN_ROWS_TO_WEIGHT or table.schema.content or len(names) < 3:
        return []
    head = table.select(names[:MAX_OPTIONS]).head(HEAD_ROWS).to_numpy()
    return list(compress(names, ~(head < 0).any(axis=0) & ((head > 0).mean(axis=0) > 0.5)))


def _time_columns(table: Table) -> list[str]:
    """Return the dates, and the columns that count along the file, such as a day or a wave."""
    dates, head = table.columns_with("date"), table.frame.iloc[:HEAD_ROWS, :MAX_COUNTERS_SOUGHT]
    return [*dates, *(name for name, cells in head.items() if name not in dates and _counts(cells))]


def _counts(cells: pd.Series) -> bool:
    # Trying words as dates is slow.
    if cells.dtype.kind != "f" and not any(map(str.isdigit, str(cells.tolist()))):
        return False
    steps = np.diff(read_times(cells).values).round(9)
    may_rise = len(steps) > 2 and np.mean(steps > 0) > 0.6
    return bool(may_rise and np.mean(steps == np.median(steps)) > 0.6)
