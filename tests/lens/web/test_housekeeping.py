"""How long visits and work last, and what happens when memory runs out."""

import gc
import threading
import time
import weakref
from concurrent.futures import CancelledError
from dataclasses import dataclass

import pytest

from pca_lens.server import housekeeping, internals, jobs, memory
from pca_lens.server.caches import Memo, VisitResults
from pca_lens.server.housekeeping import VisitRegistry
from pca_lens.server.jobs import Job
from pca_lens.server.source import Source
from pca_lens.server.visit import MadeLink, Visit
from pca_lens.sharing.links import Link
from pca_lens.sharing.store import Receipt
from tests.lens.explorer import headline
from tests.lens.tables import answer, csv_of, labelled
from tests.lens.web.test_app import app_with

MINUTE, PATIENCE = 60, 30


@dataclass
class Session:
    is_connected: bool = False
    has_ended: bool = False

    def end(self):
        self.has_ended = not self.is_connected


def held(registry, size=100, is_connected=False):
    visit, session = Visit(), Session(is_connected)
    visit.open(Source("mine.csv", b"x" * size))
    registry.hold(visit, session)
    return visit, session


@pytest.fixture
def room(monkeypatch):
    """Sets how many bytes of the budget are free."""
    monkeypatch.setattr(memory, "resident", lambda: 0)
    monkeypatch.setattr(housekeeping, "_release_memory", lambda: None)
    return lambda free: monkeypatch.setattr(memory.BUDGET, "limit", free)


def test_results_go_first_then_files_and_last_the_stored_links():
    registry, now = VisitRegistry(), time.monotonic()
    visit, session = held(registry)
    visit.uploads["new_rows"] = Source("new.csv", b"a")
    visit.attach_sheet(Source("sheet.csv", b"b"))
    stored = MadeLink(Link("?link=1", Receipt("1", "key")), "mine.csv", ())
    visit.links = [stored, MadeLink(Link("?table=rows"), "mine.csv", ())]
    files, results = [weakref.ref(it) for it in visit.files], visit.results

    assert not registry.sweep(now + 30)
    assert registry.sweep(now + 29 * MINUTE)
    assert (session.has_ended, visit.results is results, len(visit.files)) == (True, False, 3)
    assert registry.sweep(now + 31 * MINUTE)
    gc.collect()
    assert [file() for file in files] == [None] * 3
    assert registry.claim(visit.token, Session()).links == [stored]
    registry.sweep(now + 25 * 60 * MINUTE)
    assert registry.claim(visit.token, Session()) is None


def test_an_open_tab_keeps_its_table_and_its_duplicate_goes_its_own_way():
    registry = VisitRegistry()
    visit, session = held(registry, is_connected=True)
    registry.sweep(time.monotonic() + 10**6)
    duplicate = registry.claim(visit.token, Session(True))
    assert duplicate.source is visit.source is visit.own
    duplicate.close_own()
    assert visit.own is not None
    assert duplicate.token != visit.token
    assert not session.has_ended
    assert registry.claim("another token", Session(True)) is None


def test_room_is_made_from_the_longest_absent_and_only_if_that_helps(room):
    registry = VisitRegistry()
    visits = [held(registry, is_connected=is_connected)[0] for is_connected in (True, False, False)]
    room(50)
    assert not registry.make_room(300)
    assert all(visit.own for visit in visits)
    assert registry.make_room(120)
    assert [bool(visit.own) for visit in visits] == [True, False, True]


def test_a_table_is_refused_while_memory_is_spent_and_read_once_it_is_not(room):
    room(-1)
    assert "98.0%" in headline(app_with())
    app = app_with(csv_of(labelled()))
    assert "enough free memory" in app.error[0].value
    room(10**9)
    assert headline(app.run()) == answer(labelled())


def test_a_refused_upload_leaves_the_table_that_was_there(room):
    app = app_with(csv_of(labelled()))
    room(-1)
    app.file_uploader[0].set_value(("big.csv", csv_of(labelled(seed=1)), "text/csv")).run()
    assert "was not opened" in app.warning[0].value
    assert headline(app) == answer(labelled())


def endless(began):
    def compute(progress):
        began.set()
        for _ in range(100 * PATIENCE):
            progress(0.5)
            time.sleep(0.01)

    return compute


def running(start):
    began = threading.Event()
    job = start(endless(began))
    assert began.wait(PATIENCE)
    return job


def assert_stops(job):
    with pytest.raises(CancelledError):
        job.outcome.result(PATIENCE)
    assert job.ready() is None


def test_work_stops_once_its_last_tab_has_closed(monkeypatch):
    connected = {"first", "second"}
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0)
    monkeypatch.setattr(internals, "is_connected", connected.__contains__)
    monkeypatch.setattr(internals, "session_id", lambda: "first")
    job = running(Job)
    monkeypatch.setattr(internals, "session_id", lambda: "second")
    job.want()
    connected.remove("first")
    with pytest.raises(TimeoutError):
        job.outcome.result(0.2)
    connected.clear()
    assert_stops(job)


def test_work_stops_when_its_inputs_its_fit_or_its_table_are_replaced():
    memo, results = Memo(), VisitResults()
    old = running(lambda compute: memo.start("zip", compute, version=1))
    assert memo.start("zip", lambda _: "new", version=2).outcome.result(PATIENCE) == "new"
    assert_stops(old)
    for replace in (results.fit, results.replace):
        job = running(lambda compute: results.fit("first").start("noise", compute))
        replace("second")
        assert_stops(job)


def test_big_work_holds_its_room_and_ends_if_it_overdraws_the_budget(room, monkeypatch):
    room(3 * 2**20)
    first = running(lambda compute: Job(compute, needs=2**21))
    assert Job(lambda _: 1, needs=2**21).outcome.result(PATIENCE) is memory.OUT_OF_MEMORY
    monkeypatch.setattr(memory, "resident", lambda: 2**30)
    assert first.outcome.result(PATIENCE) is memory.OUT_OF_MEMORY
