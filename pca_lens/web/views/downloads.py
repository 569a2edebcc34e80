"""Buttons that hand over files, each made only when it is asked for.

A small file is made while the browser waits. One that is slow, or needs pictures, is ordered: the
visitor's browser draws the pictures, a job builds the file, and then the browser saves it.
"""

import base64
import json
import mimetypes
import secrets
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from pca_core.notices import InputError, Notice
from pca_core.progress import Progress
from pca_lens.choices import Views
from pca_lens.choices.export import FORMATS
from pca_lens.present.exports.files import ARCHIVE, REPORT, WORD, Exports, needs_browser
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.exports.paper import Figure
from pca_lens.present.exports.pictures import NOT_DRAWN, Drawings, draw_locally
from pca_lens.saved_page import FILE_NAME, saved_page
from pca_lens.server.jobs import Job
from pca_lens.server.visit import Visit
from pca_lens.web.components import load_plotly, mount, out_of_sight
from pca_lens.web.context import Study
from pca_lens.web.views.resampling import NOISE, STABILITY

MAX_CELLS_AT_ONCE = 100_000
"""A workbook of so many takes seconds. The browser gives up on a download after three minutes."""
POLL_SECONDS = 0.5
PART_CHARACTERS = 6_000_000
"""Pictures come back in parts, since Streamlit hangs up on a browser that sends 25 MB at once."""
MAX_PARTS = 50
BYTES_PER_CELL = {"csv": 50, "xlsx": 70, "zip": 120}
"""While a file is built: a few copies of the table, and its text."""


@dataclass(eq=False)
class _Order:
    """A request for a slow file. A visitor has one at a time."""

    button: str
    serial: str = field(default_factory=secrets.token_hex)
    made_from: Hashable = None
    parts: list[str] = field(default_factory=list)
    """What has arrived of the pictures."""


def gallery_of(study: Study) -> Gallery:
    resampled = NOISE.ready(study), STABILITY.ready(study)
    return study.memo.call(
        Gallery, study.analysis, outgoing_views(study), study.translator, *resampled
    )


def is_public(visit: Visit) -> bool:
    """Return whether the table is a sample with nothing of the person's own joined to it."""
    return visit.source.sample is not None and visit.sheet is visit.source.own_sheet


def outgoing_views(study: Study) -> Views:
    """Return the views for what is passed on. A sample's row names are no secret."""
    views = study.choices.views
    if not is_public(study.visit):
        return views
    return replace(views, export=replace(views.export, row_names=True))


def _export_inputs(study: Study) -> Hashable:
    """Return everything that an exported file depends on."""
    resampled = NOISE.ready(study) is None, STABILITY.ready(study) is None
    return study.key, study.analysis.settings, study.choices.views, study.translator, resampled


def download_button(study: Study, name: str, label: str, place: str = "page") -> None:
    """Show a button for one of `Exports.names`, the archive, or a chart with a format's ending."""
    key, icon = f"{place}-{name.replace('.', '-')}", ":material/download:"
    mime = mimetypes.guess_type(name)[0] or "application/octet-stream"
    saving: dict[str, Any] = {"file_name": name, "mime": mime, "icon": icon, "key": key}
    if _cells(study) <= MAX_CELLS_AT_ONCE and not needs_browser(name):
        st.download_button(label, _file_maker(study, name), on_click="ignore", **saving)
        return
    order = _open_order(study, key)
    outcome = order and _ordered_file(order, study, name)
    if order and isinstance(outcome, bytes):
        st.download_button(label, lambda: outcome, on_click="ignore", **saving)
        _in_browser("save", {"press": key, "serial": order.serial})
    elif order is None or isinstance(outcome, Notice):
        st.button(label, icon=icon, key=f"{key}-order", on_click=lambda: _order(key))
        if isinstance(outcome, Notice):
            st.error(study.translator.markdown.say(outcome))


def show_figure(figure: Figure, name: str) -> None:
    """Show the very picture that is saved, at its printed size where the page has room."""
    _in_browser("preview", {"show": figure.json, "mm": figure.width_mm, "name": name})


def table_title(study: Study) -> str:
    _, source = study.translator, study.visit.source
    return _(source.sample.title) if source.sample else source.name


def _exports(study: Study, name: str) -> Exports:
    exports = Exports(gallery_of(study), table_title(study))
    return exports if name == ARCHIVE else replace(exports, formats=FORMATS)


