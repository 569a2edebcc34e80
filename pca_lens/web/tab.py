"""One browser tab's connection, and how it finds its visit again after a reload or a sleep.

The visit's token is kept in the tab's session storage, which neither the address nor another tab
shows. Only a script can read that, so a cookie without any secret says that it is worth waiting.
"""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from pca_core.notices import N_, Notice, Value
from pca_lens.server import internals
from pca_lens.server.housekeeping import VISITS
from pca_lens.server.visit import Visit, current_visit
from pca_lens.web import address_bar
from pca_lens.web.components import mount
from pca_lens.web.reports import Report

COOKIE = "pca_lens_returning"
MAX_NAME_LENGTH = 255


@dataclass(eq=False)
class Tab:
    arrived_with: dict[str, str]
    is_returning: bool
    widget_generations: Counter[str] = field(default_factory=Counter)
    _stamp: str = field(default_factory=lambda: secrets.token_hex(4))
    _has_answered: bool = False
    _has_arrived: bool = False
    _table_name: str = ""
    """Of the person's own table, as the browser last knew it."""

    def key(self, name: str) -> str:
        """Return a widget's key in this session. After a sleep, a browser sends older ones."""
        return f"{name}-{self._stamp}"

    @property
    def report(self) -> Report:
        """The explorer's latest. It comes through the tab, which every page has."""
        return Report.of(st.session_state.get(self.key("tab"), {}).get("report"))

    def find_visit(self) -> bool:
        """Take up the tab's earlier visit. False until the browser has said if it has one."""
        answer = st.session_state.get(self.key("tab"), {}).get("stored")
        if isinstance(answer, dict) and not self._has_answered:
            self._has_answered = True
            self._resume(answer)
        return self._has_answered or not self.is_returning

    def follow_address(self, visit: Visit) -> None:
        address_bar.follow_address(visit, None if self._has_arrived else self.arrived_with)
        self._has_arrived = True
        if self._table_name and visit.own is None and visit.lost_files:
            visit.warning = _table_gone(self._table_name)
        visit.lost_files = False

    def remember(self, visit: Visit, is_found: bool) -> None:
        self._table_name = visit.own.name if visit.own else ""
        data: dict[str, Any] = {
            "session": self._stamp,
            "cookie": COOKIE,
            "waiting": not is_found,
            "answered": self._has_answered,
        }
        VISITS.hold(visit, internals.Session())
        if visit.files or visit.links:
            data["store"] = {"token": visit.token, "table": self._table_name}
        reports = dict.fromkeys(
            ("on_stored_change", "on_woke_change", "on_report_change"), lambda: None
        )
        mount("tab", key=self.key("tab"), data=data, **reports)

    def _resume(self, stored: dict[str, Any]) -> None:
        # What they have brought in the meantime counts for more.
        if not stored.get("token") or current_visit().files:
            return
        self._table_name = str(stored.get("table") or "")[:MAX_NAME_LENGTH]
        self._has_arrived = False
        visit = VISITS.claim(str(stored["token"]), internals.Session())
        st.session_state["visit"] = visit or Visit(lost_files=True)


def current_tab() -> Tab:
    if "tab" not in st.session_state:
        is_returning = st.context.cookies.get(COOKIE) == "1"
        st.session_state["tab"] = Tab(st.query_params.to_dict(), is_returning)
    tab: Tab = st.session_state["tab"]
    return tab


def _table_gone(name: str) -> Notice:
    text = N_(
        "{name} is no longer on the server, so what you see below is not your table. Please open "
        "it again. A table is kept for {minutes} minutes after its tab disconnects, unless the "
        "server restarts or runs short of memory."
    )
    values: dict[str, Value] = {"name": name, "minutes": VISITS.keep_minutes}
    return Notice("table_gone", text, values)
