import json
import zlib
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest

from pca_core import InputError, Settings, Table, read_table
from pca_lens.choices import Choices, View
from pca_lens.sharing import payload
from pca_lens.sharing.links import (
    OnlyInAddressError,
    create_link,
    is_community_cloud,
    is_loopback,
    open_link,
)
from pca_lens.sharing.payload import Snapshot, pack, unpack
from pca_lens.sharing.store import LinkStore
from tests.lens.tables import csv_of, labelled

PAGE = "https://example.org/pca/diagnostics"
CHOICES = Choices(settings=Settings(False, 0.8, log=True), view=View(colour="site"))


def snapshot(rows):
    table = read_table(csv_of(labelled(rows)))
    return Snapshot("đất.csv", table.frame, table.schema, CHOICES)


def query(link):
    return dict(parse_qsl(urlsplit(link.url).query))


def opens_whole(link, store, sent):
    opened = open_link(query(link), store)
    return opened.table.frame.equals(sent.frame) and (
        (opened.name, opened.table.schema, opened.choices) == (sent.name, sent.schema, sent.choices)
    )


@pytest.fixture
def store(tmp_path):
    return LinkStore(f"sqlite:///{tmp_path}/links.sqlite")


def test_even_a_small_link_can_be_withdrawn(store):
    link = create_link(snapshot(10), PAGE, store, "me")
    assert opens_whole(link, store, snapshot(10))
    store.delete(link.receipt)
    with pytest.raises(InputError, match="deleted"):
        open_link(query(link), store)


def test_a_table_can_travel_in_the_link_and_then_nothing_is_stored(store, tmp_path):
    link = create_link(snapshot(200), PAGE, store, "me", carry=True)
    assert link.url.startswith(f"{PAGE}?table=")
    assert len(link.url) <= 7500
    assert opens_whole(link, store, snapshot(200))
    with pytest.raises(InputError, match="too large to travel"):
        create_link(snapshot(400), PAGE, store, "me", carry=True)
    assert list(tmp_path.iterdir()) == []


def test_without_a_lasting_store_only_small_links_are_made():
    assert create_link(snapshot(20), PAGE, None, "me").receipt is None
    with pytest.raises(InputError, match=r"PCA_LENS_DATABASE_URL.*report"):
        create_link(snapshot(2000), PAGE, None, "me")


def test_a_store_that_refuses_never_puts_the_table_in_the_address_unasked(tmp_path):
    full = LinkStore(f"sqlite:///{tmp_path}/links.sqlite", capacity_bytes=10)
    with pytest.raises(OnlyInAddressError, match="no room"):
        create_link(snapshot(20), PAGE, full, "me")
    with pytest.raises(InputError, match="no room") as refused:
        create_link(snapshot(2000), PAGE, full, "me")
    assert refused.type is InputError


def test_every_number_and_text_comes_back_exactly():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"d{it}": rng.normal(0, 1e3, 300).round(it) for it in range(16)})
    frame["any"] = rng.normal(size=300) * 10.0 ** rng.integers(-300, 300, 300)
    frame.loc[250, "d1"], frame.loc[::7, "d2"], frame["empty"] = np.pi, np.nan, np.nan
    frame["text"] = pd.array(["007", None, "", 'a\n"ế"', "NA", "1.50"] * 50, dtype="str")
    table = Table.of(frame, dict.fromkeys(frame, "measurement") | {"text": "label"})
    assert unpack(pack(Snapshot("a", frame, table.schema, CHOICES))).table.frame.equals(frame)


def test_a_link_cut_anywhere_is_refused(store):
    text = query(create_link(snapshot(10), PAGE, None, "me"))["table"]
    for length in range(len(text)):
        with pytest.raises(InputError, match="cut short"):
            open_link({"table": text[:length]}, store)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "body", [b"not json\nx", b'{"name":1}\nx', b'{"name":"a","choices":{"view":{"x":"a"}}}\n']
)
def test_foreign_content_is_refused(version, body):
    with pytest.raises(InputError, match="damaged"):
        unpack(b"PL" + bytes([version]) + zlib.compress(body))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"rows": 10**9}, "million cells"),
        ({"text_bytes": 10**10}, "past the limit"),
        ({"rows": 9}, "damaged"),
        ({"rows": 11}, "damaged"),
        ({"decimals": [0]}, "damaged"),
    ],
)
def test_a_header_that_misstates_its_table_is_refused(changes, reason):
    line, _, rest = zlib.decompress(pack(snapshot(10))[3:]).partition(b"\n")
    header = json.dumps(json.loads(line) | changes).encode()
    with pytest.raises(InputError, match=reason):
        unpack(b"PL\x02" + zlib.compress(header + b"\n" + rest))


def test_a_newer_format_is_told_apart_from_damage():
    with pytest.raises(InputError, match="newer version"):
        unpack(b"PL\x04" + pack(snapshot(5))[3:])


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(payload, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        unpack(b"PL\x01" + zlib.compress(b'{"name":"a","choices":{}}\n' + bytes(2**20 + 1)))


@pytest.mark.parametrize(
    ("url", "loopback", "cloud"),
    [
        ("http://localhost:8501", True, False),
        ("http://127.0.0.1/data", True, False),
        ("http://[::1]:8501", True, False),
        ("https://lens.streamlit.app/data", False, True),
        ("https://localhost.example.org", False, False),
    ],
)
def test_the_kind_of_host(url, loopback, cloud):
    assert (is_loopback(url), is_community_cloud(url)) == (loopback, cloud)
