"""A chart as it will print, with the controls of its style."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pca_core.diagnostics import outliers
from pca_lens.choices import export as limits
from pca_lens.choices.export import FORMATS, ExportView
from pca_lens.present.exports.gallery import CHARTS
from pca_lens.present.exports.pictures import has_browser
from pca_lens.present.tables import numbered_row_names
from pca_lens.web.context import Study
from pca_lens.web.controls import MAX_OPTIONS, Titles, bound, can_type, column_titles, to_view
from pca_lens.web.views.display import card
from pca_lens.web.views.downloads import download_button, gallery_of, show_figure
from pca_lens.web.views.resampling import NOISE, STABILITY

USUAL_DPIS = (300, 600, 1200)
MAX_CHARACTERS = 200


def to_export(study: Study, name: str, titles: Titles | None = None) -> dict[str, Any]:
    """Return arguments for a widget that sets one field of `ExportView`."""
    value = getattr(study.choices.export, name)
    return bound(f"export-{name}", value, lambda new: _change(study, **{name: new}), titles)


def show(study: Study) -> None:
    _ = study.translator
    block, title_row = card(_("Figure"))
    with block:
        controls = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
        paper, saving = st.container(gap="xsmall"), st.container(horizontal=True, gap="xsmall")
        more = st.expander(_("Title, labels and look"), key="figure-more", type="compact")
        requests = st.container(horizontal=True)
    for resampling in (NOISE, STABILITY):
        slot = requests.empty()
        if resampling.obtain(study, slot) is not None:
            slot.empty()
    with st.spinner(_("Computing…")):
        gallery = gallery_of(study)
        titles = {option: _(CHARTS[option].title) for option in gallery.names}
        name = study.choices.chart if study.choices.chart in titles else gallery.names[0]
        figure = gallery.figure(name)
    title_row.selectbox(
        _("Chart"), label_visibility="collapsed", width=280, **to_view("chart", titles, name)
    )
    with controls:
        _size(study)
    with more:
        _look(study)
        _words(study, name)
    with paper:
        show_figure(figure, titles[name])
        size = _(
            "{width} × {height} mm. PNG and TIFF have {dpi} dpi.",
            width=figure.width_mm,
            height=round(figure.height_mm),
            dpi=_.formatted(figure.dpi, ".0f"),
        )
        st.caption(_.markdown.escape(f"{size} {figure.caption}"))
    with saving:
        for kind in FORMATS:
            if kind != "pdf" or has_browser():
                download_button(study, f"{name}.{kind}", _("Save as {kind}", kind=kind.upper()))


def _change(study: Study, **changes: Any) -> None:
    _set(study, replace(study.choices.export, **changes))


def _set(study: Study, export: ExportView) -> None:
    study.visit.change_view(export=export)


def _size(study: Study) -> None:
    _, width = study.translator, study.choices.export.width
    presets = {
        limits.SINGLE_COLUMN: _("Single column"),
        limits.PAGE_TEXT: _("Page of text"),
        limits.DOUBLE_COLUMN: _("Double column"),
    }
    presets.setdefault(width, _("Your own"))
    chosen = bound("export-preset", width, lambda new: _change(study, width=new), presets)
    st.selectbox(_("Made for"), width=160, **chosen)
    for label, name, ends, step in (
        (_("Width (mm)"), "width", limits.WIDTHS, 1.0),
        (_("Text (pt)"), "font_size", limits.FONT_SIZES, 0.5),
    ):
        st.number_input(label, *ends, step=step, format="%g", width=95, **to_export(study, name))


def _words(study: Study, chart: str) -> None:
    _, analysis, export = study.translator, study.analysis, study.choices.export

    def text(label: str, part: str) -> None:
        def change(new: str) -> None:
            _set(study, study.choices.export.with_words(chart, **{part: new.strip()}))

        value = getattr(export.words_for(chart), part)
        arguments = bound(f"export-{chart}-{part}", value, change)
        st.text_input(label, max_chars=MAX_CHARACTERS, **arguments)

    def labelled(label: str, name: str, titles: Titles, **options: Any) -> None:
        def change(new: list[Any]) -> None:
            _change(study, **{name: tuple(new) or None})

        value = [chosen for chosen in getattr(export, name) or () if chosen in titles]
        arguments = bound(f"export-{name}", value, study.visit.for_this_table(change), titles)
        st.multiselect(label, placeholder=_("As on Explore"), **arguments, **options)

    text(_("Title"), "title")
    with st.container(horizontal=True, gap="xsmall"):
        text(_("Horizontal axis"), "x")
        text(_("Vertical axis"), "y")
    rows = _rows_on_offer(study)
    names = dict(zip(rows, numbered_row_names(analysis.table, rows), strict=True))
    labelled(_("Rows to label"), "labelled_rows", names)
    columns = (*analysis.supplementary, *analysis.matrix.columns)
    titles = column_titles(columns, _, *(export.labelled_columns or ()))
    labelled(
        _("Columns with arrows"), "labelled_columns", titles, accept_new_options=can_type(columns)
    )


def _rows_on_offer(study: Study) -> list[int]:
    """List the rows that can be labelled: of very many, those furthest out."""
    analysis, chosen = study.analysis, study.choices.export.labelled_rows or ()
    furthest = study.cached(outliers, analysis)["t2"].nlargest(MAX_OPTIONS).index
    return sorted(
        {*furthest.tolist(), *(row for row in chosen if row in analysis.table.frame.index)}
    )


def _look(study: Study) -> None:
    _ = study.translator
    dpis = {dpi: f"{dpi} dpi" for dpi in sorted({*USUAL_DPIS, study.choices.export.dpi})}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle(_("Legend"), **to_export(study, "legend"))
        st.toggle(_("Greyscale"), **to_export(study, "greyscale"))
        st.toggle(_("Grid"), **to_export(study, "grid"))
        arguments = to_export(study, "dpi", dpis)
        st.selectbox(_("Resolution"), label_visibility="collapsed", width=120, **arguments)
