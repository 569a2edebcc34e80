"""Who is asking, as far as network addresses tell."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

import psutil

_LOCAL_NETWORKS = tuple(
    ip_network(network)
    for network in (
        *("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"),
        *("169.254.0.0/16", "::1/128", "fc00::/7", "fe80::/10"),
    )
)
"""Where a host's own proxies stand."""
_PROXY_HEADERS = ("x-forwarded-", "forwarded", "x-real-ip", "via")


def is_this_computer(peer: str | None) -> bool:
    """Return whether a peer is the computer that the app runs on.

    Streamlit gives None for loopback. The owner may also come by the computer's own address.
    """
    if peer is None:
        return True
    if (address := _parsed(peer)) is None:
        return False
    own = (
        _parsed(interface.address) for card in psutil.net_if_addrs().values() for interface in card
    )
    return address.is_loopback or address in own


def is_own_name(host: str) -> bool:
    """Return whether a Host header calls this computer by a number or a name of its own."""
    name, own = (urlsplit(f"//{host}").hostname or "").rstrip("."), socket.gethostname().lower()
    is_number = _parsed(name) is not None
    return is_number or name in ("localhost", own, f"{own}.local") or name.endswith(".localhost")


def came_through_proxy(header_names: Iterable[str]) -> bool:
    """Return whether a WebSocket has a proxy's header. No web page can add one."""
    return any(name.lower().startswith(_PROXY_HEADERS) for name in header_names)


def visitor_address(peer: str | None, forwarded_for: str) -> str | None:
    """Return the visitor's address; None if it may be a proxy's, which all visitors share.

    Each proxy appends whom it heard from to X-Forwarded-For. What stands before the last outside
    address is the visitor's own claim, and is not believed.
    """
    forwarded = [address for hop in forwarded_for.split(",") if (address := _parsed(hop))]
    for address in filter(None, (_parsed(peer or ""), *reversed(forwarded))):
        if not any(address in network for network in _LOCAL_NETWORKS):
            return str(address)
    return str(forwarded[0]) if len(forwarded) == 1 else None


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        address = ip_address(text.strip().partition("%")[0])
        return getattr(address, "ipv4_mapped", None) or address
    return None
