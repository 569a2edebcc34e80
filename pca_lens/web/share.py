"""The sidebar's "Create link", and deleting what it stored."""

from urllib.parse import urlencode

import streamlit as st

from pca_core.notices import InputError
from pca_lens.present.translator import Translator
from pca_lens.sharing import links
from pca_lens.sharing.payload import Snapshot
from pca_lens.sharing.sheet import without_other_sheets
from pca_lens.sharing.store import Receipt
from pca_lens.web import hosting
from pca_lens.web.address_bar import shareable_parameters
from pca_lens.web.context import Context, Study
from pca_lens.web.state import MadeLink, Visit
from pca_lens.web.views.downloads import download_button


def show(context: Context) -> None:
    _, visit = context.translator.markdown, context.visit
    on_screen = (visit.source.digest, visit.choices, hosting.page_url())
    st.button(
        _("Create link"),
        icon=":material/link:",
        width="stretch",
        disabled=context.table is None,
        on_click=lambda: setattr(visit, "wants_link", True),
    )
    if visit.source.sample is None:
        st.caption(_("Anyone with the link can see the whole table."))
    wanted, visit.wants_link = visit.wants_link, False
    if wanted and not any(made.shows == on_screen for made in visit.links):
        _create(context, on_screen)
    for made in visit.links:
        if made.shows == on_screen:
            _show_link(made.link, _)
    _deletion(visit, _)


def _create(context: Context, on_screen: tuple[object, ...]) -> None:
    _, visit = context.translator.markdown, context.visit
    try:
        with st.spinner(_("Making the link…")):
            link = _link(context)
            # Stored links stay on the list, since only their receipts can delete them.
            stored = [made for made in visit.links if made.link.receipt]
            visit.links = [*stored, MadeLink(link, visit.source.name, on_screen)]
    except InputError as error:
        st.error(_.say(error.notice))
        if isinstance(context.outcome, Study):
            download_button(context.outcome, "report.html", _("Download the report"), "sidebar")


def _link(context: Context) -> links.Link:
    visit, page = context.visit, hosting.page_url()
    if visit.source.sample is not None:
        return links.Link(f"{page}?{urlencode(shareable_parameters(visit))}")
    snapshot = Snapshot(visit.source.name, visit.source.data, visit.choices)
    if context.table is not None and context.table.sheets:
        snapshot = without_other_sheets(snapshot, context.table)
    visitor = st.context.ip_address or visit.token
    return links.create_link(snapshot, page, hosting.lasting_store(), visitor)


def _show_link(link: links.Link, translator: Translator) -> None:
    _ = translator
    st.code(link.url, language=None)
    notes = []
    if link.receipt is not None:
        notes.append(_("The table is stored on this server until you delete the link."))
    elif f"?{links.CARRIED}=" in link.url:
        notes.append(_("The table travels inside the link. Nothing is stored or can be deleted."))
    if links.is_loopback(link.url):
        notes.append(_("This link works only on this computer. To share, send the report."))
    st.caption(" ".join(notes))


def _deletion(visit: Visit, translator: Translator) -> None:
    _ = translator
    opened = visit.source.link
    if links.STORED in opened and links.DELETE_KEY in opened:
        receipt = Receipt(opened[links.STORED], opened[links.DELETE_KEY])
        _delete_button(receipt, "opened", visit, _)
    for made in visit.links:
        if made.link.receipt is not None:
            label = _("Stored link: {name}", name=made.name)
            with st.expander(label, type="compact", key=f"stored-{made.link.receipt.id}"):
                st.caption(_("To delete it another day, keep this private address:"))
                st.code(made.link.delete_url, language=None)
                _delete_button(made.link.receipt, "made", visit, _)


def _delete_button(receipt: Receipt, place: str, visit: Visit, translator: Translator) -> None:
    _ = translator

    def delete() -> None:
        try:
            hosting.link_store().delete(receipt)
        except InputError as error:
            st.toast(_.say(error.notice), duration="long")
        else:
            visit.forget_link(receipt)
            st.toast(_("The link and its table were deleted."), duration="long")

    st.button(
        _("Delete link"), icon=":material/delete:", key=f"{place}-{receipt.id}", on_click=delete
    )
