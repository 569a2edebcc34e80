"""Every column's loadings, and the strongest at each end of a component."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from pca_core.arrays import Floats
from pca_lens.choices import LoadingsKind
from pca_lens.present.charts.loadings import KINDS, ends, shown_kind, weights
from pca_lens.present.explorer import MANY_COLUMNS
from pca_lens.present.exports.csv_file import csv_bytes
from pca_lens.present.tables import loadings_table
from pca_lens.web.context import Study
from pca_lens.web.views.display import show_frame, side_by_side

MAX_CELLS_LISTED = 1_000_000
LISTED_AT_EACH_END = 100


def open_dialog(study: Study) -> None:
    kind = shown_kind(study.analysis.axes, study.view.loadings)
    st.dialog(study.translator(KINDS[kind].title), width="large")(_table)(study, kind)


def _table(study: Study, kind: LoadingsKind) -> None:
    _, axes = study.translator, study.analysis.axes
    names, values = weights(study.analysis.axes, kind)
    st.caption(_(KINDS[kind].meaning))
    row = st.container(horizontal=True, vertical_alignment="bottom")
    if len(names) > MANY_COLUMNS:
        component = row.selectbox(
            _("Component"), range(axes.kept), format_func=axes.names.__getitem__, width=140
        )
        key = f"find_loadings-{study.visit.table_key}"
        sought = row.text_input(_("Find columns"), type="search", width=260, key=key)
        if sought := sought.strip().casefold():
            _matches(study, names, values, component, sought)
        else:
            _ends(study, names, values[:, component])
    else:
        _show(study, loadings_table(names, values, axes, _))
    row.download_button(
        _("Download all"),
        lambda: csv_bytes(loadings_table(names, values, axes, _)),
        file_name=f"{kind}.csv",
        mime="text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _ends(study: Study, names: Sequence[str], values: Floats) -> None:
    _ = study.translator
    titles = (_("Strongest at the high end"), _("Strongest at the low end"))
    sides = zip(titles, ends(values, LISTED_AT_EACH_END), strict=True)
    found = [(title, rows) for title, rows in sides if len(rows)]
    for place, (title, rows) in zip(side_by_side(study.style), found, strict=False):
        with place:
            columns = [_.name(names[row]) for row in rows]
            _show(study, pd.DataFrame({title: columns, _("Value"): values[rows]}))


def _matches(
    study: Study, names: Sequence[str], values: Floats, component: int, sought: str
) -> None:
    _ = study.translator
    order = np.argsort(-np.abs(values[:, component]), kind="stable")
    ranks = [rank for rank, row in enumerate(order) if sought in _.name(names[row]).casefold()]
    if not ranks:
        st.markdown(_("No column has that in its name."))
        return
    ranks = ranks[: MAX_CELLS_LISTED // values.shape[1]]
    rows = order[ranks]
    table = loadings_table([names[row] for row in rows], values[rows], study.analysis.axes, _)
    table.insert(1, _("Rank"), np.add(ranks, 1), allow_duplicates=True)
    _show(study, table)


def _show(study: Study, table: pd.DataFrame) -> None:
    show_frame(table, study.translator, lambda value: study.translator.formatted(value, ".3f"))
