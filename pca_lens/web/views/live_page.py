"""What `explore.html` would hold, and the button that saves it."""

from functools import partial

import streamlit as st

from pca_core.notices import Notice, Phrase
from pca_lens.present.outgoing import contents, excerpt_of, snapshot_of
from pca_lens.present.translator import Translator
from pca_lens.saved_page import FILE_NAME, check_size, saved_page
from pca_lens.sharing.excerpt import Excerpt, Extras
from pca_lens.web.context import Study
from pca_lens.web.views.downloads import outgoing_views, table_title


def show(study: Study, extras: Extras, place: str = "page") -> None:
    _ = study.translator.markdown
    excerpt = study.cached(excerpt_of, study.analysis, outgoing_views(study), "", extras)
    said = study.attempt(_contents, excerpt)
    if isinstance(said, Notice):
        st.caption(_.say(said))
        return
    opening = _("One file that opens in any browser, with no server.")
    st.caption(" ".join((opening, *map(_.say, said))))
    st.download_button(
        _("Save the live page"),
        partial(saved_page, excerpt, table_title(study), study.translator),
        file_name=FILE_NAME,
        mime="text/html",
        icon=":material/download:",
        type="primary",
        key=f"{place}-live-page",
        on_click="ignore",
    )


def _contents(excerpt: Excerpt) -> tuple[Phrase, ...]:
    check_size(excerpt)
    return contents(snapshot_of(excerpt, "", Translator()), excerpt)
