"""The first page: the answer, what the axes mean, and three charts."""

import streamlit as st

from pca_lens.present import sentences
from pca_lens.present.notices import at_level
from pca_lens.web import shell
from pca_lens.web.views import axes, chosen_columns, notices, offers, preparing
from pca_lens.web.views.display import side_by_side
from pca_lens.web.views.projection import projection_card
from pca_lens.web.views.resampling import NOISE

# Pixels. On a laptop's 650, the projection ends on the first screen with its axis.
ROOM_ON_A_LAPTOP, LOWEST_PROJECTION, PHONE_PROJECTION, OFFER_HEIGHT = 440, 235, 340, 46
FEW_COLUMNS = 8
"""The loadings of more columns go below the other cards, where they have the page's width."""

study = shell.study()
analysis, sample = study.analysis, study.visit.source.sample
_, narrow = study.translator.markdown, study.style.narrow

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(gap=None, width=600 if narrow else "stretch"):
            st.title(sentences.headline(analysis.axes, _), anchor=False)
            basis = study.derived(("basis", _), lambda: sentences.input_summary(analysis, _))
            st.caption(f"{basis} · {_(sample.origin)}" if sample else basis)
        chosen_columns.show(study)
        notices.show_folded(study)
    with st.container(gap="xsmall"):
        offered = offers.show(study)
        notices.show_urgent(analysis.notices, study.visit, study.translator)

    unfolded = 3 if analysis.kept == 3 else 2
    room = ROOM_ON_A_LAPTOP - OFFER_HEIGHT * offered
    room -= notices.height_of(at_level(analysis.notices, "changed"), study.translator)
    are_few = len(analysis.matrix.columns) <= FEW_COLUMNS and not narrow
    # Above the projection, the meaning leaves the first screen to all three charts.
    is_above = are_few and room - axes.meaning_height(study) >= LOWEST_PROJECTION
    room -= axes.meaning_height(study) if is_above else 0
    # Doubts come and go with the settings, so they shrink the projection but move no card.
    room -= notices.height_of(at_level(analysis.notices, "doubt"), study.translator)
    height = max(room, LOWEST_PROJECTION)

    left, right = side_by_side(study.style, 6, 7)
    with right if is_above else left:
        axes.meaning_card(study, unfolded)
    with right:
        projection_card(study, PHONE_PROJECTION if narrow else height, grows=not narrow)
    with st.container() if narrow else left:
        verdict_slot = axes.scree_card(study, height=180 if are_few else 225)
    with left if are_few else st.container():
        axes.loadings_card(study, 150 if are_few else 240, 15, grow=True, wide=not are_few)
    preparing.picture_card(study)

# Last, so that everything above is on screen before any resampling starts.
if verdict_slot is not None and (study.view.noise_line or NOISE.job(study)):
    levels = NOISE.obtain(study, verdict_slot)
    if levels is not None and study.view.noise_line:
        st.rerun()
    if levels is not None:
        axes.show_noise_verdict(study, levels, verdict_slot)
