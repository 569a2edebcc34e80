"""The explorer on its page: the first picture at once, and the rest of the scene behind it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.analysis import Analysis
from pca_core.notices import Notice
from pca_core.tables import Table
from pca_lens.present.explorer import (
    Controls,
    Parts,
    Scene,
    SceneSpec,
    answer_to,
    bundles,
    index_of,
    pack,
    rule_of,
    script,
    stylesheet,
)
from pca_lens.server.jobs import DRAWING
from pca_lens.web import pipeline
from pca_lens.web.components import ASSETS, load_plotly, mount, out_of_sight
from pca_lens.web.context import Study
from pca_lens.web.tab import current_tab
from pca_lens.web.views import explorer_buttons
from pca_lens.web.views.resampling import NOISE


def show(study: Study) -> None:
    """The script goes on until all is sent, so nothing that a person waits for may follow it."""
    visit, tab = study.visit, current_tab()
    scene = _scene(study, study)
    controls = Controls.of(study.analysis, study.view, study.colour)
    presses, visit.presses = visit.presses, []
    dialog = explorer_buttons.answer(presses, study, scene, controls)

    report = tab.report
    has = set(report.has)
    first = {key: build() for key, build in scene.picture(controls).items() if key not in has}
    index = index_of(scene.spec, study.analysis, controls, can_undo=visit.can_undo)
    if report.question is not None and report.table == str(visit.table_key):
        about = (report.question, study.analysis, controls, study.translator.plain)
        index["answer"] = study.memo.call(answer_to, *about)
    index |= {"table": str(visit.table_key), "heard": visit.last_heard, "session": tab.key("")}
    styles = stylesheet() + (ASSETS / "explorer.css").read_text("utf-8")
    explorer = st.components.v2.component(
        "pca_lens_explorer", js=script("streamlit"), css=styles, isolate_styles=False
    )
    explorer(key="explorer", data=pack(first, index))
    has.update(first)

    progress, unseen = st.container(key="explorer-progress").empty(), out_of_sight("explorer")
    with unseen:
        load_plotly("explorer")
        quiet, numbers = st.empty(), count()
    if dialog is not None:
        dialog()
    with DRAWING.marked(False):
        behind = _behind(study, scene, controls, progress, quiet)
        while (parts := DRAWING.after_pages(lambda: next(behind, None))) is not None:
            new: Parts = {
                key: partial(DRAWING.after_pages, parts[key]) for key in parts if key not in has
            }
            if new:
                with DRAWING.queued(), unseen:
                    for bundle in bundles(new):
                        mount("parts", key=f"explorer-parts-{next(numbers)}", data=bundle)
            has.update(new)


def _behind(
    study: Study, scene: Scene, controls: Controls, progress: DeltaGenerator, quiet: DeltaGenerator
) -> Iterator[Parts]:
    """Yield the rest of the scene, the likeliest to be wanted first."""
    scenes, is_crowded = [(study, scene)], DRAWING.is_crowded
    if not study.analysis.settings.rotate:
        yield scene.other_targets(controls)
    if (other := pipeline.in_other_scaling(study, quiet)) is not None:
        scenes.append((other, _scene(study, other)))
        yield scenes[1][1].picture(controls)
    for _study, each in scenes:
        # In a crowd, other axes and colours wait until they are chosen, or for the next rerun.
        yield each.names() | ({} if is_crowded else each.other_views(controls))
    for _study, each in scenes:
        yield each.other_targets(controls)
    for its_study, each in scenes:
        job = NOISE.start(its_study) if study.view.noise_line else NOISE.job(its_study)
        slot = progress if study.view.noise_line and its_study is study else quiet
        if job is None:
            continue
        levels = job.wait(slot, study.translator(NOISE.working))
        slot.empty()
        if not isinstance(levels, Notice):
            yield each.noise(levels)


def _scene(study: Study, scaling: Study) -> Scene:
    """Return the scene of either scaling's fit, with the table and the look of the study."""
    analysis, anchor = study.analysis, study.visit.results.anchor
    assert anchor is not None
    # Clusters are found on the kept components.
    added = study.view.clusters and (study.key, analysis.kept)
    rule = rule_of(analysis.settings)
    spec = SceneSpec((anchor.key, added), anchor.analysis, rule, study.view, study.style)
    return scaling.common.call(_scene_of, spec, scaling.fitted, analysis.table)


def _scene_of(spec: SceneSpec, fitted: Analysis, table: Table) -> Scene:
    settings = replace(fitted.settings, rotate=spec.anchor.settings.rotate)
    return Scene(spec, replace(fitted, table=table, settings=settings))
