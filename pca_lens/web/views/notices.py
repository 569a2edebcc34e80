"""Notices and refusals, each with the button that answers it."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from pca_core.notices import Notice
from pca_lens.present.explorer import remedy_key
from pca_lens.present.notices import in_plain_view
from pca_lens.present.translator import Translator
from pca_lens.server.visit import Visit
from pca_lens.web.components import screen_is_narrow
from pca_lens.web.controls import table_button

MAX_LINES = 4
LINES_HEIGHT = 150
"""More lines scroll within this many pixels, or they would push the charts off the screen."""


def show_refusal(notice: Notice, visit: Visit, translator: Translator) -> None:
    st.error(translator.markdown.say(notice), icon=":material/error:")
    remedy_button(notice, "refusal", visit, translator, "primary")


def show_urgent(notices: Sequence[Notice], visit: Visit, translator: Translator) -> None:
    """Doubts and changes, a line for each."""
    if not (urgent := in_plain_view(notices)):
        return
    scrolls = len(urgent) > MAX_LINES and not screen_is_narrow()
    with st.container(gap="xxsmall", height=LINES_HEIGHT if scrolls else "content", border=scrolls):
        for notice in urgent:
            with st.container(
                horizontal=True, wrap=screen_is_narrow(), vertical_alignment="center", gap="xsmall"
            ):
                text = translator.markdown.say(notice)
                if notice.level == "doubt":
                    st.warning(text, icon=":material/warning:")
                    remedy_button(notice, "urgent", visit, translator, "primary")
                else:
                    st.markdown(f":small[:material/edit_note: {text}]", width="stretch")
                    remedy_button(notice, "urgent", visit, translator, "tertiary")


def show_groups(groups: dict[str, list[Notice]], visit: Visit, translator: Translator) -> None:
    _ = translator.markdown
    for heading, notices in groups.items():
        st.markdown(f"**{_(heading)}**")
        for notice in notices:
            words, action = st.columns([4, 1], vertical_alignment="center")
            words.markdown(_.say(notice))
            with action:
                remedy_button(notice, heading, visit, translator)


def remedy_button(
    notice: Notice,
    place: str,
    visit: Visit,
    translator: Translator,
    kind: Literal["primary", "secondary", "tertiary"] = "secondary",
) -> None:
    """Show a notice's button. Its key says what it does, so a late click presses no successor."""
    _ = translator
    if (remedy := notice.remedy) is not None:
        key = f"{place}-{hash(notice.text)}-{remedy_key(remedy)}"
        st.button(
            _(remedy.label),
            type=kind,
            icon=":material/undo:" if kind == "tertiary" else None,
            wrap=True,
            **table_button(f"remedy-{key}", lambda: visit.apply(remedy)),
        )
