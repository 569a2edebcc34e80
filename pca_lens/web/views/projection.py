"""The projection's card: its axes, what is drawn on it, and leaving selected rows out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from pca_core.notices import Nn_
from pca_lens.choices import View
from pca_lens.present.charts.projection import projection_chart, shown_components
from pca_lens.web.context import Study
from pca_lens.web.controls import bound, component_titles, table_button, to_view
from pca_lens.web.views.display import card, selected_rows, show_chart

AXES = ("x", "y", "z")


def projection_card(study: Study, height: int, always_ellipses: bool = False) -> None:
    _, analysis, view = study.translator, study.analysis, study.view
    # Only what this chart draws, so that no other choice redraws it.
    view = replace(
        View(colour=study.colour or "", x=view.x, y=view.y, z=view.z),
        three_d=view.three_d and not always_ellipses,
        arrows=view.arrows,
        row_labels=view.row_labels,
        ellipses=view.ellipses or always_ellipses,
    )
    shown = shown_components(analysis, view)
    block, row = card(_("Projection"), fill=True)
    if len(shown) > 1:
        with row:
            axis_pickers(study, shown)
            with st.popover(_("Show"), icon=":material/layers:", key="layers"):
                _layers(study, len(shown) == 3, always_ellipses)
    key = ("projection", view, tuple(component < analysis.kept for component in shown))
    chart = study.drawn(key, lambda style: projection_chart(analysis, view, style))
    with block:
        event = show_chart(chart, _("Projection"), height, key="projection", on_select="rerun")
        leave_out_button(study, selected_rows(event), "projection")


def axis_pickers(study: Study, shown: Sequence[int]) -> None:
    _ = study.translator
    numbers = {axis: index + 1 for axis, index in zip(AXES, shown, strict=False)}

    def pick(axis: str, number: int) -> None:
        # Picking a component that is on another axis swaps the two.
        swapped = {other: numbers[axis] for other in numbers if numbers[other] == number}
        study.visit.change_view(**(numbers | swapped | {axis: number}))

    labels = {"x": _("Horizontal axis"), "y": _("Vertical axis"), "z": _("Third axis")}
    titles = component_titles(len(study.analysis.model.eigenvalues))
    for axis, number in numbers.items():
        st.selectbox(
            labels[axis],
            label_visibility="collapsed",
            width=88,
            **bound(axis, number, partial(pick, axis), titles),
        )


def _layers(study: Study, is_3d: bool, always_ellipses: bool) -> None:
    _ = study.translator
    st.toggle(_("Arrows for columns"), disabled=is_3d, **to_view("arrows"))
    st.toggle(_("Row labels"), disabled=is_3d, **to_view("row_labels"))
    if not always_ellipses:
        st.toggle(_("Ellipses for groups"), disabled=is_3d, **to_view("ellipses"))
        too_few = len(study.analysis.model.eigenvalues) < 3
        st.toggle(_("3D view"), disabled=too_few, **to_view("three_d"))


def leave_out_button(study: Study, rows: Sequence[int], place: str) -> None:
    _ = study.translator
    if rows:
        template = Nn_("Leave out {count} selected row", "Leave out {count} selected rows")
        st.button(
            _(template, count=len(rows)),
            icon=":material/block:",
            **table_button(f"leave-out-{place}", lambda: study.visit.leave_out(rows)),
        )
