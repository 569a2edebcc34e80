import datetime
import io
import zlib
from urllib.parse import parse_qsl, urlsplit

import openpyxl
import pytest

from pca_core import InputError, ReadOptions, Settings, read_table
from pca_lens.choices import Choices, View
from pca_lens.sharing import payload
from pca_lens.sharing.links import create_link, is_community_cloud, is_loopback, open_link
from pca_lens.sharing.payload import Snapshot, pack, unpack
from pca_lens.sharing.sheet import without_other_sheets
from pca_lens.sharing.store import LinkStore
from tests.lens.tables import csv_of, labelled

PAGE = "https://example.org/pca/diagnostics"
CHOICES = Choices(ReadOptions(decimal="."), Settings(False, 0.8, log=True), View(colour="site"))


def snapshot(rows):
    return Snapshot("đất.csv", csv_of(labelled(rows)), CHOICES)


def query(link):
    return dict(parse_qsl(urlsplit(link.url).query))


@pytest.fixture
def store(tmp_path):
    return LinkStore(f"sqlite:///{tmp_path}/links.sqlite")


def test_a_small_table_travels_in_the_link_and_nothing_is_stored(store, tmp_path):
    link = create_link(snapshot(120), PAGE, store, "me")
    assert link.url.startswith(f"{PAGE}?table=")
    assert open_link(query(link), store) == snapshot(120)
    assert list(tmp_path.iterdir()) == []


def test_links_switch_to_the_store_before_7500_characters(store):
    links = {
        rows: create_link(snapshot(rows), PAGE, store, str(rows)) for rows in range(180, 320, 4)
    }
    assert 7300 < max(len(link.url) for link in links.values()) <= 7500
    assert any(link.receipt for link in links.values())
    assert all(open_link(query(link), store) == snapshot(rows) for rows, link in links.items())


def test_without_a_lasting_store_only_small_links_are_made():
    assert create_link(snapshot(20), PAGE, None, "me").receipt is None
    with pytest.raises(InputError, match=r"PCA_LENS_DATABASE_URL.*report"):
        create_link(snapshot(2000), PAGE, None, "me")


def test_a_link_cut_anywhere_is_refused(store):
    text = query(create_link(snapshot(10), PAGE, store, "me"))["table"]
    for length in range(len(text)):
        with pytest.raises(InputError, match="cut short"):
            open_link({"table": text[:length]}, store)


@pytest.mark.parametrize(
    "body", [b"not json\nx", b'{"name":1}\nx', b'{"name":"a","choices":{"view":{"x":"a"}}}\n']
)
def test_foreign_content_is_refused(body):
    with pytest.raises(InputError, match="damaged"):
        unpack(b"PL\x01" + zlib.compress(body))


def test_a_newer_format_is_told_apart_from_damage():
    with pytest.raises(InputError, match="newer version"):
        unpack(b"PL\x02" + pack(snapshot(5))[3:])


@pytest.mark.parametrize("size", [2**20 + 1, 40 * 2**20])
def test_a_payload_that_unpacks_past_the_limit_is_refused(monkeypatch, size):
    packed = pack(Snapshot("zeros", bytes(size), Choices()))
    monkeypatch.setattr(payload, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        unpack(packed)


def test_a_workbooks_other_sheets_and_author_stay_behind():
    workbook = openpyxl.Workbook()
    workbook.properties.creator = "CONFIDENTIAL"
    workbook.active.append(["CONFIDENTIAL", 1])
    sheet = workbook.create_sheet("soil")
    for row in (["Soil survey"], [], ["plot", "day", "wet", "pH", "N"]):
        sheet.append(row)
    for row in range(12):
        day = datetime.datetime(2024, 3, row + 1)
        sheet.append([f"p{row}", day, row % 2 == 0, 5 + row * row / 7, (row * 7) % 5 + 0.1])
    file = io.BytesIO()
    workbook.save(file)
    choices = Choices(ReadOptions(sheet="soil"))
    table = read_table(file.getvalue(), sheet="soil")

    packed = pack(without_other_sheets(Snapshot("a.xlsx", file.getvalue(), choices), table))
    opened = unpack(packed)
    assert b"CONFIDENTIAL" not in opened.data
    assert len(openpyxl.load_workbook(io.BytesIO(opened.data)).sheetnames) == 1
    assert read_table(opened.data, **vars(opened.choices.reading)).frame.equals(table.frame)
    assert len(packed) < 5000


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
