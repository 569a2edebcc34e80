"""Play, pause and scrub through the solver's rotations."""

import time
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from pca_core.teaching import Replay
from pca_lens.present import lessons
from pca_lens.present.charts.lessons import off_diagonal_chart, rotation_chart
from pca_lens.web.address_bar import synchronize
from pca_lens.web.components import live_slider
from pca_lens.web.context import Study
from pca_lens.web.views.display import card, show_chart, show_frame, side_by_side

STEP_SECONDS = 0.9


def show(study: Study, replay: Replay, names: Sequence[str]) -> None:
    visit, last = study.visit, len(replay.steps)
    was_playing, stepped_at = visit.playing, time.monotonic()

    @st.fragment(run_every=STEP_SECONDS if was_playing else None)
    def tick() -> None:
        nonlocal stepped_at
        if visit.playing and was_playing and time.monotonic() - stepped_at > STEP_SECONDS / 2:
            stepped_at = time.monotonic()
            visit.change_view(step=min(study.choices.lessons.step + 1, last))
            visit.playing = study.choices.lessons.step < last
        # Only a whole rerun starts or stops the clock.
        if visit.playing != was_playing:
            st.rerun()
        synchronize(visit)
        step = min(max(study.choices.lessons.step, 0), last)
        _controls(study, step, last)
        _pictures(study, replay, names, step)

    tick()


def _controls(study: Study, step: int, last: int) -> None:
    _, visit = study.translator, study.visit

    def go_to(number: int, playing: bool = False) -> None:
        visit.change_view(step=number)
        visit.playing = playing

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            _("Pause") if visit.playing else _("Play"),
            icon=":material/pause:" if visit.playing else ":material/play_arrow:",
            type="primary",
            key="play",
            on_click=lambda: go_to(step % last, playing=not visit.playing),
        )
        st.button(_("Back"), disabled=step == 0, on_click=lambda: go_to(step - 1))
        st.button(_("Next"), disabled=step == last, on_click=lambda: go_to(step + 1))
        st.button(_("To the end"), disabled=step == last, on_click=lambda: go_to(last))
        live_slider(
            _("Rotation"),
            key="step",
            value=step,
            labels=[f"{number} / {last}" for number in range(last + 1)],
            on_change=go_to,
        )


def _pictures(study: Study, replay: Replay, names: Sequence[str], step: int) -> None:
    _ = study.translator.markdown
    is_scaled = study.analysis.model.standardized
    title = _("The correlation matrix") if is_scaled else _("The covariance matrix")
    if step:
        title = _("The matrix, turned")
    left, right = side_by_side(study.style, 7, 5)
    with left, card(title, fill=True)[0]:
        show_chart(rotation_chart(replay, names, step, study.style), title, 420)
        st.caption(lessons.rotation_caption(replay, step, _))
    with right:
        with card(_("This rotation"))[0]:
            st.markdown(lessons.rotation_numbers(replay, step, _))
        with card(_("What is left off the diagonal"))[0]:
            show_chart(
                off_diagonal_chart(replay, step, study.style), _("Size off the diagonal"), 215
            )
    if step == len(replay.steps):
        with card(_("The eigenvalues, beside LAPACK's"))[0]:
            st.markdown(lessons.eigenvalues_note(study.analysis.axes, len(names), _))
            st.markdown(lessons.lapack_difference(replay, _))
            frame = {
                "Jacobi": replay.eigenvalues,
                "LAPACK": replay.lapack_eigenvalues,
            }
            show_frame(pd.DataFrame(frame), _, lambda value: _.formatted(value, ".16g"))
