"""Buttons that hand over files, each made only when it is asked for."""

import mimetypes

import streamlit as st

from pca_lens.present.exports.files import export_files, zipped
from pca_lens.present.exports.gallery import Gallery
from pca_lens.web.context import Study
from pca_lens.web.views.resampling import NOISE, STABILITY

ARCHIVE = "pca-lens.zip"


def gallery_of(study: Study) -> Gallery:
    return Gallery(
        study.analysis, study.view, study.translator, NOISE.ready(study), STABILITY.ready(study)
    )


def download_button(study: Study, name: str, label: str, place: str = "page") -> None:
    st.download_button(
        label,
        lambda: _file(study, name),
        file_name=name,
        mime=mimetypes.guess_type(name)[0] or "text/plain",
        icon=":material/download:",
        key=f"{place}-{name}",
        on_click="ignore",
    )


def _file(study: Study, name: str) -> bytes:
    if name in ("report.html", ARCHIVE):
        for job in (NOISE.job(study), STABILITY.job(study)):
            if job is not None:
                job.outcome.result()
    _, source = study.translator, study.visit.source
    title = _(source.sample.title) if source.sample else source.name
    files = export_files(gallery_of(study), title)
    return zipped(files) if name == ARCHIVE else files[name]()
