"""Everything that a report or a later analysis needs."""

import streamlit as st

from pca_lens.present.exports.gallery import TITLES
from pca_lens.present.methods import methods
from pca_lens.web import shell
from pca_lens.web.components import save_chart_buttons
from pca_lens.web.controls import to_view
from pca_lens.web.views.display import card
from pca_lens.web.views.downloads import ARCHIVE, download_button, gallery_of
from pca_lens.web.views.resampling import NOISE, STABILITY

study = shell.study()
_ = study.translator

st.title(_("Take the results away"), anchor=False)
offers = [
    (
        _("Report"),
        _("One file that opens offline and prints well. The archive holds every file here."),
        {"report.html": _("Report (HTML)"), ARCHIVE: _("Everything (ZIP)")},
    ),
    (
        _("Tables"),
        _("The workbook holds all four. Each is also a CSV file."),
        {
            "results.xlsx": _("Workbook (Excel)"),
            "scores.csv": _("Scores"),
            "loadings.csv": _("Loadings"),
            "variance.csv": _("Variance"),
            "rebuilt.csv": _("Rebuilt table"),
        },
    ),
    (
        _("Do it again"),
        _("Either script gives the same numbers from the clean table. The model places new rows."),
        {
            "clean.csv": _("Clean table"),
            "reproduce.py": _("Python script"),
            "reproduce.R": _("R script"),
            "model.json": _("Model (JSON)"),
        },
    ),
]
with st.container(horizontal=True):
    with st.container(width=320):
        for title, explanation, files in offers:
            with card(title)[0]:
                st.caption(explanation)
                with st.container(horizontal=True, gap="xsmall"):
                    for name, label in files.items():
                        download_button(study, name, label)
    with st.container():
        chart_card, title_row = card(_("Charts"))
        with card(_("Methods"))[0]:
            st.code(methods(study.analysis, _), language=None, wrap_lines=True)

with chart_card:
    paper = st.container(key="paper")
    requests = st.container(horizontal=True)
    for resampling in (NOISE, STABILITY):
        slot = requests.empty()
        if resampling.obtain(study, slot) is not None:
            slot.empty()
    gallery = gallery_of(study)
    name = study.view.chart if study.view.chart in gallery.names else gallery.names[0]
    title_row.selectbox(
        _("Chart"),
        label_visibility="collapsed",
        width=240,
        **to_view("chart", {option: _(TITLES[option]) for option in gallery.names}, name),
    )
    made_from = (
        study.analysis.settings,
        study.view,
        gallery.noise is None,
        gallery.stability is None,
    )
    chart = study.derived(("paper", _, *made_from), lambda: gallery.chart(name))
    with title_row:
        save_chart_buttons(chart, name, "paper", _)
    with paper:
        st.plotly_chart(
            chart.figure,
            theme=None,
            height=chart.figure.layout.height,
            config={"displayModeBar": False},
            alt=_(TITLES[name]),
        )
        st.caption(_.markdown.escape(chart.caption))
