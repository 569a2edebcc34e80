"""Widgets that show a value held by the visit and report changes to it.

The visit is the only truth, so a link, a notice's button and a switch of page or language all
move the widgets without knowing about them.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from pca_lens.present.translator import Translator
from pca_lens.server import internals
from pca_lens.server.housekeeping import VISITS
from pca_lens.server.memory import upload_refused
from pca_lens.server.source import Source
from pca_lens.server.visit import current_visit
from pca_lens.web.tab import current_tab

MAX_OPTIONS = 500

Titles = Mapping[Any, str]


def bound(
    name: str, value: Any, on_change: Callable[[Any], None], titles: Titles | None = None
) -> dict[str, Any]:
    """Return arguments for a toggle or, with `titles`, for a widget that picks among options.

    A widget whose value or titles change behind its back is replaced by a new one. Were it only
    updated, a browser that missed the update would send the old value back as a person's choice.
    """
    tab = current_tab()
    generations = tab.widget_generations
    stem = tab.key(f"{name}-{hash(tuple((titles or {}).items()))}")
    if st.session_state.get(f"{stem}-{generations[name]}", value) != value:
        generations[name] += 1
    key = f"{stem}-{generations[name]}"
    heard = value

    def changed() -> None:
        nonlocal heard
        # A lagging browser sends a widget that is gone again, and Streamlit calls that a change.
        if (sent := st.session_state[key]) != heard:
            heard = sent
            on_change(sent)

    arguments = {"key": key, "on_change": changed}
    if titles is None:
        return arguments | {"value": value}
    start = {"default": value} if isinstance(value, list) else {"index": list(titles).index(value)}
    return arguments | start | offered(titles)


def table_button(name: str, on_click: Callable[[], None]) -> dict[str, Any]:
    """Return arguments for a button that acts on this table's rows or columns, not the next's."""
    visit = current_visit()
    return {"key": f"{name}-{visit.table_key}", "on_click": visit.for_this_table(on_click)}


def offered(titles: Titles) -> dict[str, Any]:
    # An option that a person typed has no title.
    return {"options": list(titles), "format_func": lambda option: titles.get(option, option)}


def to_view(name: str, titles: Titles | None = None, shown: Any = None) -> dict[str, Any]:
    """Bind a widget to a field of any page's view. `shown` is the value in effect, if another."""
    visit = current_visit()
    value = visit.choices.flat()[name] if shown is None else shown
    return bound(name, value, lambda new: visit.change_view(**{name: new}), titles)


def to_settings(name: str, titles: Titles | None = None) -> dict[str, Any]:
    visit = current_visit()
    value = getattr(visit.choices.settings, name)
    return bound(name, value, lambda new: visit.change_settings(**{name: new}), titles)


def column_titles(names: Sequence[str], translator: Translator, *chosen: str) -> dict[str, str]:
    """Return titles for the columns; of very many, for the first. See `can_type`."""
    return {name: translator.plain.name(name) for name in (*names[:MAX_OPTIONS], *chosen)}


def can_type(names: Sequence[str]) -> bool:
    return len(names) > MAX_OPTIONS


def pick_column(
    label: str, field: str, names: Sequence[str], default: str, translator: Translator
) -> str:
    """Show a select box for one of the view's columns, and return the choice."""
    wish = current_visit().choices.flat()[field]
    chosen: str = wish if wish in names else default
    arguments = to_view(field, column_titles(names, translator, chosen), chosen)
    st.selectbox(label, width=280, accept_new_options=can_type(names), **arguments)
    return chosen


def uploader(
    label: str, name: str, on_change: Callable[[Source | None], None], **options: Any
) -> bool:
    """Hand over each file once, or None when it is removed. Return whether it shows a file.

    `options` go to Streamlit's uploader.
    """
    tab = current_tab()
    key = tab.key(f"{name}-{tab.widget_generations[name]}")

    def changed() -> None:
        file = st.session_state.get(key)
        if file is None:
            on_change(None)
        # Anything else stands for a file that was handed over before.
        elif isinstance(file, UploadedFile):
            source = Source(file.name, file.getvalue())
            internals.release_upload(file.file_id)
            if VISITS.make_room(source.memory_to_read):
                on_change(source)
            else:
                tab.widget_generations[name] += 1
                current_visit().warning = upload_refused(source.name)

    # Its own answer is None once the file is released, though the browser still shows it.
    st.file_uploader(label, key=key, on_change=changed, **options)
    return st.session_state.get(key) is not None
