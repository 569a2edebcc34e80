"""The first page: the answer and its three charts."""

import streamlit as st

from pca_lens.present import sentences
from pca_lens.present.charts.scree import scree_chart
from pca_lens.web import shell
from pca_lens.web.controls import to_view
from pca_lens.web.views import axes, notices
from pca_lens.web.views.display import card, show_chart, side_by_side
from pca_lens.web.views.projection import projection_card
from pca_lens.web.views.resampling import NOISE

study = shell.study()
analysis, sample = study.analysis, study.visit.source.sample
_ = study.translator.markdown

with st.container(horizontal=not study.style.narrow, vertical_alignment="center"):
    with st.container(gap=None):
        st.title(sentences.answer(analysis.axes, _), anchor=False)
        basis = study.derived(("basis", _), lambda: sentences.basis(analysis, _))
        st.caption(f"{basis} · {_(sample.origin)}" if sample else basis)
    notices.show_folded(study)
with st.container():
    notices.show_urgent(analysis.notices, study.visit, study.translator)

# An urgent notice takes its room from the charts, which should all fit on one screen.
spare = 0 if any(notice.level == "doubt" for notice in analysis.notices) else 70
left, right = side_by_side(study.style, 6, 7)
with left:
    scree_card, title_row = card(_("Scree plot"))
    title_row.toggle(_("Noise line"), **to_view("noise_line"))
    levels = NOISE.ready(study)
    noise = levels if study.view.noise_line else None
    with scree_card:
        show_chart(scree_chart(analysis, study.style, noise), _("Scree plot"), 180 + spare // 2)
        verdict_slot = st.empty()
        if levels is not None:
            axes.show_noise_verdict(study, levels, verdict_slot)
        else:
            # A line's height is kept free, so that nothing jumps when the verdict arrives.
            verdict_slot.markdown("&nbsp;")
    axes.loadings_card(study, height=235 + spare // 2, most_rows=13)
with right:
    projection_card(study, height=515 + spare)
axes.meaning_card(study)

# Last, so that everything above is on screen before any resampling starts.
if levels is None and (study.view.noise_line or NOISE.job(study)):
    levels = NOISE.obtain(study, verdict_slot)
    if levels is not None and study.view.noise_line:
        st.rerun()
    if levels is not None:
        axes.show_noise_verdict(study, levels, verdict_slot)
