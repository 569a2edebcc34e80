"""Widgets that show a value held by the visit and report changes to it.

The visit is the only truth, so a link, a notice's button and a switch of page or language all
move the widgets without knowing about them.
"""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pca_lens.present.voice import Voice
from pca_lens.web.state import current_visit

MOST_OPTIONS = 500


def bound(name: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The `key` and `on_change` arguments for a widget."""
    # The browser knows an option by its label, so each language has widgets of its own.
    key = f"{name}-{current_visit().language}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def to_view(name: str, shown: Any = None) -> dict[str, Any]:
    """`shown` is the value in effect, where the view only holds a wish."""
    visit = current_visit()
    value = getattr(visit.choices.view, name) if shown is None else shown
    return bound(name, value, lambda new: visit.change_view(**{name: new}))


def to_settings(name: str) -> dict[str, Any]:
    visit = current_visit()
    value = getattr(visit.choices.settings, name)
    return bound(name, value, lambda new: visit.change_settings(**{name: new}))


def listed(names: Sequence[str], *chosen: str) -> dict[str, Any]:
    """The options of a list of columns. Of very many, the first are listed and any can be typed."""
    if len(names) <= MOST_OPTIONS:
        return {"options": names}
    options = list(dict.fromkeys([*names[:MOST_OPTIONS], *chosen]))
    return {"options": options, "accept_new_options": True}


def pick_column(label: str, field: str, names: Sequence[str], default: str, voice: Voice) -> str:
    """A select box for one of the view's columns."""
    wish = getattr(current_visit().choices.view, field)
    chosen: str = wish if wish in names else default
    st.selectbox(
        label, format_func=voice.name, width=280, **listed(names, chosen), **to_view(field, chosen)
    )
    return chosen
