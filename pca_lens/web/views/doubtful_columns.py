"""Columns that may not be measurements, each decided from a picture of its values."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pca_core.advice import open_doubts, reason_for
from pca_core.notices import N_
from pca_core.tables import Doubt, Role
from pca_lens.web.context import Study

MAX_COLUMNS_SHOWN = 12
COLUMNS_IN_VIEW, LIST_HEIGHT = 3, 520
"""More columns scroll within this many pixels, so that the button stays in sight."""
MAX_POINTS = 400
CHOICES: dict[Role, str] = {
    "measurement": N_("Analyse"),
    "supplementary": N_("Set aside"),
    "group": N_("Use as groups"),
}


def open_dialog(study: Study) -> None:
    title = study.translator(N_("Are these measurements?"))
    st.dialog(title, width="large")(_form)(study)


def _form(study: Study) -> None:
    """A column that is left without a choice stays in doubt."""
    _, doubts = study.translator, open_doubts(study.analysis.fit)
    with st.form("doubtful_columns", border=False):
        height = LIST_HEIGHT if len(doubts) > COLUMNS_IN_VIEW else None
        with st.container(height=height or "content", border=False):
            chosen = {doubt.column: _choice(study, doubt) for doubt in doubts[:MAX_COLUMNS_SHOWN]}
        if len(doubts) > MAX_COLUMNS_SHOWN:
            st.caption(_("{count} more", count=len(doubts) - MAX_COLUMNS_SHOWN))
        if st.form_submit_button(_("Apply"), type="primary"):
            with study.visit.undoable():
                study.visit.change_reading(
                    roles={name: role for name, role in chosen.items() if role}
                )
            st.rerun()


def _choice(study: Study, doubt: Doubt) -> Role | None:
    _, name = study.translator, doubt.column
    words, picture = st.container(border=True).columns([3, 2], vertical_alignment="center")
    with picture:
        st.plotly_chart(_picture(study, doubt), config={"staticPlot": True}, key=f"picture-{name}")
    words.markdown(f"**{_.markdown.value(name)}**  \n{_.markdown.value(reason_for(doubt))}")
    roles = [role for role in CHOICES if role != "group" or doubt.kind in ("code", "counter")]
    return words.segmented_control(
        _.markdown.value(name),
        roles,
        format_func=lambda role: _(CHOICES[role]),
        label_visibility="collapsed",
        key=f"doubt-{study.visit.table_key}-{name}",
    )


def _picture(study: Study, doubt: Doubt) -> go.Figure:
    """The values down the table, or against what they repeat."""
    _, frame = study.translator, study.analysis.table.frame
    # Taking every so many rows would hide a cycle, and taking the first would hide long blocks.
    size = min(len(frame), MAX_POINTS)
    rows = np.sort(np.random.default_rng(0).choice(len(frame), size, replace=False))
    shown = frame.iloc[rows]
    across, title = rows + 1.0, _("Row")
    if doubt.others:
        across = shown[list(doubt.others)].sum(axis=1, min_count=1).to_numpy()
        title = _("Sum of the parts") if len(doubt.others) > 1 else _.plotly.value(doubt.others[0])
    points = go.Scatter(
        x=across, y=shown[doubt.column], mode="markers", marker={"size": 4, "color": "#1b7fc4"}
    )
    layout = {"height": 130, "margin": {"l": 0, "r": 0, "t": 4, "b": 0}}
    return go.Figure(points, layout).update_xaxes(title={"text": title, "standoff": 8})
