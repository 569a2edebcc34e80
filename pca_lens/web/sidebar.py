"""The sidebar: which table, how to analyse it, and in which language."""

import streamlit as st

from pca_core.notices import Nn_
from pca_core.tables import Table
from pca_lens.present.charts.points import colour_choices
from pca_lens.present.explorer import TARGETS
from pca_lens.present.samples import SAMPLES
from pca_lens.present.tables import numbered_row_names
from pca_lens.present.translator import LANGUAGES, Translator, language_name
from pca_lens.server.source import Source
from pca_lens.server.visit import Visit
from pca_lens.web import share
from pca_lens.web.components import translate_uploaders, watch_screen
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import bound, can_type, column_titles, to_settings, to_view, uploader
from pca_lens.web.views import (
    chosen_columns,
    filtering,
    keeping,
    nuisances,
    preparing,
    weights_and_time,
)

OWN = "own"
MAX_ROWS_LISTED = 30


def show(context: Context, has_explorer: bool) -> None:
    """The explorer has its own switch, slider and colours; the other pages find them here."""
    _, visit = context.translator, context.visit
    study = context.outcome if isinstance(context.outcome, Study) else None
    with st.container(gap="xsmall"):
        _source(visit, _)
        with st.container(gap="xsmall"):
            if study is None or not has_explorer:
                _standardize(context)
                _target(visit, _)
            if study is not None:
                _colour(study, has_explorer)
        in_view = st.container(gap="xsmall")
        with st.expander(_("More settings"), type="compact"):
            with st.container():
                if study is not None:
                    chosen_columns.show(study)
                filtering.show(context, in_view)
            with st.container():
                weights_and_time.show(context)
            keeping.show(context)
            preparing.show_controls(context, in_view)
            with st.container():
                nuisances.show_controls(context)
        with st.container(gap="xsmall"):
            if context.table is not None:
                _left_out_rows(context.table, visit, _)
        with st.container(gap="xsmall"):
            share.show(context)
        _language(visit, _)
        watch_screen(context.style)
        translate_uploaders(context.translator)


def _standardize(context: Context) -> None:
    _, study = context.translator, context.outcome
    is_replaced = isinstance(study, Study) and study.analysis.matrix.preparation.scales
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
            visit.uploads["table"], choices = source.opened()
            visit.open(visit.uploads["table"], choices)

    def pasted() -> None:
        if (text := st.session_state["pasted"]).strip():
            visit.open(Source(_("pasted text"), text.encode()))

    current = visit.source.sample.key if visit.source.sample else OWN
    st.selectbox(
        _("Table"), label_visibility="collapsed", **bound("source", current, picked, titles)
    )
    with st.container():
        if (sample := visit.source.sample) and not sample.is_synthetic:
            st.caption(_(sample.origin))
    shows_file = uploader(_("Upload CSV, Excel or SPSS"), "upload", uploaded)
    with st.container():
        if visit.own is not None and not shows_file:
            label = _("Close my table")
            st.button(label, icon=":material/close:", type="tertiary", on_click=visit.close_own)
    with (
        st.expander(_("Or paste cells"), type="compact"),
        st.form("paste", clear_on_submit=True, border=False),
    ):
        st.text_area(_("Cells, with their header"), key="pasted")
        st.form_submit_button(_("Use these cells"), on_click=pasted)


def _target(visit: Visit, translator: Translator) -> None:
    _, settings = translator, visit.choices.settings

    def moved(percent: int) -> None:
        visit.change_settings(variance=percent / 100, keep=None)

    value = max(round(settings.variance * 100), TARGETS[0])
    st.slider(
        _("Variance to keep"),
        TARGETS[0],
        TARGETS[-1],
        format="%d%%",
        **bound("target", value, moved),
    )
    if settings.keep is not None:
        st.caption(_("Not in use: another rule decides"))


def _colour(study: Study, has_explorer: bool) -> None:
    """Beside the explorer, this is only for typing one of more columns than it can list."""
    _ = study.translator
    chosen, names = study.colour or "", colour_choices(study.analysis.table)
    if has_explorer and not can_type(names):
        return
    titles = {"": _("(nothing)")} | column_titles(names, _, *filter(None, [chosen]))
    label = _("Colour by any column") if has_explorer else _("Colour by")
    st.selectbox(label, accept_new_options=can_type(names), **to_view("colour", titles, chosen))


def _left_out_rows(table: Table, visit: Visit, translator: Translator) -> None:
    _ = translator
    rows = [row for row in visit.choices.settings.left_out_rows if 0 <= row < len(table.frame)]
    if not rows:
        return
    if len(rows) <= MAX_ROWS_LISTED:
        names = dict(zip(rows, numbered_row_names(table, rows), strict=True))
        keep_out = visit.for_this_table(lambda kept: visit.change_settings(left_out_rows=kept))
        st.multiselect(_("Rows you left out"), **bound("left_out", rows, keep_out, names))
    st.button(
        _(Nn_("Put {count} row back", "Put {count} rows back"), count=len(rows)),
        icon=":material/undo:",
        on_click=lambda: visit.change_settings(left_out_rows=()),
    )
