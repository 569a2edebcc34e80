"""Visits are held for a while after their tab has gone, then let go, even if all is idle."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from pca_core.notices import InputError
from pca_lens.server import hosting, internals, memory
from pca_lens.server.caches import VisitResults
from pca_lens.server.internals import Session
from pca_lens.server.visit import Visit
from pca_lens.server.warm_up import warm_up
from pca_lens.sharing.store import LinkStore

DEFAULT_KEEP_MINUTES = 30.0
RESULTS_SECONDS = 60.0
"""Results can be made again."""
LINKS_SECONDS = 24 * 3600.0
"""For what is left without the files: the choices and the means to delete stored links."""
MAX_HELD = 10_000
FORGET_VISITORS_SECONDS = 60 * 60
SWEEP_SECONDS = 3.0


@dataclass(eq=False)
class _Entry:
    visit: Visit
    session: Session
    seen_at: float
    has_results: bool = True

    def drop_results(self) -> None:
        self.visit.results, self.has_results = VisitResults(), False
        self.session.end()


class VisitRegistry:
    """Visits by their tokens."""

    def __init__(self) -> None:
        self.keep_minutes = DEFAULT_KEEP_MINUTES
        self._held: dict[str, _Entry] = {}
        self._lock = threading.Lock()

    def hold(self, visit: Visit, session: Session) -> None:
        with self._lock:
            self._held[visit.token] = _Entry(visit, session, time.monotonic())

    def claim(self, token: str, session: Session) -> Visit | None:
        """Return the token's visit or, while another tab is still showing it, a copy."""
        with self._lock:
            if (held := self._held.get(token)) is None:
                return None
            visit = held.visit.copy() if held.session.is_connected else held.visit
            held.session.end()
            self._held[visit.token] = _Entry(visit, session, time.monotonic())
            return visit

    def sweep(self, now: float) -> bool:
        """Let go of what has had its time. Return whether a person's table was among it."""
        keep, has_freed = 60 * self.keep_minutes, False
        with self._lock:
            for held in self._absent(now):
                visit, away = held.visit, now - held.seen_at
                if held.has_results and away >= min(RESULTS_SECONDS, keep):
                    held.drop_results()
                    has_freed |= bool(visit.files)
                if away >= keep and visit.files:
                    visit.drop_files()
                    has_freed = True
                is_over = away >= max(LINKS_SECONDS, keep) or len(self._held) > MAX_HELD
                if not held.has_results and (
                    is_over or not (visit.files or visit.lost_files or visit.links)
                ):
                    del self._held[visit.token]
        return has_freed

    def make_room(self, needs: int) -> bool:
        """Free `needs` bytes, from those who have been away longest. Return whether that worked.

        All their results go before any of their files.
        """
        if memory.BUDGET.has_room(needs):
            return True
        with self._lock:
            for held in self._absent(time.monotonic()):
                if held.has_results:
                    held.drop_results()
        _release_memory()
        with self._lock:
            visits = [held.visit for held in self._absent(time.monotonic()) if not held.has_results]
            sizes = {visit: sum(len(file.data) for file in visit.files) for visit in visits}
            # Nobody loses a table for an upload that would be refused all the same.
            if (short := memory.BUDGET.shortfall(needs)) > sum(sizes.values()):
                return False
            for visit, size in sizes.items():
                if short > 0 and size:
                    visit.drop_files()
                    short -= size
        return True

    def _absent(self, now: float) -> list[_Entry]:
        absent = []
        for held in self._held.values():
            if held.session.is_connected:
                held.seen_at = now
            else:
                absent.append(held)
        return sorted(absent, key=lambda held: held.seen_at)


VISITS = VisitRegistry()


def _release_memory() -> None:
    # Sessions are closed on the server's own thread.
    time.sleep(0.1)
    memory.release_unused()


@cache
def start() -> None:
    VISITS.keep_minutes = float(
        hosting.host_option("PCA_LENS_KEEP_MINUTES") or DEFAULT_KEEP_MINUTES
    )
    if megabytes := hosting.host_option("PCA_LENS_MEMORY_MB"):
        memory.BUDGET.limit = int(float(megabytes) * memory.MEGABYTE)
    if internals.is_served():
        memory.skip_in_collections()
        memory.use_system_allocator()
        threading.Thread(target=warm_up, name="pca-lens-warm-up", daemon=True).start()
        threading.Thread(target=_sweep_forever, name="pca-lens-housekeeping", daemon=True).start()
        threading.Thread(
            target=_forget_visitors_forever, args=[hosting.link_store()], daemon=True
        ).start()


def _forget_visitors_forever(store: LinkStore) -> None:
    while True:
        with suppress(InputError):  # The store has logged why it is down.
            store.forget_visitors()
        time.sleep(FORGET_VISITORS_SECONDS)


def _sweep_forever() -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        try:
            if VISITS.sweep(time.monotonic()):
                _release_memory()
        except Exception:
            logging.getLogger(__name__).exception("A sweep of the visits failed.")
