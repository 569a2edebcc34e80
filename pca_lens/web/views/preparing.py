"""The controls for how a table is prepared, and the picture of what they do."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.notices import N_
from pca_core.offers import recipe_changes, recipe_in_force
from pca_core.preparation import NORMALIZATION_WORDING, RECIPES
from pca_core.sample_sheet import sheet_columns
from pca_core.tables import Table
from pca_lens.present.charts.preparation import preparation_charts
from pca_lens.present.translator import Translator
from pca_lens.server.visit import Visit
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import bound, can_type, column_titles, to_settings, uploader
from pca_lens.web.views.display import card, show_chart, side_by_side

NONE = ""
POLICY_NAMES = {
    "auto": N_("Decide for me"),
    "drop": N_("Leave out incomplete rows"),
    "mean": N_("Fill with the column's mean"),
    "pca": N_("Fill from the other columns"),
    "zero": N_("Count as zeros"),
}
DERIVATIVES = {0: N_("Smooth only"), 1: N_("First derivative"), 2: N_("Second derivative")}
USUAL_WIDTH, USUAL_ORDER, MAX_ORDER = 11, 2, 5


def show_controls(context: Context, outside: DeltaGenerator) -> None:
    """Show the steps' controls. The sample sheet goes `outside` where one is likely."""
    _, table, visit = context.translator, context.table, context.visit
    in_view = table is not None and (
        table.schema.content == "gene counts" or bool(table.reading.transpose)
    )
    with st.container():
        if table is not None:
            _kind(context, table)
            policies = {policy: _(title) for policy, title in POLICY_NAMES.items()}
            st.selectbox(_("Missing values"), **to_settings("missing", policies))
            _row_steps(visit, _)
            _logarithm(table, visit, _)
            _column_steps(table, visit, _)
    inside = st.container()
    with outside if in_view or table is None else inside:
        if table is not None or visit.sheet is not None:
            _sample_sheet(visit, _)
        if table is not None and visit.sheet is not None:
            _sheet_key(context, table, visit.sheet.data)
    if context.sheet_problem is not None:
        outside.error(_.markdown.say(context.sheet_problem))


def picture_card(study: Study) -> None:
    """Show the rows before and after the steps, if one works along the rows."""
    _ = study.translator
    if not study.analysis.fit.preparation.mixes_columns:
        return
    charts = study.cached(preparation_charts, study.uncut, study.style.in_markdown)
    titles = (_("The rows as read"), _("The rows as prepared"))
    for side, title, chart in zip(side_by_side(study.style), titles, charts, strict=True):
        with side, card(title, fill=True)[0]:
            show_chart(chart, title, 260)


def _kind(context: Context, table: Table) -> None:
    _, visit = context.translator, context.visit
    settings = visit.choices.settings
    kind = context.table_memo.call(recipe_in_force, table, settings) or NONE
    titles = {key: _(recipe.title) for key, recipe in RECIPES.items()}

    def picked(new: str) -> None:
        if new != NONE:
            visit.change_settings(**recipe_changes(new, table, visit.choices.settings))

    options = titles if kind else titles | {NONE: _("Your own settings")}
    st.selectbox(_("Kind of table"), **bound("kind", kind, visit.for_this_table(picked), options))
    if kind:
        st.caption(_(RECIPES[kind].purpose))


def _row_steps(visit: Visit, translator: Translator) -> None:
    _, settings = translator, visit.choices.settings
    methods = {NONE: _("No")} | {
        key: _(words.title) for key, words in NORMALIZATION_WORDING.items()
    }
    st.selectbox(
        _("Normalize each row"),
        **bound(
            "normalize",
            settings.normalize or NONE,
            lambda new: visit.change_settings(normalize=new or None),
            methods,
        ),
    )
    width, order, derivative = settings.smooth or (USUAL_WIDTH, USUAL_ORDER, -1)

    def smooth(width: int, order: int, derivative: int) -> None:
        order = max(order, derivative)
        window = max(width, order + 1) | 1
        visit.change_settings(smooth=None if derivative < 0 else (window, order, derivative))

    kinds = {-1: _("No")} | {key: _(title) for key, title in DERIVATIVES.items()}
    kinds.setdefault(derivative, str(derivative))
    st.selectbox(
        _("Smooth a spectrum (Savitzky–Golay)"),
        **bound("derivative", derivative, lambda new: smooth(width, order, new), kinds),
    )
    if settings.smooth:
        left, right = st.columns(2)
        left.number_input(
            _("Points"),
            min_value=1,
            step=2,
            **bound("width", width, lambda new: smooth(new, order, derivative)),
        )
        right.number_input(
            _("Order"),
            0,
            max(order, MAX_ORDER),
            **bound("order", order, lambda new: smooth(width, new, derivative)),
        )


def _logarithm(table: Table, visit: Visit, translator: Translator) -> None:
    _, settings = translator, visit.choices.settings
    log, measurements = settings.log, table.columns_with("measurement")
    st.toggle(
        _("Log of every column"),
        **bound("log_all", log is True, lambda on: visit.change_settings(log=on)),
    )
    if log is not True:
        chosen = [name for name in log or () if name in measurements]
        st.multiselect(
            _("Log of these columns"),
            placeholder=_("Choose columns"),
            select_all=False,
            accept_new_options=can_type(measurements),
            **bound(
                "log",
                chosen,
                visit.for_this_table(lambda names: visit.change_settings(log=tuple(names))),
                column_titles(measurements, _, *chosen),
            ),
        )
    if log or settings.normalize == "clr" or settings.replace_zeros:
        st.toggle(_("Replace zeros by half the least value"), **to_settings("replace_zeros"))
        st.number_input(
            _("Add before the logarithm"),
            min_value=0.0,
            step=1.0,
            format="%g",
            **bound(
                "log_offset",
                float(settings.log_offset),
                lambda new: visit.change_settings(log_offset=new),
            ),
        )


def _column_steps(table: Table, visit: Visit, translator: Translator) -> None:
    _, top = translator, visit.choices.settings.top
    st.number_input(
        _("Most variable columns (0 for all)"),
        min_value=0,
        step=100,
        **bound(
            "top", top or 0, lambda new: visit.change_settings(top=max(new, 2) if new else None)
        ),
    )
    st.toggle(_("Pareto scaling instead of standardizing"), **to_settings("pareto"))
    if table.columns_with("group"):
        st.toggle(_("Analyse the categories"), **to_settings("categories"))


def _sample_sheet(visit: Visit, translator: Translator) -> None:
    _ = translator.markdown
    shows_a_file = uploader(
        _("Sample sheet (optional)"), f"sheet-{visit.source.digest}", visit.attach_sheet
    )
    if visit.sheet is not None and not shows_a_file:
        st.button(
            _("Stop using {name}", name=visit.sheet.name),
            icon=":material/close:",
            on_click=lambda: visit.attach_sheet(None),
        )


def _sheet_key(context: Context, table: Table, sheet: bytes) -> None:
    _, visit = context.translator, context.visit
    if names := context.table_memo.call(sheet_columns, sheet):
        key = table.samples_key or ""
        titles = column_titles(names, _, key) if key else {"": "—"} | column_titles(names, _)
        arguments = bound(
            "samples_key", key, lambda new: visit.change_reading(samples_key=new or None), titles
        )
        st.selectbox(_("The sheet's column of names"), **arguments)
