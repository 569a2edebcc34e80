"""The controls for how a table is prepared."""

import streamlit as st

from pca_core.notices import N_
from pca_core.tables import Table
from pca_lens.present.translator import Translator
from pca_lens.web.context import Context
from pca_lens.web.controls import bound, can_type, column_titles, to_settings
from pca_lens.web.state import Visit

POLICY_NAMES = {
    "auto": N_("Decide for me"),
    "drop": N_("Leave out incomplete rows"),
    "mean": N_("Fill with the column's mean"),
    "pca": N_("Fill from the other columns"),
}


def show_controls(context: Context) -> None:
    """For the sidebar: one folded line."""
    if context.table is not None:
        _more_settings(context.table, context.visit, context.translator)


def _more_settings(table: Table, visit: Visit, translator: Translator) -> None:
    _ = translator
    log = visit.choices.settings.log
    measurements = table.columns_with("measurement")
    chosen = [] if isinstance(log, bool) else [name for name in log if name in measurements]
    with st.expander(_("Missing values and log"), type="compact"):
        policies = {policy: _(title) for policy, title in POLICY_NAMES.items()}
        st.selectbox(_("Missing values"), **to_settings("missing", policies))
        st.toggle(
            _("Log of every column"),
            **bound("log_all", log is True, lambda on: visit.change_settings(log=on)),
        )
        st.multiselect(
            _("Log of these columns"),
            placeholder=_("Choose columns"),
            disabled=log is True,
            select_all=False,
            accept_new_options=can_type(measurements),
            **bound(
                "log",
                chosen,
                visit.for_this_table(lambda names: visit.change_settings(log=tuple(names))),
                column_titles(measurements, _, *chosen),
            ),
        )
