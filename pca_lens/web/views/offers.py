"""What a table looks as if it needs, each offer with its button."""

from functools import partial

import streamlit as st

from pca_core.analysis import Analysis
from pca_core.offers import offers
from pca_core.questionnaire import analysed_items
from pca_lens.web.context import Study
from pca_lens.web.controls import table_button


def show(study: Study, leads_on: bool = True) -> int:
    """Returns how many offers it drew: none for a plain table.

    With `leads_on`, a questionnaire whose routine is in force is offered its page.
    """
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
    if leads_on and study.derived(("routine", key), lambda: _follows_the_routine(analysis)):
        label = _("Go on to Cronbach's alpha, KMO and the rotated matrix")
        st.page_link("pages/questionnaire.py", label=label, icon=":material/arrow_forward:")
        return len(new) + 1
    return len(new)


def _follows_the_routine(analysis: Analysis) -> bool:
    return bool(analysis.settings.rotate and analysed_items(analysis))
