"""The few controls that Streamlit does not have, as inline components."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_lens.present.charts.style import NARROW_PLOT, WIDE_PLOT, ChartStyle
from pca_lens.present.translator import Translator

ASSETS = Path(__file__).parent / "assets"
_BLANK = go.Figure(go.Scatter(), {"template": {}})
_OUT_OF_SIGHT = """<style>
div:has(> [class*=st-key-][class*=-unseen]) {
  position: absolute; width: 20px; height: 0; overflow: hidden; visibility: hidden;
}
</style>"""
_UPLOADER_WORDS = """<style>
[data-testid=stFileUploaderDropzone] button p, [data-testid=stFileUploaderDropzoneInstructions] span
  {{ font-size: 0 }}
[data-testid=stFileUploaderDropzone] button p::after {{ content: "{button}"; font-size: 0.875rem }}
[data-testid=stFileUploaderDropzoneInstructions] span::after
  {{ content: "{limit}"; font-size: 0.875rem }}
</style>"""


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in ASSETS.glob(f"{name}.*")}


def mount(name: str, **options: Any) -> None:
    st.components.v2.component(f"pca_lens_{name}", **_sources(name))(**options)


def out_of_sight(name: str) -> DeltaGenerator:
    """Return a container that takes no room and is not seen, and whose scripts still run."""
    box = st.container(key=f"{name}-unseen", gap=None)
    box.html(_OUT_OF_SIGHT)
    return box


def load_plotly(name: str) -> None:
    """Draw a blank chart, since Streamlit loads Plotly only for a page that has one."""
    st.plotly_chart(_BLANK, height=10, key=f"{name}-plotly", config={"staticPlot": True})


def live_slider(
    label: str,
    *,
    key: str,
    value: int,
    labels: Sequence[str],
    on_change: Callable[[int], None],
    captions: Sequence[str] | None = None,
) -> None:
    """Show a lesson's slider, from 0, which reports during a drag as Streamlit's does not."""

    def last_move() -> dict[str, Any]:
        return dict(st.session_state.get(key, {}).get("move") or {})

    def moved() -> None:
        if move := last_move():
            on_change(min(max(int(move["value"]), 0), len(labels) - 1))

    data = {
        "label": label,
        "value": value,
        "serial": last_move().get("serial"),
        "labels": list(labels),
        "captions": list(captions or [""] * len(labels)),
    }
    mount("lesson_slider", key=key, data=data, on_move_change=moved)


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


def translate_uploaders(translator: Translator) -> None:
    """Replace the words in Streamlit's uploaders, which it has only in English."""
    _ = translator
    if _.language != "en":
        limit = _("{size} MB per file", size=st.get_option("server.maxUploadSize"))
        st.html(_UPLOADER_WORDS.format(button=_("Upload"), limit=limit))
