"""A questionnaire's routine, in the order of a thesis."""

import streamlit as st

from pca_lens.web import shell
from pca_lens.web.views import questionnaire, questionnaire_scales

study = shell.study()
_ = study.translator

st.title(_("Questionnaire"), anchor=False)
STAGES = {
    "reliability": (_("Reliability"), questionnaire_scales.show),
    "suitability": (_("Suitability"), questionnaire.show_suitability),
    "variance": (_("Variance explained"), questionnaire.show_variance),
    "matrix": (_("Rotated matrix"), questionnaire.show_matrix),
    "scores": (_("Scores and tables"), questionnaire.show_scores),
}
titles = {key: f"{number}. {STAGES[key][0]}" for number, key in enumerate(STAGES, 1)}
with st.container():
    st.markdown(" · ".join(f"[{title}](#{key})" for key, title in titles.items()))
    questionnaire.show_opening(study)
for key, (_title, show) in STAGES.items():
    with st.container(border=True):
        st.header(titles[key], anchor=key)
        show(study)
