"""Making and opening links: the payload is kept in the store, or rides in the address."""

import base64
import ipaddress
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from pca_core.notices import N_, InputError, refusal
from pca_lens.paths import APP_ROOT
from pca_lens.sharing.payload import OpenedLink, Snapshot, damaged, pack, unpack
from pca_lens.sharing.store import LinkStore, Receipt

# Proxies commonly refuse a request line over 8 KB.
MAX_LINK_LENGTH = 7500
CARRIED, STORED, DELETE_KEY = "table", "link", "delete"


@dataclass(frozen=True)
class Link:
    url: str
    receipt: Receipt | None = None
    """Only a stored link has one."""

    @property
    def delete_url(self) -> str | None:
        return f"{self.url}&{DELETE_KEY}={self.receipt.delete_key}" if self.receipt else None


class OnlyInAddressError(InputError):
    """The store refused a table that is small enough to be carried, if its owner agrees."""


def create_link(
    snapshot: Snapshot, page_url: str, store: LinkStore | None, visitor: str, carry: bool = False
) -> Link:
    """Make a link: a stored one, which can be withdrawn, unless it is to `carry` the table.

    A small table is also carried if `store` is None, as a person must have been told beforehand.
    """
    payload = pack(snapshot)
    carried = _carried(payload, page_url)
    if carried and (carry or store is None):
        return carried
    if store is None:
        raise refusal(
            "no_lasting_store",
            N_(
                "This table is too large to travel in an address, and this host does not keep "
                "files, so the link would stop working. The app's owner can set {setting} in its "
                "secrets. Until then, send the report instead."
            ),
            setting="PCA_LENS_DATABASE_URL",
        )
    if carry:
        text = N_("This table is too large to travel in an address. Let the server store it.")
        raise refusal("too_large_to_carry", text)
    try:
        receipt = store.put(payload, visitor)
    except InputError as error:
        if carried is None:
            raise
        raise OnlyInAddressError(error.notice) from None
    return Link(f"{page_url}?{STORED}={receipt.id}", receipt)


def _carried(payload: bytes, page_url: str) -> Link | None:
    if len(payload) >= MAX_LINK_LENGTH:
        return None
    url = f"{page_url}?{CARRIED}={base64.urlsafe_b64encode(payload).decode().rstrip('=')}"
    return Link(url) if len(url) <= MAX_LINK_LENGTH else None


def open_link(parameters: Mapping[str, str], store: LinkStore) -> OpenedLink:
    if STORED in parameters:
        return unpack(store.get(parameters[STORED]))
    # No longer one was ever made, and a short one cannot unpack to much.
    if len(parameters[CARRIED]) > MAX_LINK_LENGTH:
        raise damaged()
    try:
        payload = base64.urlsafe_b64decode(parameters[CARRIED] + "==")
    except ValueError:
        raise damaged() from None
    return unpack(payload)


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def is_community_cloud(url: str = "") -> bool:
    """Return whether Community Cloud is the host, by its folder for apps or by its domain."""
    host = urlsplit(url).hostname or ""
    return host.endswith(".streamlit.app") or APP_ROOT.is_relative_to("/mount/src")
