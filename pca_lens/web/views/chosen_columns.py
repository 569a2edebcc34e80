"""Which columns are analysed, to be seen and changed beside the result."""

from functools import partial

import pandas as pd
import streamlit as st

from pca_core.added_columns import added_columns
from pca_core.analysis import Analysis
from pca_core.tables import SAMPLE_SHEET, Role
from pca_lens.web.context import Study
from pca_lens.web.controls import bound
from pca_lens.web.views.display import show_cut

MAX_LISTED = 40
MAX_WITHOUT_SEARCH = 15
ANALYSED_ROLES = ("measurement", "category")


def show(study: Study) -> None:
    _ = study.translator
    box = st.popover(_("Columns"), icon=":material/view_column:", key="columns", on_change="rerun")
    if box.open:
        with box, st.container(gap="xxsmall", width=420):
            _checklist(study)


def _checklist(study: Study) -> None:
    _, analysis, visit = study.translator.markdown, study.analysis, study.visit
    added = added_columns(analysis.table).values()
    names = [name for name in analysis.table.roles if name not in added]
    st.caption(_("Ticked columns shape the axes. The others can still colour the points."))
    if len(names) > MAX_WITHOUT_SEARCH:
        sought = st.text_input(
            _("Find columns"), type="search", key=f"find_chosen-{visit.table_key}"
        ).casefold()
        names = [name for name in names if sought in _.plain.name(name).casefold()]
    if not names:
        st.markdown(_("No column has that in its name."))
    left_out = set(analysis.settings.left_out_columns)
    used = {*analysis.matrix.columns, *analysis.matrix.preparation.categories}
    if len(names) > MAX_LISTED:
        names.sort(
            key=lambda name: analysis.table.roles[name] == "measurement" and name not in left_out
        )
    for name in names[:MAX_LISTED]:
        is_chosen = name not in left_out and _has_analysed_role(analysis, name)
        label = _.name(name)
        if is_chosen and name not in used:
            label = _("{column} (dropped while preparing)", column=name)
        elif analysis.table.roles[name] in ("group", "category"):
            label = _("{column} (categories)", column=name)
        switch = visit.for_this_table(partial(_switch, study, name))
        st.checkbox(
            label,
            disabled=not is_chosen and _role_for_analysis(analysis, name) is None,
            **bound(f"analyse-{visit.table_key}-{name}", is_chosen, switch),
        )
    show_cut(min(len(names), MAX_LISTED), len(names), _)


def _has_analysed_role(analysis: Analysis, name: str) -> bool:
    categories = analysis.matrix.preparation.categories
    return analysis.table.roles[name] in ANALYSED_ROLES or name in categories


def _role_for_analysis(analysis: Analysis, name: str) -> Role | None:
    """None for names, dates, free text and the columns of a sample sheet."""
    role = analysis.table.roles[name]
    if any(
        column.name == name and column.rule == SAMPLE_SHEET
        for column in analysis.table.schema.columns
    ):
        return None
    if role in ("group", "category"):
        return "category"
    return "measurement" if pd.api.types.is_numeric_dtype(analysis.table.frame[name]) else None


def _switch(study: Study, name: str, is_on: bool) -> None:
    visit, analysis = study.visit, study.analysis
    others = tuple(other for other in visit.choices.settings.left_out_columns if other != name)
    visit.change_settings(left_out_columns=others if is_on else (*others, name))
    if is_on and not _has_analysed_role(analysis, name):
        visit.change_reading(roles={name: _role_for_analysis(analysis, name)})
