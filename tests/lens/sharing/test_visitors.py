"""Addresses here are only text: nothing connects to them."""

from types import SimpleNamespace

import psutil
import pytest
import streamlit as st

from pca_lens.sharing import links
from pca_lens.sharing.visitors import is_this_computer, visitor_address
from tests.lens.explorer import headline
from tests.lens.web.test_app import app_with, words


@pytest.mark.parametrize(
    ("peer", "is_own"),
    [
        (None, True),
        ("::ffff:127.0.0.1", True),
        ("::ffff:192.0.2.5", True),
        ("192.0.2.6", False),
        ("::ffff:192.0.2.6", False),
        ("unknown", False),
    ],
)
def test_this_computer_is_known_by_any_of_its_addresses(monkeypatch, peer, is_own):
    card = [SimpleNamespace(address=it) for it in ("192.0.2.5", "00:00:5e:00:53:01")]
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"eth0": card})
    assert is_this_computer(peer) is is_own


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "visitor"),
    [
        ("203.0.113.1", "", "203.0.113.1"),
        ("203.0.113.1", "198.51.100.9", "203.0.113.1"),
        ("172.17.0.1", "203.0.113.1", "203.0.113.1"),
        ("::ffff:10.0.0.2", "198.51.100.9, 203.0.113.1, 10.0.0.7", "203.0.113.1"),
        ("172.17.0.1", "192.168.1.20", "192.168.1.20"),
        ("172.17.0.1", "", None),
        (None, "", None),
    ],
)
def test_a_proxy_is_never_taken_for_the_visitor(peer, forwarded_for, visitor):
    assert visitor_address(peer, forwarded_for) == visitor


@pytest.fixture
def _from_afar(monkeypatch):
    monkeypatch.setattr(type(st.context), "ip_address", "203.0.113.1")


@pytest.mark.usefixtures("_from_afar")
def test_another_computer_gets_one_sentence_and_nothing_else():
    app = app_with(sample="wine")
    assert "--server.address" in words(app)
    assert (len(app.main.children), len(app.sidebar.children)) == (1, 0)
    assert "visit" not in app.session_state


@pytest.mark.usefixtures("_from_afar")
def test_naming_an_address_or_community_cloud_lets_it_in(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(st, "get_option", {"server.address": "127.0.0.1"}.get)
        assert "98.0%" in headline(app_with())
    monkeypatch.setattr(links, "APP_ROOT", links.APP_ROOT / "/mount/src/pca-lens")
    assert "98.0%" in headline(app_with())
