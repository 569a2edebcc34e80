"""The groups' projection on the Diagnostics page, and the controls that other charts share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from pca_core.notices import Nn_
from pca_lens.present.charts.outlines import OUTLINES
from pca_lens.present.charts.projection import projection_chart, shown_components
from pca_lens.web.context import Study
from pca_lens.web.controls import bound, table_button
from pca_lens.web.views.display import card, show_chart

AROUND_THE_PLOT = 95
"""Pixels of a chart's height that its legend and its axis take."""


def groups_card(study: Study, height: int) -> None:
    """Show the plane of the Explore page, with each group's outline."""
    _, analysis = study.translator, study.analysis
    view = replace(study.view, colour=study.colour or "", three_d=False, ellipses=True)
    view = replace(view, arrows=bool(view.arrows))
    block, row = card(_("Projection"), fill=True)
    if len(shown := shown_components(analysis.axes, view)) > 1:
        with row:
            axis_pickers(study, shown)
    style = replace(study.style.in_markdown, plot_height=height - AROUND_THE_PLOT)
    titles = {"": _("Decide for me")} | {kind: _(about.title) for kind, about in OUTLINES.items()}

    def picked(kind: str) -> None:
        study.visit.change_view(outline=kind or None)

    with block:
        show_chart(study.cached(projection_chart, analysis, view, style), _("Projection"), height)
        st.selectbox(_("Outline"), **bound("outline", view.outline or "", picked, titles))


def axis_pickers(study: Study, plane: Sequence[int]) -> None:
    _ = study.translator
    numbers = {"x": plane[0] + 1, "y": plane[1] + 1}

    def pick(axis: str, number: int) -> None:
        # Picking a component that is on the other axis swaps the two.
        swapped = {other: numbers[axis] for other in numbers if numbers[other] == number}
        study.visit.change_view(**(numbers | swapped | {axis: number}))

    titles = dict(enumerate(study.analysis.axes.names, start=1))
    for axis, label in {"x": _("Horizontal axis"), "y": _("Vertical axis")}.items():
        arguments = bound(axis, numbers[axis], partial(pick, axis), titles)
        st.selectbox(label, label_visibility="collapsed", width=82, **arguments)


def leave_out_button(study: Study, rows: Sequence[int], place: str) -> None:
    _ = study.translator
    if rows:
        template = Nn_("Leave out {count} selected row", "Leave out {count} selected rows")
        st.button(
            _(template, count=len(rows)),
            type="primary",
            **table_button(
                f"leave-out-{place}-{hash(tuple(rows))}", lambda: study.visit.leave_out(rows)
            ),
        )
