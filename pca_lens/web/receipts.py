"""The list of a person's stored links, kept in their browser so that it outlives the server."""

from contextlib import suppress
from typing import Annotated

import msgspec
import streamlit as st

from pca_core.notices import Phrase
from pca_lens.multilingual import MultilingualText
from pca_lens.present.outgoing import in_every_language
from pca_lens.present.translator import Translator
from pca_lens.server.visit import MadeLink, Visit
from pca_lens.sharing.links import Link
from pca_lens.sharing.store import Receipt
from pca_lens.web.components import mount
from pca_lens.web.tab import current_tab

MAX_RESTORED = 500
_Secret = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{32}$")]


class _Record(msgspec.Struct):
    """A stored link as the browser keeps it. Sentences are finished, by language."""

    url: str
    id: _Secret
    delete_key: _Secret
    name: str
    number: int
    identity: dict[str, str]
    contents: list[dict[str, str]]


def restore(visit: Visit) -> None:
    """Add to the visit's list the links that only the browser knows."""
    known = _forgotten().union(made.link.receipt.id for made in visit.links if made.link.receipt)
    found: dict[str, MadeLink] = {}
    for text in _from_browser()[:MAX_RESTORED]:
        with suppress(msgspec.MsgspecError, TypeError):
            record = msgspec.json.decode(text, type=_Record)
            if record.id not in known:
                found[record.id] = _made_link(record)
    if found:
        visit.links = sorted([*found.values(), *visit.links], key=lambda made: made.number)


def forget(visit: Visit, receipt: Receipt) -> None:
    visit.forget_link(receipt)
    _forgotten().add(receipt.id)


def keep(visit: Visit, translator: Translator) -> None:
    """Hand the browser the visit's stored links, and ask once for those that it has besides."""
    records = {
        receipt.id: msgspec.json.encode(_record(made, receipt, translator)).decode()
        for made in visit.links
        if (receipt := made.link.receipt)
    }
    data = {
        # Apps under other paths of one host have other stores.
        "prefix": f"pca-lens-link:{st.get_option('server.baseUrlPath')}:",
        "keep": records,
        "forget": sorted(_forgotten()),
        "answered": bool(_from_browser()),
    }
    mount("receipts", key=current_tab().key("receipts"), data=data, on_kept_change=lambda: None)


def _from_browser() -> list[str]:
    kept = st.session_state.get(current_tab().key("receipts"), {}).get("kept")
    return kept if isinstance(kept, list) else []


def _forgotten() -> set[str]:
    forgotten: set[str] = st.session_state.setdefault("links_forgotten", set())
    return forgotten


def _record(made: MadeLink, receipt: Receipt, translator: Translator) -> _Record:
    identity, *contents = (
        in_every_language(said, translator)
        for said in (made.identity or Phrase("–"), *made.contents)
    )
    return _Record(
        made.link.url, receipt.id, receipt.delete_key, made.name, made.number, identity, contents
    )


def _made_link(record: _Record) -> MadeLink:
    identity, *contents = (
        Phrase("{text}", {"text": MultilingualText.of(said)})
        for said in (record.identity, *record.contents)
    )
    link = Link(record.url, Receipt(record.id, record.delete_key))
    return MadeLink(link, record.name, (), identity, tuple(contents), record.number)
