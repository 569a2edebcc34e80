"""Which rows shape the axes: groups, or a range of numbers or of dates."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.added_columns import with_named_groups
from pca_core.notices import N_, InputError
from pca_core.preparation import Condition
from pca_core.tables import NUMERIC_ROLES, Table, parse_dates
from pca_lens.present.charts.points import colour_choices
from pca_lens.present.translator import Translator
from pca_lens.server.visit import Visit
from pca_lens.web.context import Context
from pca_lens.web.controls import MAX_OPTIONS, bound, can_type, column_titles, offered, table_button

ENDS = {">=": N_("From"), "<=": N_("Up to and including")}


def show(context: Context, in_view: DeltaGenerator | None = None) -> None:
    """Show the popover and, in `in_view` if it is given, the conditions in force."""
    _, visit = context.translator, context.visit
    if context.table is None:
        return
    box = st.popover(_("Filter rows"), icon=":material/filter_alt:", key="where", on_change="rerun")
    if box.open:
        groups = visit.choices.view.named_groups
        with box, st.container(gap="xsmall", width=320):
            _editor(context, context.table_memo.call(with_named_groups, context.table, groups))
    if where := visit.choices.settings.where:
        with in_view or st.container(), st.container(gap="xxsmall"):
            st.caption(_("Only rows where"))
            for text in where:
                rest = tuple(other for other in where if other != text)
                st.button(
                    _.markdown.name(text),
                    icon=":material/close:",
                    help=_("Remove this condition"),
                    **table_button(f"where-{text}", partial(visit.change_settings, where=rest)),
                )


@dataclass(frozen=True)
class _Conditions:
    """Those on one column with one operator, which one widget shows and replaces."""

    visit: Visit
    table: Table
    column: str
    operator: str

    @property
    def values(self) -> dict[str, str]:
        """The value of each, by its text."""
        values = {}
        for text in self.visit.choices.settings.where:
            with suppress(InputError):
                condition = Condition.parse(text, self.table.schema)
                if (condition.column.name, condition.operator) == (self.column, self.operator):
                    values[text] = condition.value
        return values

    def replace(self, values: Iterable[str]) -> None:
        own = self.values
        others = (text for text in self.visit.choices.settings.where if text not in own)
        new = (f"{self.column} {self.operator} {value}" for value in values)
        self.visit.change_settings(where=(*others, *new))

    def bound(
        self, value: Any, change: Callable[[Any], None], titles: Any = None
    ) -> dict[str, Any]:
        name = f"where-{self.visit.table_key}-{self.column}-{self.operator}"
        return bound(name, value, self.visit.for_this_table(change), titles)


def _editor(context: Context, table: Table) -> None:
    _, visit, names = context.translator, context.visit, colour_choices(table)
    column = st.selectbox(
        _("Column"),
        key=f"where-column-{visit.table_key}",
        accept_new_options=can_type(names),
        **offered(column_titles(names, _)),
    )
    if column is None or column not in table.roles:
        st.caption(_("No column has that in its name."))
        return
    levels = context.table_memo.call(_levels, table, column)
    if levels.dtype == "str":
        _groups(_Conditions(visit, table, column, "="), levels, _)
    else:
        for operator in ENDS:
            _end(_Conditions(visit, table, column, operator), levels, _)
    st.caption(_("Only these rows shape the axes. The others can still be shown on them."))


def _levels(table: Table, column: str) -> pd.Series:
    """Return the column's distinct values in order: as numbers, as moments or as text."""
    cells, role = pd.Series(table.frame[column].dropna().unique()), table.roles[column]
    readings = [cells] if role in NUMERIC_ROLES else []
    if role == "date":
        texts = cells.astype("str")
        readings = [pd.to_numeric(texts, errors="coerce")]
        readings += [parse_dates(texts, day_first) for day_first in (True, False)]
    best = max(readings, key=pd.Series.count, default=cells[:0]).dropna()
    return (best if len(best) else cells.astype("str")).sort_values()


def _groups(conditions: _Conditions, levels: pd.Series, translator: Translator) -> None:
    _, chosen = translator, list(dict.fromkeys(conditions.values.values()))
    titles = {level: _.name(level) for level in (*levels.iloc[:MAX_OPTIONS], *chosen)}
    st.multiselect(
        _("Keep these groups"),
        placeholder=_("All rows"),
        accept_new_options=len(levels) > MAX_OPTIONS,
        **conditions.bound(chosen, conditions.replace, titles),
    )


def _end(conditions: _Conditions, levels: pd.Series, translator: Translator) -> None:
    """Show the field for one end of a range, which is blank while that end is open."""
    _, texts = translator, pd.Series(list(conditions.values.values()), dtype="str")
    label, (least, greatest) = _(ENDS[conditions.operator]), levels.iloc[[0, -1]]
    is_date = isinstance(least, datetime)
    values = parse_dates(texts, True) if is_date else pd.to_numeric(texts, errors="coerce")
    value = next(iter(values.dropna()), None)

    def change(new: Any) -> None:
        conditions.replace([] if new is None else [_written(new)])

    if not is_date:
        hint = _.formatted(least if conditions.operator == ">=" else greatest, ".10g")
        arguments = conditions.bound(None if value is None else float(value), change)
        st.number_input(label, step=1.0, format="%g", placeholder=hint, **arguments)
        return
    span = pd.Series([least, greatest, value]).dropna()
    limits = {"min_value": span.min().floor("D"), "max_value": span.max().ceil("D")}
    if (levels == levels.dt.normalize()).all():
        st.date_input(label, **limits, **conditions.bound(value and value.date(), change))
    else:
        arguments = conditions.bound(value and value.to_pydatetime(), change)
        st.datetime_input(label, step=60, **limits, **arguments)


def _written(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes")
    if not isinstance(value, float):
        return str(value)
    text = np.format_float_positional(value, trim="-")
    # 1.234 would be 1234 in a column with decimal commas.
    return text + "0" * (len(text.partition(".")[2]) == 3)
