"""The question of when the rows outside the filter stop being like those inside it."""

import streamlit as st

from pca_core.diagnostics import watch
from pca_core.notices import Notice
from pca_lens.present.charts.watching import WATCH_TITLES, causes_chart, watch_chart, watch_verdict
from pca_lens.web.context import Study
from pca_lens.web.views.display import card, show_chart, side_by_side


def show(study: Study) -> None:
    _, style = study.translator, study.style.in_markdown
    found = study.attempt(watch, study.analysis)
    if isinstance(found, Notice):
        st.markdown(_.markdown.say(found))
        return
    st.markdown(watch_verdict(found, study.analysis.table, _.markdown))
    sides = side_by_side(study.style, 2, 1) if len(found.alarm) else [st.container()]
    for side, title, draw in zip(sides, WATCH_TITLES, (watch_chart, causes_chart), strict=False):
        with side, card(_(title), fill=True)[0]:
            show_chart(study.cached(draw, found, style), _(title), 440)
