"""The sidebar: which table, how to analyse it, and in which language."""

import streamlit as st

from pca_core.notices import Nn_, Share
from pca_core.tables import Table
from pca_lens.present.charts.points import colour_choices
from pca_lens.present.samples import SAMPLES
from pca_lens.present.tables import numbered_row_names
from pca_lens.present.translator import LANGUAGES, Translator, language_name
from pca_lens.server.source import Source
from pca_lens.server.visit import Visit
from pca_lens.web import share
from pca_lens.web.address_bar import MIN_TARGET
from pca_lens.web.components import live_slider, watch_screen
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import bound, can_type, column_titles, to_settings, to_view, uploader
from pca_lens.web.views import keeping, preparing

OWN = "own"
MOST_ROWS_LISTED = 30


def show(context: Context) -> None:
    """Close-set, so that it fits a laptop's 650 pixels."""
    _, visit = context.translator, context.visit
    with st.container(gap="xsmall"):
        _source(visit, _)
        _standardize(context)
        _target(context)
        keeping.show(context)
        with st.container(gap="xsmall"):
            if isinstance(context.outcome, Study):
                _colour(context.outcome)
        with st.container(gap="xsmall"):
            preparing.show_controls(context)
            if context.table is not None:
                _left_out_rows(context.table, visit, _)
        with st.container(gap="xsmall"):
            share.show(context)
        _language(visit, _)
        watch_screen(context.style)


def _standardize(context: Context) -> None:
    _, study = context.translator, context.outcome
    steps = study.analysis.matrix.preparation.steps if isinstance(study, Study) else ()
    is_replaced = any(step.scales for step in steps)
    st.toggle(
        _("Standardize"),
        disabled=is_replaced,
        help=_("Pareto scaling and the analysis of categories set the columns' weights themselves.")
        if is_replaced
        else _("Gives every column the same weight. Turn it off only if all share one unit."),
        **to_settings("standardize"),
    )


def _language(visit: Visit, translator: Translator) -> None:
    _ = translator
    st.radio(
        _("Language"),
        horizontal=True,
        label_visibility="collapsed",
        **bound(
            "language", _.language, visit.speak, {code: language_name(code) for code in LANGUAGES}
        ),
    )


def _source(visit: Visit, translator: Translator) -> None:
    _ = translator
    titles = {key: _(sample.title) for key, sample in SAMPLES.items()}
    if visit.own is not None:
        titles = {OWN: _("Your table: {name}", name=visit.own.name)} | titles

    def picked(key: str) -> None:
        visit.open(visit.own if key == OWN and visit.own else Source.of_sample(key))

    def uploaded(source: Source | None) -> None:
        earlier = visit.uploads.pop("table", None)
        if earlier is not None and earlier is visit.own:
            visit.close_own()
        if source is not None:
            visit.uploads["table"] = source
            visit.open(source)

    def pasted() -> None:
        if (text := st.session_state["pasted"]).strip():
            visit.open(Source(_("pasted text"), text.encode()))

    current = visit.source.sample.key if visit.source.sample else OWN
    st.selectbox(
        _("Table"), label_visibility="collapsed", **bound("source", current, picked, titles)
    )
    shows_file = uploader(_("Upload CSV, Excel or SPSS"), "upload", uploaded)
    with st.container():
        if visit.own is not None and not shows_file:
            label = _("Close my table")
            st.button(label, icon=":material/close:", type="tertiary", on_click=visit.close_own)
    with (
        st.expander(_("Or paste from a spreadsheet"), type="compact"),
        st.form("paste", border=False),
    ):
        st.text_area(_("Cells, with their header"), key="pasted")
        st.form_submit_button(_("Use these cells"), on_click=pasted)


def _target(context: Context) -> None:
    _, visit = context.translator, context.visit
    percents = range(MIN_TARGET, 101)
    counts, captions = None, None
    if isinstance(study := context.outcome, Study):
        model = study.analysis.model
        counts = study.derived("counts", lambda: [model.components_for(p / 100) for p in percents])
        template = Nn_("{count} component keeps {share}", "{count} components keep {share}")
        cumulative = model.cumulative
        captions = [_(template, count=k, share=Share(cumulative[k - 1])) for k in counts]
    settings = visit.choices.settings
    value = max(round(settings.variance * 100), MIN_TARGET)
    if captions and settings.keep is not None:
        captions[value - MIN_TARGET] = _("Not in use: another rule decides")
    live_slider(
        _("Variance to keep"),
        key="target",
        minimum=MIN_TARGET,
        value=value,
        labels=[f"{percent}%" for percent in percents],
        captions=captions,
        groups=counts,
        on_change=lambda percent: visit.change_settings(variance=percent / 100, keep=None),
    )


def _colour(study: Study) -> None:
    _ = study.translator
    chosen, names = study.colour or "", colour_choices(study.analysis.table)
    titles = {"": _("(nothing)")} | column_titles(names, _, *filter(None, [chosen]))
    st.selectbox(
        _("Colour by"), accept_new_options=can_type(names), **to_view("colour", titles, chosen)
    )


def _left_out_rows(table: Table, visit: Visit, translator: Translator) -> None:
    _ = translator
    rows = [row for row in visit.choices.settings.left_out_rows if 0 <= row < len(table.frame)]
    if not rows:
        return
    if len(rows) <= MOST_ROWS_LISTED:
        names = dict(zip(rows, numbered_row_names(table, rows), strict=True))
        keep_out = visit.for_this_table(lambda kept: visit.change_settings(left_out_rows=kept))
        st.multiselect(_("Rows you left out"), **bound("left_out", rows, keep_out, names))
    st.button(
        _(Nn_("Put {count} row back", "Put {count} rows back"), count=len(rows)),
        icon=":material/undo:",
        on_click=lambda: visit.change_settings(left_out_rows=()),
    )
