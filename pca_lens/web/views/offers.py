"""What a table looks as if it needs, each offer with its button."""

from functools import partial

import streamlit as st

from pca_core.offers import offers
from pca_lens.web.context import Study
from pca_lens.web.controls import table_button


def show(study: Study) -> int:
    """Returns how many offers it drew: none for a plain table."""
    _, analysis = study.translator.markdown, study.analysis
    key = ("offers", analysis.settings.rotate)
    found = study.derived(key, lambda: offers(analysis.table, analysis.settings))
    mends = [it.remedy.settings for it in analysis.notices if it.remedy and it.level == "doubt"]
    new = [it for it in found if not (it.remedy and it.remedy.settings in mends)]
    for offer in new:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f":material/lightbulb: {_.say(offer)}", width="content")
            if (remedy := offer.remedy) is not None:
                arguments = table_button(f"offer-{offer.code}", partial(study.visit.apply, remedy))
                st.button(_(remedy.label), type="primary", **arguments)
    return len(new)
