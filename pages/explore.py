"""The first page: the answer and its three charts."""

import streamlit as st

from pca_lens.present import sentences
from pca_lens.present.charts.scree import scree_chart
from pca_lens.web import shell
from pca_lens.web.controls import to_view
from pca_lens.web.views import axes, notices
from pca_lens.web.views.display import card, show_chart
from pca_lens.web.views.projection import projection_card
from pca_lens.web.views.resampling import NOISE

study = shell.study()
analysis, sample = study.analysis, study.visit.source.sample
_ = study.voice.markdown

with st.container(horizontal=True, vertical_alignment="center"):
    with st.container(gap=None):
        st.title(sentences.answer(analysis.model, analysis.settings.variance, _), anchor=False)
        basis = study.memo.get(("basis", _), lambda: sentences.basis(analysis, _))
        st.caption(f"{basis} · {_(sample.origin)}" if sample else basis)
    notices.show_folded(study)
with st.container():
    notices.show_urgent(analysis.notices, study.visit, study.voice)

left, right = st.columns([6, 7])
with left:
    scree_card, title_row = card(_("Scree plot"))
    title_row.toggle(_("Noise line"), **to_view("noise_line"))
    noise = NOISE.ready(study) if study.view.noise_line else None
    with scree_card:
        show_chart(scree_chart(analysis, study.look, noise), _("Scree plot"), 205)
    axes.loadings_card(study, height=245, most_rows=13)
with right:
    projection_card(study, height=550)
axes.meaning_card(study)

# Last, so that everything above is on screen before any resampling starts.
with scree_card:
    if study.view.noise_line or NOISE.job(study):
        levels = NOISE.obtain(study)
        if levels is not None and study.view.noise_line and noise is None:
            st.rerun()
        if levels is not None:
            axes.show_noise_verdict(study, levels)
