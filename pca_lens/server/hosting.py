"""What the host has set up: the store of links, who may come and by which address, the cores."""

import os
from functools import cache
from urllib.parse import urlsplit

import streamlit as st
from threadpoolctl import threadpool_limits

from pca_core.notices import N_, Phrase
from pca_lens.sharing import visitors
from pca_lens.sharing.links import is_community_cloud
from pca_lens.sharing.store import DEFAULT_CAPACITY_MB, DEFAULT_LINKS_A_DAY, LinkStore


def host_option(name: str) -> str | None:
    if name in os.environ:
        return os.environ[name]
    return (
        str(st.secrets[name]) if st.secrets.load_if_toml_exists() and name in st.secrets else None
    )


@st.cache_resource(show_spinner=False, max_entries=1)
def _store(url: str | None, capacity_mb: float, links_a_day: int) -> LinkStore:
    return LinkStore(url, int(capacity_mb * 2**20), links_a_day)


def link_store() -> LinkStore:
    return _store(
        host_option("PCA_LENS_DATABASE_URL"),
        float(host_option("PCA_LENS_STORE_MB") or DEFAULT_CAPACITY_MB),
        int(host_option("PCA_LENS_LINKS_A_DAY") or DEFAULT_LINKS_A_DAY),
    )


def lasting_store() -> LinkStore | None:
    """Return the link store; None if the host wants none, or its disk does not last."""
    if float(host_option("PCA_LENS_STORE_MB") or DEFAULT_CAPACITY_MB) == 0:
        return None
    is_file = (host_option("PCA_LENS_DATABASE_URL") or "sqlite").startswith("sqlite")
    return None if is_file and is_community_cloud(page_url()) else link_store()


def visitor_refusal() -> Phrase | None:
    """Return why this visitor may not use the app, if they may not.

    Streamlit listens on every network unless told otherwise. Saying nothing invites nobody.
    """
    address = st.get_option("server.address")
    if is_community_cloud() or (address and not _is_loopback(address)):
        return None
    if not address and not visitors.is_this_computer(_peer()):
        text = N_(
            "This PCA Lens serves only the computer it runs on; its owner can open it to others by "
            "starting it with {option}."
        )
        return Phrase(text, {"option": "`--server.address 0.0.0.0`"})
    # Any web site can point its own name at this computer. Streamlit checks a list if it has one.
    headers = st.context.headers
    if (
        st.get_option("server.allowedHosts")
        or visitors.came_through_proxy(headers)
        or visitors.is_own_name(headers.get("Host", "localhost"))
    ):
        return None
    text = N_("This PCA Lens does not answer to that name. Its owner can add it with {option}.")
    return Phrase(text, {"option": "`--server.allowedHosts`"})


def _is_loopback(address: str) -> bool:
    return address in ("localhost", "::1") or address.startswith("127.")


def visitor_address() -> str | None:
    forwarded_for = ",".join(st.context.headers.get_all("X-Forwarded-For"))
    return visitors.visitor_address(_peer(), forwarded_for)


def _peer() -> str | None:
    """Return the peer's address; None on loopback, and under `AppTest`."""
    address = st.context.ip_address
    return address if isinstance(address, str) else None


def page_url() -> str:
    # Community Cloud serves the app in a frame under /~/+; a link should open the whole page.
    url = urlsplit((st.context.url or "").replace("/~/+", ""))
    return url._replace(path=url.path or "/").geturl()


@cache
def limit_blas_threads() -> None:
    """Limit BLAS to one thread.

    Each visitor is a thread already. BLAS's own threads spin while they wait for a busy core.
    """
    import scipy.linalg  # noqa: F401 - loads SciPy's BLAS, so that the limit reaches it too

    threadpool_limits(1, "blas")
