"""The table's columns and rows, a page at a time."""

import pandas as pd
import streamlit as st

from pca_core.advice import open_doubts
from pca_core.notices import N_
from pca_core.tables import Role, Table, column_summary
from pca_lens.present.escape import for_grid
from pca_lens.present.translator import Translator
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import can_type, column_titles, offered
from pca_lens.web.views import doubtful_columns
from pca_lens.web.views.display import card, show_frame

COLUMNS_A_PAGE = 60
CELLS_A_PAGE = 6000
ROLE_NAMES: dict[Role, str] = {
    "measurement": N_("Measurement"),
    "category": N_("Category, analysed"),
    "label": N_("Row label"),
    "group": N_("Group"),
    "date": N_("Date"),
    "supplementary": N_("Extra number"),
    "ignored": N_("Ignored"),
}


def columns_card(context: Context, table: Table) -> list[str]:
    """Show the columns and their roles, and return those on show."""
    _ = context.translator
    block, title_row = card(_("Columns"))
    names, study = list(table.frame.columns), context.outcome
    if isinstance(study, Study) and open_doubts(study.analysis.fit):
        label = _("Look at the doubtful columns")
        if title_row.button(label, icon=":material/scatter_plot:"):
            doubtful_columns.open_dialog(study)
    if len(names) > COLUMNS_A_PAGE // 4:
        with title_row:
            label = _("Find columns")
            wanted = st.text_input(
                label,
                placeholder=label,
                label_visibility="collapsed",
                width=200,
                key=f"find_roles-{context.visit.table_key}",
            )
            names = [name for name in names if wanted.casefold() in _.name(name).casefold()]
    with block:
        if not names:
            st.caption(_("No column has that in its name."))
            return []
        st.caption(_("Measurements and categories are analysed. Double-click a role to change it."))
        shown = names[_page(len(names), COLUMNS_A_PAGE, _("From column"), _)]
        _editor(context, table, shown)
        _role_form(context, names, len(names) < len(table.roles))
    return shown


def rows_card(table: Table, columns: list[str], translator: Translator) -> None:
    _ = translator
    with card(_("Rows"))[0]:
        size = CELLS_A_PAGE // max(len(columns), 1)
        window = table.frame.iloc[_page(len(table.frame), size, _("From row"), _)][columns]
        window = window.rename(columns=_.name)
        window.insert(0, _("Row"), window.index + 1, allow_duplicates=True)
        show_frame(window, _, lambda value: _.formatted(value, ".15g"))


def _page(total: int, size: int, label: str, translator: Translator) -> slice:
    _ = translator
    if total <= size:
        return slice(0, total)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = st.number_input(label, 1, total, step=size, width=170)
        last = min(first + size - 1, total)
        st.caption(_("{first} to {last} of {total}", first=first, last=last, total=total))
    return slice(first - 1, last)


def _summary(table: Table, names: list[str]) -> pd.DataFrame:
    return column_summary(Table.of(table.frame[names], {name: table.roles[name] for name in names}))


def _editor(context: Context, table: Table, names: list[str]) -> None:
    _, visit = context.translator, context.visit
    with st.spinner(_("Computing…")):
        summary = context.table_memo.call(_summary, table, names)
    analysed = set()
    if isinstance(study := context.outcome, Study):
        analysed = {*study.analysis.matrix.columns, *study.analysis.fit.preparation.categories}
    role_by_title = {_(title): role for role, title in ROLE_NAMES.items()}
    grid = pd.DataFrame(
        {
            "name": [for_grid(_.name(name)) for name in names],
            "role": [_(ROLE_NAMES[table.roles[name]]) for name in names],
            "analysed": [name in analysed for name in names],
            "missing": [_.number(int(count)) for count in summary["missing"]],
            "range": [
                "" if pd.isna(low) else _("{low} to {high}", low=low, high=high)
                for low, high in zip(summary["minimum"], summary["maximum"], strict=True)
            ],
            "distinct": [_.number(int(count)) for count in summary["distinct"]],
            "histogram": summary["histogram"].tolist(),
        }
    )
    # A new key for each reading: edits are already in it, and must not be applied twice.
    key = f"roles-{hash((visit.source.digest, repr(visit.choices.reading), tuple(names), _))}"

    def edited() -> None:
        edits = st.session_state[key]["edited_rows"].items()
        visit.change_reading(roles={names[row]: role_by_title[cell["role"]] for row, cell in edits})

    config = st.column_config
    st.data_editor(
        grid,
        key=key,
        on_change=visit.for_this_table(edited),
        hide_index=True,
        placeholder="",
        height=min(len(names), 14) * 33 + 36,
        row_height=33,
        disabled=[column for column in grid if column != "role"],
        column_config={
            "name": config.TextColumn(_("Column")),
            "role": config.SelectboxColumn(_("Role"), options=list(role_by_title), required=True),
            "analysed": config.CheckboxColumn(_("Analysed")),
            "missing": config.TextColumn(_("Missing"), alignment="right"),
            "range": config.TextColumn(_("Range")),
            "distinct": config.TextColumn(_("Distinct values"), alignment="right"),
            "histogram": config.BarChartColumn(_("Histogram"), y_min=0, color="#1b7fc4"),
        },
    )


def _role_form(context: Context, names: list[str], is_filtered: bool) -> None:
    """Show a form that sets several roles at once, which suits a keyboard or a small screen."""
    _, visit = context.translator, context.visit
    columns_key = f"role_columns-{visit.table_key}"

    def submit() -> None:
        picked = st.session_state[columns_key] or (names if is_filtered else [])
        visit.change_reading(roles=dict.fromkeys(picked, st.session_state["role"]))

    everything = _("All {count} found", count=len(names)) if is_filtered else _("Choose columns")
    form = st.form(f"roles-{visit.table_key}", border=False, clear_on_submit=True)
    with form, st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            _("Give these columns"),
            placeholder=everything,
            key=columns_key,
            accept_new_options=can_type(names),
            **offered(column_titles(names, _)),
        )
        st.selectbox(
            _("this role"),
            list(ROLE_NAMES),
            format_func=lambda role: _(ROLE_NAMES[role]),
            key="role",
            width=180,
        )
        st.form_submit_button(_("Change role"), on_click=visit.for_this_table(submit))
