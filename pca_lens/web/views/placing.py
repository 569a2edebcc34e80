"""New rows against a model: the uploads, the verdict, the chart and the table."""

from dataclasses import replace

import streamlit as st

from pca_core.arrays import Floats
from pca_core.fitted import Placed, SavedModel, load_model, project
from pca_core.notices import Notice
from pca_core.tables import ReadOptions, read_table
from pca_lens.present.charts.new_rows import new_rows_chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.exports.csv_file import csv_bytes
from pca_lens.present.new_rows import new_rows_verdict, placed_table
from pca_lens.present.notices import HEADINGS, at_level
from pca_lens.server.source import Source
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import uploader
from pca_lens.web.views.display import card, show_chart, show_cut, show_frame
from pca_lens.web.views.reading import ReadingControls

MAX_ROWS_LISTED = 500


def kept_upload(label: str, name: str, context: Context) -> Source | None:
    """Show an uploader whose file outlasts a switch of page, as Streamlit's own does not."""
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
    origin = _origin(context, model_file)
    if isinstance(origin, Notice):
        st.error(_.say(origin))
        return
    if rows is None:
        fit = origin.analysis.fit if isinstance(origin, Study) else origin.fit
        st.info(_("Upload a table with these columns: {columns}.", columns=fit.preparation.inputs))
        return
    saved = origin if isinstance(origin, SavedModel) else _saved_model(origin)
    if isinstance(saved, Notice):
        st.error(_.say(saved))
        return
    reading = visit.new_rows_reading
    with st.spinner(_("Reading and analysing the table…")):
        placed = context.table_memo.attempt(_place, saved, rows, reading)
    with st.expander(_("How to read it"), type="compact"):
        read = None if isinstance(placed, Notice) else placed.table
        ReadingControls(reading, read, visit.change_new_rows_reading, _.plain).show()
    if isinstance(placed, Notice):
        st.error(_.say(placed))
        return
    fitted = None
    if isinstance(origin, Study):
        fitted = origin.analysis.scores(min(2, saved.axes.total))
    _results(saved, placed, fitted, style)


def _results(saved: SavedModel, placed: Placed, fitted: Floats | None, style: ChartStyle) -> None:
    _ = style.translator.markdown
    st.header(new_rows_verdict(saved, placed, _), anchor=False)
    for notice in at_level(placed.notices, "doubt"):
        st.warning(_.say(notice), icon=":material/warning:")
    for notice in at_level(placed.notices, "changed"):
        st.markdown(_.say(notice))
    if decided := at_level(placed.notices, "decided"):
        with st.expander(_(HEADINGS["decided"]), type="compact"):
            st.markdown("\n\n".join(map(_.say, decided)))

    with card(_("Projection"))[0]:
        chart = new_rows_chart(saved.axes, placed, fitted, style.in_markdown)
        show_chart(chart, _("New rows"), 420)
    block, title_row = card(_("Scores"))
    title_row.download_button(
        _("Download all rows"),
        lambda: csv_bytes(placed_table(saved, placed, _.plain)),
        file_name="new-rows.csv",
        mime="text/csv",
        icon=":material/download:",
        on_click="ignore",
    )
    with block:
        first = placed_table(saved, placed, _.plain, MAX_ROWS_LISTED)
        show_frame(first, _.plain)
        show_cut(len(first), len(placed.table.frame), _)


def _place(saved: SavedModel, rows: Source, reading: ReadOptions) -> Placed:
    return project(saved, read_table(rows.data, schema=saved.fit.schema, **vars(reading)))


def _origin(context: Context, file: Source | None) -> SavedModel | Study | Notice:
    if file is None:
        return context.outcome
    return context.table_memo.attempt(load_model, file.data)


def _saved_model(study: Study) -> SavedModel | Notice:
    """Return the study's model. Its limits cost many refits, so it waits for rows to place."""
    _, analysis, slot = study.translator, study.analysis, st.empty()
    axes = analysis.kept, replace(analysis.settings, variance=1.0, keep=None)
    job = study.memo.start("model", lambda _progress: analysis.saved_model(), axes, lane="page")
    saved = job.wait(slot, _("Computing…"))
    slot.empty()
    return saved
