"""Notices and refusals, each with the button that answers it."""

from collections.abc import Sequence

import streamlit as st

from pca_core.notices import Nn_, Notice
from pca_lens.present.notices import grouped
from pca_lens.present.translator import Translator
from pca_lens.web.context import Study
from pca_lens.web.controls import table_button
from pca_lens.web.state import Visit


def show_refusal(notice: Notice, visit: Visit, translator: Translator) -> None:
    st.error(translator.markdown.say(notice), icon=":material/error:")
    _remedy(notice, "refusal", visit, translator, primary=True)


def show_urgent(notices: Sequence[Notice], visit: Visit, translator: Translator) -> None:
    for index, notice in enumerate(notices):
        if notice.level == "doubt":
            words, action = st.columns([4, 1], vertical_alignment="center")
            words.warning(translator.markdown.say(notice), icon=":material/warning:")
            with action:
                _remedy(notice, f"urgent-{index}", visit, translator, primary=True)


def show_groups(groups: dict[str, list[Notice]], visit: Visit, translator: Translator) -> None:
    _ = translator.markdown
    for heading, notices in groups.items():
        st.markdown(f"**{_(heading)}**")
        for index, notice in enumerate(notices):
            words, action = st.columns([4, 1], vertical_alignment="center")
            words.markdown(_.say(notice))
            with action:
                _remedy(notice, f"{heading}-{index}", visit, translator)


def show_folded(study: Study) -> None:
    """The calm notices, behind one line."""
    _, analysis = study.translator, study.analysis
    groups = grouped([it for it in analysis.notices if it.level != "doubt"])
    if count := sum(map(len, groups.values())):
        template = Nn_("{count} note on what was decided", "{count} notes on what was decided")
        with st.popover(_(template, count=count), icon=":material/info:", key="notes"):
            show_groups(groups, study.visit, _)


def _remedy(
    notice: Notice, key: str, visit: Visit, translator: Translator, primary: bool = False
) -> None:
    _ = translator
    if (remedy := notice.remedy) is not None:
        st.button(
            _(remedy.label),
            type="primary" if primary else "secondary",
            wrap=True,
            **table_button(f"remedy-{key}", lambda: visit.apply(remedy)),
        )
