"""New rows against a model: the uploads, the verdict, the chart and the table."""

from dataclasses import replace

import streamlit as st

from pca_core.arrays import Floats
from pca_core.fitted import Placed, SavedModel, dump_model, load_model, project
from pca_core.notices import Notice
from pca_core.tables import ReadOptions, Table
from pca_lens.present.charts.new_rows import new_rows_chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.exports.spreadsheets import csv_bytes
from pca_lens.present.sentences import new_rows_verdict
from pca_lens.present.tables import placed_table
from pca_lens.web.caches import Memo, new_rows_of, or_refusal
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import uploader
from pca_lens.web.state import Source
from pca_lens.web.views.display import card, show_chart, show_cut, show_frame
from pca_lens.web.views.reading import ReadingControls

MOST_ROWS_LISTED = 500


def kept_upload(label: str, name: str, context: Context) -> Source | None:
    """An upload that outlasts a switch of page, which Streamlit's own widget does not."""
    _, uploads = context.translator.markdown, context.visit.uploads

    def changed(source: Source | None = None) -> None:
        uploads.pop(name, None)
        context.visit.new_rows_reading = ReadOptions()
        if source is not None:
            uploads[name] = source

    if not uploader(label, name, changed) and name in uploads:
        st.button(
            _("Stop using {name}", name=uploads[name].name),
            icon=":material/close:",
            key=f"forget-{name}",
            on_click=changed,
        )
    return uploads.get(name)


def show(context: Context, rows: Source | None, model_file: Source | None) -> None:
    # The file must use the model's own column names, so none is translated here.
    style = replace(context.style, translator=replace(context.translator, our_names=frozenset()))
    _ = style.translator.markdown
    visit = context.visit
    with st.spinner(_("Reading and analysing the table…")):
        table, memo = new_rows_of(rows, visit.new_rows_reading) if rows else (None, Memo())
        model = _model(context, model_file)
        saved = (
            model
            if isinstance(model, Notice)
            else memo.get(("loaded", model), lambda: or_refusal(lambda: load_model(model)))
        )
    if isinstance(saved, Notice):
        st.error(_.say(saved))
        return
    if table is None:
        st.info(_("Upload a table with these columns: {columns}.", columns=tuple(saved.columns)))
        return
    with st.expander(_("How to read it"), type="compact"):
        read = table if isinstance(table, Table) else None
        ReadingControls(visit.new_rows_reading, read, visit.change_new_rows_reading, _.plain).show()
    if isinstance(table, Notice):
        st.error(_.say(table))
        return
    placed = memo.get(model, lambda: or_refusal(lambda: project(saved, table)))
    if isinstance(placed, Notice):
        st.error(_.say(placed))
        return
    study = context.outcome if model_file is None else None
    fitted = None
    if isinstance(study, Study):
        fitted = study.analysis.scores(min(2, len(saved.model.eigenvalues)))
    _results(saved, table, placed, fitted, style)


def _results(
    saved: SavedModel, table: Table, placed: Placed, fitted: Floats | None, style: ChartStyle
) -> None:
    _ = style.translator.markdown
    frame = placed.frame
    st.header(new_rows_verdict(frame, _), anchor=False)
    for notice in placed.notices:
        st.markdown(_.say(notice))

    with card(_("Projection"))[0]:
        chart = new_rows_chart(saved.model, table, frame, fitted, style.in_markdown)
        show_chart(chart, _("New rows"), 420)
    block, title_row = card(_("Scores"))
    title_row.download_button(
        _("Download all rows"),
        lambda: csv_bytes(placed_table(table, frame, saved.columns, _.plain)),
        file_name="new-rows.csv",
        mime="text/csv",
        icon=":material/download:",
        on_click="ignore",
    )
    with block:
        first = frame.sort_values("unlike", ascending=False, kind="stable").head(MOST_ROWS_LISTED)
        show_frame(placed_table(table, first, saved.columns, _.plain), _.plain)
        show_cut(len(first), len(frame), _)


def _model(context: Context, model_file: Source | None) -> bytes | Notice:
    """The analysis on screen goes through its model file too, so both give the same answer."""
    if model_file is not None:
        return model_file.data
    if isinstance(study := context.outcome, Notice):
        return study
    analysis = study.analysis
    return study.derived(("saved", analysis.kept), lambda: dump_model(analysis).encode())
