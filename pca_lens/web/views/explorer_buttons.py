"""What the explorer's buttons do on the server."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pca_core.notices import Share
from pca_lens.present.explorer import Controls, Scene, remedy_key
from pca_lens.present.tables import variance_table
from pca_lens.web.context import Study
from pca_lens.web.views import loadings_table
from pca_lens.web.views.display import show_frame


def answer(
    presses: Sequence[tuple[str, Any]], study: Study, scene: Scene, controls: Controls
) -> Callable[[], None] | None:
    """Carry out the presses, and rerun if that changes the choices. Return a dialog to open."""
    _, visit, before = study.translator, study.visit, study.choices
    dialog = None
    for name, sent in presses:
        value = sent.get("value") if isinstance(sent, dict) else None
        if name == "remedy":
            _apply_remedy(study, scene, value)
        elif name == "keep_noise":
            visit.change_settings(keep="noise")
        elif name in ("flip_x", "flip_y"):
            axis = controls.view.x if name == "flip_x" else controls.view.y
            visit.change_settings(flipped_axes={*visit.choices.settings.flipped_axes} ^ {axis})
        elif name == "questionnaire":
            st.switch_page("pages/questionnaire.py")
        elif name == "eigenvalues":
            dialog = partial(st.dialog(_("Eigenvalues"), width="medium")(_eigenvalues), study)
        elif name == "loadings_table":
            dialog = partial(loadings_table.open_dialog, study)
    if visit.choices != before:
        st.rerun()
    return dialog


def _apply_remedy(study: Study, scene: Scene, key: object) -> None:
    """A remedy that the analysis no longer offers is not applied."""
    for notice in (*study.analysis.notices, *scene.offers):
        if notice.remedy is not None and remedy_key(notice.remedy) == key:
            study.visit.apply(notice.remedy)
            return


def _eigenvalues(study: Study) -> None:
    _, axes = study.translator, study.analysis.axes
    if axes.rotation:
        st.caption(_("Before rotation."))
    as_shares = dict.fromkeys(
        (_("Share of variance"), _("Cumulative")), lambda value: _.number(Share(value))
    )
    show_frame(variance_table(axes, _), _, by_column=as_shares)
