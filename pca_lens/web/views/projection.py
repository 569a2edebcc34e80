"""The projection's card: its axes, what is drawn on it, and leaving selected rows out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from pca_core.notices import N_, Nn_
from pca_lens.choices import View
from pca_lens.present.charts.outlines import OUTLINES
from pca_lens.present.charts.plane import shows_arrows
from pca_lens.present.charts.projection import projection_chart, shown_components
from pca_lens.web.context import Study
from pca_lens.web.controls import bound, column_titles, table_button, to_view
from pca_lens.web.views.display import card, selected_rows, show_chart

AXES = ("x", "y", "z")
DRAWN_FROM = (
    *AXES,
    *("shape", "label", "three_d", "stretch", "arrows", "row_labels"),
    *("ellipses", "outline", "show_left_out"),
)
"""The view's fields that the chart draws. No other choice redraws it."""
NOTHING = N_("(nothing)")
AROUND_THE_PLOT = 95
"""Pixels of a chart's height that its legend and its axis take."""


def projection_card(
    study: Study, height: int, always_ellipses: bool = False, grows: bool = False
) -> None:
    """With `grows`, `height` is for a laptop's screen, and a taller one gets a taller chart."""
    _, analysis = study.translator, study.analysis
    view = View(colour=study.colour or "", **{it: getattr(study.view, it) for it in DRAWN_FROM})
    if always_ellipses:
        view = replace(view, three_d=False, ellipses=True, arrows=bool(view.arrows))
    shown = shown_components(analysis, view)
    block, row = card(None, fill=True)
    title = row.empty()
    if len(shown) > 1:
        with row:
            axis_pickers(study, shown, ("x", "y"))
            with st.popover(_("Show"), key="layers"):
                _layers(study, view, len(shown) == 3, always_ellipses)
                axis_pickers(study, shown, ("z",))
    are_kept = tuple(component < analysis.kept for component in shown)
    chart = study.drawn(
        ("projection", view, are_kept, height),
        lambda style: projection_chart(
            analysis, view, replace(style, plot_height=height - AROUND_THE_PLOT)
        ),
    )
    with block:
        event = show_chart(
            chart, _("Projection"), height, grows, key="projection", on_select="rerun"
        )
    # In the title's place it is in view, and does not move the points under the pointer.
    with title:
        if rows := selected_rows(event):
            leave_out_button(study, rows, "projection")
        else:
            st.header(_("Projection"), anchor=False, width="stretch")


def axis_pickers(study: Study, shown: Sequence[int], which: Sequence[str] = AXES) -> None:
    _ = study.translator
    numbers = {axis: index + 1 for axis, index in zip(AXES, shown, strict=False)}

    def pick(axis: str, number: int) -> None:
        # Picking a component that is on another axis swaps the two.
        swapped = {other: numbers[axis] for other in numbers if numbers[other] == number}
        study.visit.change_view(**(numbers | swapped | {axis: number}))

    labels = {"x": _("Horizontal axis"), "y": _("Vertical axis"), "z": _("Third axis")}
    titles = dict(enumerate(study.analysis.axes.names, start=1))
    for axis, number in numbers.items():
        if axis not in which:
            continue
        st.selectbox(
            labels[axis],
            label_visibility="visible" if axis == "z" else "collapsed",
            width="stretch" if axis == "z" else 82,
            **bound(axis, number, partial(pick, axis), titles),
        )


def _layers(study: Study, view: View, is_3d: bool, always_ellipses: bool) -> None:
    _, analysis = study.translator, study.analysis
    table = analysis.table
    with st.container(gap="xsmall", width=290):
        if groups := table.columns_with("group", "category"):
            _pick_column(study, _("Shape by"), "shape", groups, _(NOTHING))
        arrows = to_view("arrows", shown=shows_arrows(analysis, view))
        st.toggle(_("Arrows for columns"), disabled=is_3d, **arrows)
        st.toggle(_("Row labels"), disabled=is_3d, **to_view("row_labels"))
        if view.row_labels and (labels := table.columns_with("label", "group", "category", "date")):
            _pick_column(study, _("Label by"), "label", labels, _("Row"))
        if not always_ellipses:
            st.toggle(_("Centres and outlines of groups"), disabled=is_3d, **to_view("ellipses"))
        if view.ellipses:
            titles = {kind: _(wording.title) for kind, wording in OUTLINES.items()}
            _pick(study, _("Outline"), "outline", {"": _("Decide for me")} | titles)
        if len(analysis.matrix.rows) < len(table.frame):
            st.toggle(_("Rows that were left out"), disabled=is_3d, **to_view("show_left_out"))
        st.toggle(_("Stretch the axes"), **to_view("stretch"))
        if not always_ellipses:
            st.toggle(_("3D view"), disabled=analysis.axes.total < 3, **to_view("three_d"))


def _pick_column(study: Study, label: str, field: str, names: list[str], without: str) -> None:
    _pick(study, label, field, {"": without} | column_titles(names, study.translator))


def _pick(study: Study, label: str, field: str, titles: dict[str, str]) -> None:
    """For a field of the view that may be None, which is the option "" here."""
    wish = getattr(study.view, field)

    def picked(option: str) -> None:
        study.visit.change_view(**{field: option or None})

    st.selectbox(label, **bound(field, wish if wish in titles else "", picked, titles))


def leave_out_button(study: Study, rows: Sequence[int], place: str) -> None:
    _ = study.translator
    if rows:
        template = Nn_("Leave out {count} selected row", "Leave out {count} selected rows")
        st.button(
            _(template, count=len(rows)),
            type="primary",
            width="stretch" if place == "projection" else "content",
            **table_button(f"leave-out-{place}", lambda: study.visit.leave_out(rows)),
        )
