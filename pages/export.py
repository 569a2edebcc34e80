"""Everything that a report or a later analysis needs."""

import streamlit as st

from pca_core.fitted import privacy_notice
from pca_lens.present.exports.files import ARCHIVE, REPORT, WORD
from pca_lens.present.exports.scripts import BEFORE_STEPS, CLEAN, input_name
from pca_lens.present.methods import methods
from pca_lens.web import shell
from pca_lens.web.views import figure
from pca_lens.web.views.display import card
from pca_lens.web.views.downloads import download_button, gallery_of

study = shell.study()
_, analysis = study.translator, study.analysis


def offer(files: dict[str, str]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for name, label in files.items():
            download_button(study, name, label)


st.title(_("Take the results away"), anchor=False)
with st.container(horizontal=True):
    left, right = st.container(width=330), st.container()

with left, card(_("Documents"))[0]:
    st.caption(_("The report opens offline. The archive holds every file and figure here."))
    offer(
        {
            REPORT: _("Report (HTML)"),
            WORD: _("Tables and figures (Word)"),
            ARCHIVE: _("Everything (ZIP)"),
        }
    )

with left, card(_("Tables"))[0]:
    st.caption(_("The workbook holds them all, and more. The others are CSV files."))
    offer(
        {
            "results.xlsx": _("Workbook (Excel)"),
            "scores.csv": _("Scores"),
            "loadings.csv": _("Loadings (unit weights)"),
            "variance.csv": _("Variance"),
            "rebuilt.csv": _("Rebuilt table"),
            "table-with-scores.csv": _("Your table with results"),
        }
    )
    st.toggle(_("Add T², Q and cos² to your table"), **figure.to_export(study, "distances"))

with left, card(_("Do it again"))[0]:
    script_input = input_name(analysis)
    st.caption(_("Either script redoes every step from {file}.", file=script_input))
    offer(
        ({BEFORE_STEPS: _("Table before the steps")} if script_input == BEFORE_STEPS else {})
        | {
            CLEAN: _("Clean table"),
            "reproduce.py": _("Python script"),
            "reproduce.R": _("R script"),
            "model.json": _("Model (JSON)"),
            "style.json": _("Figure style"),
        }
    )
    reveals = privacy_notice(analysis.model.rows, analysis.axes.exported)
    (st.warning if reveals.level == "doubt" else st.caption)(_.markdown.say(reveals))

with right:
    figure_place = st.container()
    with card(_("Methods"))[0]:
        st.code(methods(gallery_of(study).analysis, _), language=None, wrap_lines=True)
with figure_place:
    figure.show(study)
