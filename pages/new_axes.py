"""Lesson 1: a component is a turned axis that mixes every column."""

import streamlit as st

from pca_lens.web import shell
from pca_core.notices import Share
from pca_core.teaching import column_pair, example_pair, leading_column
from pca_lens.present import lessons
from pca_lens.present.charts.lessons import share_by_angle_chart, turning_axis_chart
from pca_lens.present.charts.loadings import loading_bars_chart
from pca_lens.web.components import live_slider
from pca_lens.web.controls import pick_column
from pca_lens.web.views.display import card, show_chart, side_by_side

study = shell.study()
analysis, view, visit = study.analysis, study.choices.lessons, study.visit
_ = study.translator.markdown
columns = analysis.matrix.columns

st.title(_("New axes, not fewer columns"), anchor=False)
st.markdown(
    _("Turn an axis through the cloud of two columns, and watch how much variance it keeps.")
)

with st.container(horizontal=True):
    suggested = example_pair(analysis.axes)
    first = pick_column(_("First column"), "first_column", columns, suggested[0], study.translator)
    others = [name for name in columns if name != first]
    default = next(name for name in reversed(suggested) if name != first)
    second = pick_column(_("Second column"), "second_column", others, default, study.translator)

pair = study.cached(column_pair, study.uncut.axes, columns.index(first), columns.index(second))
angle = min(max(view.angle, 0), 180)
left, right = side_by_side(study.style)
with left, st.container(border=True, height="stretch"):
    treated = _("scaled") if analysis.matrix.preparation.scales else _("centred")
    treated = _("standardized") if analysis.model.standardized else treated
    chart = turning_axis_chart(pair, (first, second), treated, angle, study.style.in_markdown)
    show_chart(chart, _("An axis through two columns"), 400)
with right, st.container(border=True):
    live_slider(
        _("Angle of the axis"),
        key="angle",
        value=angle,
        labels=[f"{degrees}°" for degrees in range(181)],
        captions=[
            _("This axis keeps {share} of the two columns' variance", share=Share(share))
            for share in pair.share_along(range(181))
        ],
        on_change=lambda degrees: visit.change_view(angle=degrees),
    )
    show_chart(
        share_by_angle_chart(pair, angle, study.style), _("Variance kept at each angle"), 260
    )
    st.markdown(lessons.peak(pair, analysis.model.standardized, _))
    st.button(_("Turn to PC1"), on_click=lambda: visit.change_view(angle=round(pair.best_angle)))

block, title_row = card(_("The same with every column"))
title_row.button(
    _("Flip the axis"),
    icon=":material/swap_horiz:",
    on_click=lambda: visit.change_view(flipped=not view.flipped),
)
with block:
    sign = lessons.shown_sign(analysis.axes) * (-1 if view.flipped else 1)
    st.markdown(lessons.weighted_sum(analysis.axes, sign, _))
    st.caption(lessons.weighted_sum_key(analysis.axes, analysis.matrix.preparation, _))
    chart = loading_bars_chart(
        columns, sign * analysis.model.loadings[:, 0], _("Weight"), study.style.in_markdown
    )
    reach = 1.05 * leading_column(analysis.model)[1] ** 0.5
    chart.figure.update_xaxes(range=[-reach, reach])
    show_chart(chart, _("Weights in PC1"), chart.height(160))
    st.markdown(lessons.sign_rule(analysis.axes, sign < 0, _))