def _file_maker(study: Study, name: str) -> Callable[[], bytes]:
    """Return a function that makes the file.

    Streamlit calls it in a thread that knows no visitor, so the jobs are looked up now.
    """
    exports = _exports(study, name)
    jobs: list[Any] = [
        resampling.job(study) if name == REPORT else None for resampling in (NOISE, STABILITY)
    ]

    def make() -> bytes:
        wait([job.outcome for job in jobs if job])
        found = [job and job.ready() for job in jobs]
        noise, stability = (None if isinstance(outcome, Notice) else outcome for outcome in found)
        gallery = replace(exports.gallery, noise=noise, stability=stability)
        return replace(exports, gallery=gallery).make(name)

    return make


def _order(button: str | None) -> None:
    st.session_state["download"] = button and _Order(button)


def _open_order(study: Study, button: str) -> _Order | None:
    """Return this button's order, which lapses once anything that went into its file changes."""
    order: _Order | None = st.session_state.get("download")
    if order is None or order.button != button:
        return None
    if order.made_from not in (None, _export_inputs(study)):
        if job := study.memo.started("download", order.serial):
            job.release()
        _order(None)
        return None
    return order


def _ordered_file(order: _Order, study: Study, name: str) -> bytes | Notice | None:
    """Return the ordered file; None while the pictures are drawn or the file is built."""
    _, slot = study.translator, st.empty()
    if order.made_from is None:
        for resampling in (NOISE, STABILITY) if name in (REPORT, WORD, ARCHIVE) else ():
            if resampling.job(study):
                resampling.obtain(study, slot)
        order.made_from = _export_inputs(study)
    job = study.memo.started("download", order.serial)
    if job is None:
        slot.progress(0.0, _("Drawing…"))
        exports = _exports(study, name)
        if (drawings := _drawings(order, exports, name)) is None:
            return None
        needs = BYTES_PER_CELL.get(name.rpartition(".")[2], 0) * _cells(study)
        build = partial(_built, exports, drawings, name)
        job = study.memo.start("download", build, order.serial, needs=needs)
        order.parts.clear()
    wait([job.outcome], POLL_SECONDS)
    if not job.outcome.done():
        with slot.container():
            _watch(job, _("Preparing the file…"))
        return None
    slot.empty()
    if job.failed or isinstance(job.ready(), Notice):
        _order(None)
    return job.ready()


@st.fragment(run_every=POLL_SECONDS)
def _watch(job: Job[bytes], text: str) -> None:
    """Redraw only the progress bar, so that the page stays in use."""
    if job.outcome.done():
        st.rerun()
    st.progress(min(job.fraction, 1.0), text)


def _cells(study: Study) -> int:
    return int(study.analysis.table.frame.size)


def _built(exports: Exports, drawings: Drawings, name: str, progress: Progress) -> bytes:
    wanted = exports.pictures_for(name)
    # No page can make a PDF without a print dialogue, so the host's own browser does.
    if name.endswith(".pdf"):
        drawings = draw_locally(
            {chart: exports.gallery.figure(chart) for chart, _ in wanted}, wanted
        )
    if not all(map(drawings.get, wanted)):
        raise InputError(NOT_DRAWN)
    if name == ARCHIVE:
        gallery = exports.gallery
        with suppress(InputError):  # The table is too large for a page.
            page = saved_page(gallery.excerpt, exports.source, gallery.translator)
            exports = replace(exports, attachments={FILE_NAME: page})
    return replace(exports, drawings=drawings).make(name, progress)


def _drawings(order: _Order, exports: Exports, name: str) -> Drawings | None:
    """Ask the visitor's browser for them. None until it has answered."""
    wanted = [picture for picture in exports.pictures_for(name) if picture[1] != "pdf"]
    if not wanted:
        return {}
    answer = st.session_state.get("draw", {}).get("drawn") or {}
    if (answer.get("serial"), answer.get("part")) == (order.serial, len(order.parts)):
        order.parts.append(answer["text"])
    if len(order.parts) > MAX_PARTS:
        return {}
    if order.parts and len(order.parts[-1]) < PART_CHARACTERS:
        return {
            picture: image.encode() if picture[1] == "svg" else base64.b64decode(image)
            for picture, image in zip(wanted, json.loads("".join(order.parts)), strict=False)
        }
    data: dict[str, Any] = {"serial": order.serial, "part": len(order.parts)}
    data["size"] = PART_CHARACTERS
    if not order.parts:
        figures = {chart: exports.gallery.figure(chart) for chart, _kind in wanted}
        data["figures"] = {chart: figure.json for chart, figure in figures.items()}
        data["draw"] = [(chart, kind, figures[chart].scale) for chart, kind in wanted]
    _in_browser("draw", data)
    return None


def _in_browser(key: str, data: Mapping[str, object]) -> None:
    unseen = out_of_sight(key)
    if "press" not in data:
        with unseen:
            load_plotly(key)
    with st.container() if "show" in data else unseen:
        mount("save_chart", key=key, data=data, on_drawn_change=lambda: None)
