"""The few controls that Streamlit does not have, as inline components."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from pca_lens.present.charts.style import NARROW_PLOT, WIDE_PLOT, ChartStyle
from pca_lens.present.translator import Translator

ASSETS = Path(__file__).parent / "assets"


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in ASSETS.glob(f"{name}.*")}


def mount(name: str, **options: Any) -> None:
    st.components.v2.component(f"pca_lens_{name}", **_sources(name))(**options)


def live_slider(
    label: str,
    *,
    key: str,
    minimum: int,
    value: int,
    labels: Sequence[str],
    on_change: Callable[[int], None],
    captions: Sequence[str] | None = None,
    groups: Sequence[int] | None = None,
) -> None:
    """Whole numbers from `minimum`, one for each label. During a drag, `on_change` is called
    only when the value enters another of the `groups`."""

    def last_move() -> dict[str, Any]:
        return dict(st.session_state.get(key, {}).get("move") or {})

    def moved() -> None:
        if move := last_move():
            on_change(min(max(int(move["value"]), minimum), minimum + len(labels) - 1))

    data = {
        "label": label,
        "minimum": minimum,
        "value": value,
        "serial": last_move().get("serial"),
        "labels": list(labels),
        "captions": list(captions or [""] * len(labels)),
        "groups": list(groups or range(len(labels))),
    }
    mount("slider", key=key, data=data, on_move_change=moved)


def _screen() -> dict[str, Any]:
    """What `watch_screen` last reported."""
    return dict(st.session_state.get("screen", {}).get("screen") or {})


def screen_is_narrow() -> bool:
    return bool(_screen().get("narrow", "Mobi" in st.context.headers.get("User-Agent", "")))


def style_for(translator: Translator) -> ChartStyle:
    dark = bool(_screen().get("dark", st.context.theme.type == "dark"))
    return ChartStyle(translator, dark, NARROW_PLOT if screen_is_narrow() else WIDE_PLOT)


def watch_screen(style: ChartStyle) -> None:
    data = {"language": style.translator.language, "dark": style.dark, "narrow": style.narrow}
    mount("screen", key="screen", data=data, on_screen_change=lambda: None)
