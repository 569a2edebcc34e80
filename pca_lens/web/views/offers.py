"""What a table looks as if it needs, each offer with its button."""

import streamlit as st

from pca_core.offers import open_offers
from pca_lens.web.context import Study
from pca_lens.web.views.notices import remedy_button


def show(study: Study) -> None:
    """Show nothing for a plain table."""
    _ = study.translator.markdown
    for offer in study.cached(open_offers, study.analysis):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f":material/lightbulb: {_.say(offer)}", width="content")
            remedy_button(offer, "offer", study.visit, _, "primary")
