"""The live page, a figure and the table with scores; and, folded away, every other file."""

import streamlit as st

from pca_lens.web import shell
from pca_core.fitted import privacy_notice
from pca_lens.present.exports.files import ARCHIVE, REPORT, WORD
from pca_lens.present.exports.scripts import BEFORE_STEPS, CLEAN, input_name
from pca_lens.present.methods import methods
from pca_lens.web.share import chosen_extras
from pca_lens.web.views import figure, live_page
from pca_lens.web.views.display import card
from pca_lens.web.views.downloads import download_button, gallery_of

study = shell.study()
_, analysis = study.translator, study.analysis


def offer(title: str, caption: str, files: dict[str, str]) -> None:
    st.markdown(f"**{title}**")
    st.caption(caption)
    with st.container(horizontal=True, gap="xsmall"):
        for name, label in files.items():
            download_button(study, name, label)


st.title(_("Take the results away"), anchor=False)
with st.container(horizontal=True):
    left, right = st.container(width=330), st.container()

with left, card(_("Live page"))[0]:
    live_page.show(study, chosen_extras(study.visit))

with left, card(_("Your table with scores"))[0]:
    st.caption(_("Every row and column, names too, with the scores beside them."))
    download_button(study, "table-with-scores.csv", _("Save as {kind}", kind="CSV"))

last = st.container() if study.style.narrow else left
with last, st.expander(_("Report, methods and other files")), st.container(gap="xsmall"):
    offer(
        _("Documents"),
        _("Made to be passed on: rows have numbers unless you share their names."),
        {REPORT: _("Report (HTML)"), WORD: _("Tables and figures (Word)")},
    )
    st.code(methods(gallery_of(study).analysis, _), language=None, wrap_lines=True, height=260)
    offer(
        _("Tables"),
        _("These are your own data, with the rows' names."),
        {
            "results.xlsx": _("Workbook (Excel)"),
            "scores.csv": _("Scores"),
            "loadings.csv": _("Loadings (unit weights)"),
            "variance.csv": _("Variance"),
            "rebuilt.csv": _("Rebuilt table"),
            ARCHIVE: _("Everything (ZIP)"),
        },
    )
    st.toggle(_("Add T², Q and cos² to your table"), **figure.to_export(study, "distances"))
    script_input = input_name(analysis)
    offer(
        _("Do it again"),
        _("Either script redoes every step from {file}.", file=script_input),
        ({BEFORE_STEPS: _("Table before the steps")} if script_input == BEFORE_STEPS else {})
        | {
            CLEAN: _("Clean table"),
            "reproduce.py": _("Python script"),
            "reproduce.R": _("R script"),
            "model.json": _("Model (JSON)"),
            "style.json": _("Figure style"),
        },
    )
    reveals = privacy_notice(analysis.model.rows, analysis.axes.exported)
    (st.warning if reveals.level == "doubt" else st.caption)(_.markdown.say(reveals))

with right:
    figure.show(study)
