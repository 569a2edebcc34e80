"""The first page: the answer, what the axes mean, and three charts."""

import streamlit as st

from pca_lens.present import sentences
from pca_lens.web import shell
from pca_lens.web.views import axes, chosen_columns, notices, offers, preparing
from pca_lens.web.views.display import side_by_side
from pca_lens.web.views.projection import projection_card
from pca_lens.web.views.resampling import NOISE

# Pixels. On a laptop's 650, the projection ends on the first screen with its axis.
PROJECTION_HEIGHT, LOWEST_PROJECTION = 425, 280
MOST_LOADINGS_BESIDE = 6
"""The loadings of more columns go below the other cards, where they have the page's width."""

study = shell.study()
analysis, sample = study.analysis, study.visit.source.sample
_ = study.translator.markdown

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(gap=None, width=600 if study.style.narrow else "stretch"):
            st.title(sentences.answer(analysis.axes, _), anchor=False)
            basis = study.derived(("basis", _), lambda: sentences.basis(analysis, _))
            st.caption(f"{basis} · {_(sample.origin)}" if sample else basis)
        chosen_columns.show(study)
        notices.show_folded(study)
    with st.container(gap="xsmall"):
        offers.show(study)
        notices.show_urgent(analysis.notices, study.visit, study.translator)

    taken = notices.urgent_height(analysis.notices, study.translator)
    is_short = len(analysis.matrix.columns) <= MOST_LOADINGS_BESIDE and not study.style.narrow
    left, right = side_by_side(study.style, 6, 7)
    with left:
        axes.meaning_card(study, unfolded=3 if analysis.kept == 3 else 2)
    with right:
        projection_card(study, height=max(PROJECTION_HEIGHT - taken, LOWEST_PROJECTION), grows=True)
    with st.container() if study.style.narrow else left:
        verdict_slot = axes.scree_card(study, height=195 if is_short else 225)
    with left if is_short else st.container():
        axes.loadings_card(
            study, height=150 if is_short else 240, most_rows=15, grow=True, wide=not is_short
        )
    preparing.picture_card(study)

# Last, so that everything above is on screen before any resampling starts.
if verdict_slot is not None and (study.view.noise_line or NOISE.job(study)):
    levels = NOISE.obtain(study, verdict_slot)
    if levels is not None and study.view.noise_line:
        st.rerun()
    if levels is not None:
        axes.show_noise_verdict(study, levels, verdict_slot)
