"""The questions that come after the first picture, one at a time."""

import streamlit as st

from pca_lens.web import shell
from pca_core.notices import N_
from pca_lens.web.controls import to_view
from pca_lens.web.views import clusters, groups, notices, odd_rows, over_time, questions, watching

QUESTIONS = {
    "axes": (N_("What do the axes mean?"), questions.show_axes),
    "count": (N_("How many are real?"), questions.show_count),
    "groups": (N_("Do groups differ?"), groups.show),
    "clusters": (N_("Are there clusters?"), clusters.show),
    "rows": (N_("Which rows are odd?"), odd_rows.show),
    "time": (N_("What changes over time?"), over_time.show),
    "watch": (N_("When does it leave the reference?"), watching.show),
}

study = shell.study()
_ = study.translator
titles = {key: _(title) for key, (title, _show) in QUESTIONS.items()}
if study.analysis.timeline is None:
    del titles["time"]
if not study.analysis.settings.where:
    del titles["watch"]
asked = study.choices.diagnostics.question
question = asked if asked in titles else "axes"

st.title(_("Diagnostics"), anchor=False)
with st.container():
    notices.show_urgent(study.analysis.notices, study.visit, _)
    st.radio(
        _("Question"),
        horizontal=True,
        label_visibility="collapsed",
        **to_view("question", titles, question),
    )
with st.container(key=f"question-{question}"):
    QUESTIONS[question][1](study)
