"""One suite for both databases."""

import secrets
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sql

from pca_core import InputError
from pca_lens.sharing.store import DAY, LinkStore, Receipt
from scripts.browser import free_port

FIXTURES = Path(__file__).parents[2] / "fixtures"


def execute(url, statement):
    address = url.replace("postgresql:", "postgresql+psycopg:")
    engine = sql.create_engine(address, isolation_level="AUTOCOMMIT", poolclass=sql.NullPool)
    with engine.connect() as connection:
        result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/links.sqlite"
        return
    server, name = request.getfixturevalue("postgres_server"), f"t{secrets.token_hex(6)}"
    execute(server, f"CREATE DATABASE {name}")
    yield f"{server.rpartition('/')[0]}/{name}"
    execute(server, f"DROP DATABASE {name}")


def test_another_replica_reads_what_one_stored(url):
    payload = bytes(range(256)) * 1000
    receipt = LinkStore(url).put(payload, "a")
    assert len(bytes.fromhex(receipt.id)) * 8 >= 128
    assert LinkStore(url).get(receipt.id) == payload


def test_only_the_maker_can_delete(url):
    store = LinkStore(url)
    mine, theirs = store.put(b"mine", "a"), store.put(b"theirs", "b")
    with pytest.raises(InputError, match="Nothing was deleted"):
        store.delete(Receipt(mine.id, theirs.delete_key))
    store.delete(mine)
    with pytest.raises(InputError, match="deleted"):
        store.get(mine.id)
    assert store.get(theirs.id) == b"theirs"


@pytest.mark.parametrize("link_id", ["", "abc", "a\0b", "' OR 1=1 --"])
def test_an_unknown_id_gets_a_sentence(url, link_id):
    LinkStore(url).put(b"x", "a")
    with pytest.raises(InputError, match="not known"):
        LinkStore(url).get(link_id)


def test_a_full_store_refuses_and_never_evicts(url):
    store = LinkStore(url, capacity_bytes=100)
    first = store.put(b"x" * 60, "a")
    with pytest.raises(InputError, match="no room"):
        store.put(b"y" * 41, "b")
    store.put(b"z" * 40, "b")
    assert store.get(first.id) == b"x" * 60
    store.delete(first)
    assert store.get(store.put(b"y" * 60, "b").id) == b"y" * 60


def test_one_visitors_limit_spares_others_and_ends_with_the_day(url, monkeypatch):
    store = LinkStore(url, links_a_day=2)
    store.put(b"1", "a"), store.put(b"2", "a")
    with pytest.raises(InputError, match="2 links a day"):
        store.put(b"3", "a")
    store.put(b"4", "b")
    tomorrow = time.time() + DAY + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    store.put(b"5", "a")
    assert execute(url, "SELECT used_bytes FROM pca_lens_store") == [(4,)]


def test_replicas_that_start_together_share_one_capacity(url):
    def put(visitor):
        try:
            return LinkStore(url, capacity_bytes=50).put(b"x" * 10, str(visitor)) and "stored"
        except InputError as error:
            return error.notice.code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(put, range(8))) == ["store_full"] * 3 + ["stored"] * 5


def test_a_visitors_hash_goes_once_the_day_is_over_and_the_link_stays(url, monkeypatch):
    store, start = LinkStore(url, links_a_day=1), time.time()
    old = store.put(b"old", "192.0.2.7")
    ((spent,),) = execute(url, "SELECT visitor_hash FROM pca_lens_links")
    monkeypatch.setattr(time, "time", lambda: start + DAY + 2)
    store.put(b"new", "192.0.2.8")
    store.forget_visitors()
    assert spent not in str(execute(url, "SELECT * FROM pca_lens_links"))
    if url.startswith("sqlite"):
        assert spent.encode() not in Path(sql.make_url(url).database).read_bytes()
    assert store.get(old.id) == b"old"
    with pytest.raises(InputError, match="links a day"):
        store.put(b"newer", "192.0.2.8")


@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_an_old_store_loses_its_hashes_and_nothing_else(release, tmp_path, monkeypatch):
    url = f"sqlite:///{shutil.copy(FIXTURES / release / 'links.sqlite', tmp_path)}"
    rest = "SELECT id, delete_key_hash, created, size, payload FROM pca_lens_links"
    before = execute(url, rest)
    monkeypatch.setattr(time, "time", lambda: max(link.created for link in before) + DAY)
    LinkStore(url).forget_visitors()
    assert execute(url, "SELECT DISTINCT visitor_hash FROM pca_lens_links") == [("",)]
    assert execute(url, rest) == before


def test_forgetting_makes_no_store(tmp_path):
    LinkStore(f"sqlite:///{tmp_path}/links.sqlite").forget_visitors()
    assert list(tmp_path.iterdir()) == []


def test_neither_the_visitor_nor_the_key_is_kept(url):
    receipt = LinkStore(url).put(b"x", "192.0.2.7")
    kept = str(execute(url, "SELECT * FROM pca_lens_links"))
    assert receipt.id in kept
    assert "192.0.2.7" not in kept
    assert receipt.delete_key not in kept


def test_a_newer_store_is_left_alone(url):
    LinkStore(url).put(b"x", "a")
    execute(url, "UPDATE pca_lens_store SET format = 2")
    with pytest.raises(InputError, match="newer version"):
        LinkStore(url).put(b"y", "a")


@pytest.mark.parametrize(
    "address",
    ["postgres://me:hunter2@127.0.0.1:{port}/db", "sqlite:///{folder}/no/a.db", "hunter2"],
)
def test_an_unreachable_store_gives_a_sentence_and_no_password(address, tmp_path, caplog):
    with pytest.raises(InputError, match="cannot be reached"):
        LinkStore(address.format(port=free_port(), folder=tmp_path)).put(b"x", "a")
    assert "hunter2" not in caplog.text


def test_a_deleted_table_leaves_no_trace_in_the_file(tmp_path):
    store = LinkStore(f"sqlite:///{tmp_path}/links.sqlite")
    store.delete(store.put(b"patient" * 5000, "a"))
    assert b"patient" not in (tmp_path / "links.sqlite").read_bytes()


def test_by_default_links_live_in_the_users_own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    LinkStore().put(b"x", "a")
    (file,) = tmp_path.rglob("pca-lens/links.sqlite")
    assert file.parent.stat().st_mode & 0o077 == 0


def test_it_tells_which_links_are_left(url):
    store = LinkStore(url)
    kept, gone = store.put(b"1", "a"), store.put(b"2", "a")
    store.delete(gone)
    assert store.still_holds([kept.id, gone.id]) == {kept.id}


def test_no_statement_needs_more_than_sqlite_3_34(tmp_path):
    statements = []

    def note(_connection, _cursor, statement, *_rest):
        statements.append(statement)

    sql.event.listen(sql.Engine, "before_cursor_execute", note)
    try:
        store = LinkStore(f"sqlite:///{tmp_path}/links.sqlite")
        store.delete(store.put(b"x", "a"))
    finally:
        sql.event.remove(sql.Engine, "before_cursor_execute", note)
    assert any(statement.startswith("DELETE") for statement in statements)
    assert not any("RETURNING" in statement for statement in statements)


def test_an_address_with_a_bad_port_gives_a_message_and_logs_none_of_it(caplog):
    store = LinkStore("postgresql://user:secret/links")
    for action in (store.forget_visitors, lambda: store.put(b"table", "a")):
        with pytest.raises(InputError, match="cannot be reached"):
            action()
    assert ("port" in caplog.text, "secret" in caplog.text) == (True, False)
