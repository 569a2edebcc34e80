"""A person's links in the sidebar: what each holds, and the means to copy and delete it."""

import time
from contextlib import suppress
from datetime import datetime, timedelta, timezone

import streamlit as st

from pca_core.notices import N_, InputError, Nn_, Phrase, Share, Value
from pca_lens.present.translator import Translator
from pca_lens.server import hosting
from pca_lens.server.visit import MadeLink, Visit
from pca_lens.sharing import links
from pca_lens.sharing.excerpt import Excerpt
from pca_lens.sharing.store import Receipt
from pca_lens.web import receipts

CHECK_SECONDS = 60
"""Between unasked looks at the store, each of which takes long while it is down."""
# Streamlit shows the button that copies only under the pointer.
_COPY_IN_VIEW = """<style>
.st-key-links [data-testid=stCode] div:has(button) { opacity: 1; visibility: visible }
.st-key-links [data-testid=stCode] pre { padding-block: 0.55rem; overflow: hidden }
.st-key-links [data-testid=stCode] > div { top: 0; right: 0; padding: 0.2rem }
</style>"""
# On a laptop the button is the last thing in view.
_SCROLL = """<script data-click="{stamp}">
setTimeout(() => document.querySelector(".st-key-links > div")?.scrollIntoView(false), 300)
</script>"""


def identity(excerpt: Excerpt) -> Phrase:
    """Say what tells two links of one file apart."""
    analysis = excerpt.analysis
    values: dict[str, Value] = {"rows": len(excerpt.rows), "columns": len(excerpt.columns)}
    values |= {"count": analysis.kept, "share": Share(analysis.kept_share)}
    minutes_behind = st.context.timezone_offset
    zone = timezone(timedelta(minutes=-minutes_behind)) if isinstance(minutes_behind, int) else None
    values["time"] = f"{datetime.now(zone):%Y-%m-%d %H:%M}"
    text = Nn_(
        "{time}, {rows} × {columns}, {count} component keeps {share}",
        "{time}, {rows} × {columns}, {count} components keep {share}",
    )
    return Phrase(text, values)


def forget_deleted(visit: Visit, at_once: bool) -> None:
    """Drop from the list the links that were deleted from another tab or computer."""
    listed = {made.link.receipt.id: made.link.receipt for made in visit.links if made.link.receipt}
    is_due = at_once or time.monotonic() >= st.session_state.get("links_due", 0)
    if listed and is_due:
        with suppress(InputError):
            for gone in listed.keys() - hosting.link_store().still_holds(list(listed)):
                receipts.forget(visit, listed[gone])
        st.session_state["links_due"] = time.monotonic() + CHECK_SECONDS


def show(visit: Visit, on_screen: tuple[object, ...], page: str, translator: Translator) -> None:
    _, opened = translator, visit.source.link
    if links.STORED in opened and links.DELETE_KEY in opened:
        receipt = Receipt(opened[links.STORED], opened[links.DELETE_KEY])
        _delete_button(_("Delete link"), receipt, "opened", visit, _)
    current = [made for made in visit.links if made.shows == on_screen]
    earlier = [
        made for made in reversed(visit.links) if made.shows != on_screen and made.link.receipt
    ]
    if not current + earlier:
        return
    st.html(_COPY_IN_VIEW)
    with st.container(key="links", gap="xsmall"):
        for made in current:
            _link(made, visit, _, _cautions(made.link, page, _))
        if earlier:
            with st.expander(_("Earlier links"), type="compact", key="earlier-links"):
                for made in earlier:
                    _link(made, visit, _)


def scroll_into_view() -> None:
    st.html(_SCROLL.format(stamp=time.monotonic()), unsafe_allow_javascript=True)


def _link(
    made: MadeLink, visit: Visit, translator: Translator, cautions: list[str] | None = None
) -> None:
    """Show a link. Without `cautions` it is an earlier one, whose contents are folded away."""
    _, receipt = translator, made.link.receipt
    with st.container(border=receipt is not None, gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            st.code(made.link.url, language=None)
            if receipt is not None:
                _delete_button(_("Delete"), receipt, "made", visit, _)
        contents = "  \n".join(map(_.say, made.contents))
        if cautions is not None:
            for said in filter(None, (contents, " ".join(cautions))):
                st.caption(said)
        if receipt is None or made.identity is None:
            return
        text = N_("Link {number}, {name}: {identity}")
        title = _(text, number=made.number, name=made.name, identity=made.identity)
        with st.expander(title, type="compact", key=f"stored-{receipt.id}"):
            if cautions is None:
                st.caption(contents)
            st.caption(_("To delete it another day, keep this private address:"))
            st.code(made.link.delete_url, language=None)


def _cautions(link: links.Link, page: str, translator: Translator) -> list[str]:
    _, notes = translator, []
    if page == "new_rows":
        notes.append(_("It holds neither the new rows nor a model that you uploaded."))
    if link.receipt is not None:
        notes.append(_("It is stored on this server until you delete it."))
    elif f"?{links.CARRIED}=" in link.url:
        notes.append(_("The table travels inside the link. Nothing is stored or can be deleted."))
    if links.is_loopback(link.url):
        notes.append(_("This link works only on this computer. To share, send the file."))
    return notes


def _delete_button(
    label: str, receipt: Receipt, place: str, visit: Visit, translator: Translator
) -> None:
    _ = translator

    def delete() -> None:
        try:
            hosting.link_store().delete(receipt)
        except InputError as error:
            st.toast(_.say(error.notice), duration="long")
            forget_deleted(visit, at_once=True)
        else:
            receipts.forget(visit, receipt)
            st.toast(_("The link and its table were deleted."), duration="long")

    st.button(label, icon=":material/delete:", key=f"{place}-{receipt.id}", on_click=delete)
