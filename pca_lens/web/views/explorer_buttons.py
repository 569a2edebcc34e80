"""What the explorer's buttons do on the server."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from pca_core.advice import DOUBTFUL_COLUMNS
from pca_core.notices import Nn_, Share
from pca_lens.present.explorer import Controls, Scene, remedy_key
from pca_lens.present.exports.csv_file import csv_bytes
from pca_lens.present.tables import beside_rows, variance_table
from pca_lens.web.context import Study
from pca_lens.web.reports import Press
from pca_lens.web.views import doubtful_columns, loadings_table
from pca_lens.web.views.display import show_cut, show_frame

MAX_CELLS_SHOWN, MAX_COLUMNS_SHOWN = 20_000, 200


def answer(
    presses: Sequence[tuple[str, Press]], study: Study, scene: Scene, controls: Controls
) -> Callable[[], None] | None:
    """Carry out the presses, and rerun if that changes the choices. Return a dialog to open."""
    visit, before, dialog = study.visit, study.choices, None
    for name, press in presses:
        rows = (
            press.question.rows(len(study.analysis.table.frame)) if press.question else np.arange(0)
        )
        dialogs: dict[str, Callable[[], None]] = {
            "eigenvalues": partial(_eigenvalues, study),
            "loadings_table": partial(loadings_table.open_dialog, study),
            DOUBTFUL_COLUMNS: partial(doubtful_columns.open_dialog, study),
            "see_rows": partial(_rows, study, rows),
            "questionnaire": partial(st.switch_page, "pages/questionnaire.py"),
        }
        if name in dialogs:
            dialog = dialogs[name]
        elif name == "undo":
            visit.undo()
        elif name in ("flip_x", "flip_y"):
            axis = controls.view.x if name == "flip_x" else controls.view.y
            visit.change_settings(flipped_axes={*visit.choices.settings.flipped_axes} ^ {axis})
        else:
            with visit.undoable():
                _change(name, press.value, rows, study, scene)
    if visit.choices != before:
        st.rerun()
    return dialog


def _change(name: str, value: str, rows: NDArray[np.intp], study: Study, scene: Scene) -> None:
    visit, analysis = study.visit, study.analysis
    if name == "keep_noise":
        visit.change_settings(keep="noise")
    elif name == "leave_out":
        visit.leave_out(rows.tolist())
    elif name == "analyse_only" and len(rows):
        others = np.setdiff1d(np.arange(len(analysis.table.frame)), rows)
        visit.change_settings(left_out_rows=others.tolist())
    elif name == "name_group" and len(rows):
        visit.name_group(value, rows.tolist())
    elif name == "remedy":
        # One that the analysis no longer offers is not applied.
        remedies = (notice.remedy for notice in (*analysis.notices, *scene.offers) if notice.remedy)
        if found := next((remedy for remedy in remedies if remedy_key(remedy) == value), None):
            visit.apply(found)


def _eigenvalues(study: Study) -> None:
    _, axes = study.translator, study.analysis.axes

    @st.dialog(_("Eigenvalues"), width="medium")
    def dialog() -> None:
        if axes.rotation:
            st.caption(_("Before rotation."))
        shares = (_("Share of variance"), _("Cumulative"))
        as_shares = dict.fromkeys(shares, lambda value: _.number(Share(value)))
        show_frame(variance_table(axes, _), _, by_column=as_shares)

    dialog()


def _rows(study: Study, rows: NDArray[np.intp]) -> None:
    """Show these rows as they were read, with their scores."""
    _, analysis = study.translator, study.analysis
    axes, columns = analysis.axes, list(analysis.table.roles)
    scores = axes.frame(axes.scores(axes.exported), analysis.matrix.rows).reindex(rows)

    @st.dialog(_(Nn_("{count} row", "{count} rows"), count=len(rows)), width="large")
    def dialog() -> None:
        shown = columns[:MAX_COLUMNS_SHOWN]
        listed = rows[: MAX_CELLS_SHOWN // (1 + len(shown) + scores.shape[1])].tolist()
        show_frame(beside_rows(analysis.table, listed, scores.head(len(listed)), shown, _), _)
        show_cut(len(listed), len(rows), _)
        st.download_button(
            _("Download all"),
            lambda: csv_bytes(beside_rows(analysis.table, rows.tolist(), scores, columns, _)),
            file_name="selected-rows.csv",
            mime="text/csv",
            icon=":material/download:",
            on_click="ignore",
        )

    dialog()
