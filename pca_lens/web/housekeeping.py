"""Visits are held for a while after their tab has gone, then let go, even if all is idle."""

import gc
import logging
import threading
import time
from dataclasses import dataclass
from functools import cache

from pca_lens.web import hosting, internals, memory
from pca_lens.web.caches import Results
from pca_lens.web.state import Visit

DEFAULT_KEEP_MINUTES = 30.0
RESULTS_SECONDS = 60.0
"""Results can be made again. Streamlit cannot be told to close a session after its 120 s."""
LINKS_SECONDS = 24 * 3600.0
"""For what is left without the files: the choices and the means to delete stored links."""
MOST_HELD = 10_000
SWEEP_SECONDS = 2.0


@dataclass(eq=False)
class _Held:
    visit: Visit
    session: str
    seen_at: float
    has_results: bool = True


class Lobby:
    """Visits by their tokens."""

    def __init__(self) -> None:
        self.keep_minutes = DEFAULT_KEEP_MINUTES
        self._held: dict[str, _Held] = {}
        self._ended: list[str] = []
        self._lock = threading.RLock()

    def hold(self, visit: Visit, session: str) -> None:
        with self._lock:
            self._held[visit.token] = _Held(visit, session, time.monotonic())

    def claim(self, token: str, session: str) -> Visit | None:
        """The visit itself or, while another tab is still showing it, a copy."""
        with self._lock:
            if (held := self._held.get(token)) is None:
                return None
            visit = held.visit
            if internals.is_connected(held.session):
                visit = visit.copy()
            else:
                self._ended.append(held.session)
            self.hold(visit, session)
            return visit

    def sweep(self, now: float) -> bool:
        """Lets go of what has had its time. Returns whether there was any."""
        with self._lock:
            ended, self._ended, keep = self._ended, [], 60 * self.keep_minutes
            dropped = False
            for held in self._absent(now):
                away = now - held.seen_at
                if held.has_results and away >= min(RESULTS_SECONDS, keep):
                    self._drop_results(held)
                    dropped = True
                if away >= keep and held.visit.files:
                    held.visit.drop_files()
                    dropped = True
                if away >= max(LINKS_SECONDS, keep) or len(self._held) > MOST_HELD:
                    del self._held[held.visit.token]
        for session in ended:
            internals.close_if_disconnected(session)
        return dropped or bool(ended)

    def make_room(self, needs: int) -> bool:
        """Whether `needs` bytes are free, at the cost of those who have been away longest.

        All their results go before any of their files.
        """
        if memory.BUDGET.has_room(needs):
            return True
        memory.give_back()
        with self._lock:
            absent = self._absent(time.monotonic())
            if with_results := [held for held in absent if held.has_results]:
                for held in with_results:
                    self._drop_results(held)
                _give_back()
            for held in absent:
                if held.visit.files and self._is_worth_dropping(absent, needs):
                    held.visit.drop_files()
                    memory.give_back()
        return memory.BUDGET.has_room(needs)

    def _is_worth_dropping(self, absent: list[_Held], needs: int) -> bool:
        """Nobody loses a table for an upload that would be refused all the same."""
        held = sum(len(file.data) for it in absent for file in it.visit.files)
        return not memory.BUDGET.has_room(needs) and memory.BUDGET.has_room(needs - held)

    def _absent(self, now: float) -> list[_Held]:
        absent = []
        for held in self._held.values():
            if internals.is_connected(held.session):
                held.seen_at = now
            else:
                absent.append(held)
        return sorted(absent, key=lambda held: held.seen_at)

    def _drop_results(self, held: _Held) -> None:
        held.visit.results, held.has_results = Results(), False
        internals.close_if_disconnected(held.session)


LOBBY = Lobby()


def _give_back() -> None:
    # Sessions are closed on the server's own thread.
    time.sleep(0.1)
    memory.give_back()


@cache
def start() -> None:
    LOBBY.keep_minutes = float(hosting._setting("PCA_LENS_KEEP_MINUTES") or DEFAULT_KEEP_MINUTES)
    if megabytes := hosting._setting("PCA_LENS_MEMORY_MB"):
        memory.BUDGET.limit = int(float(megabytes) * memory.MEGABYTE)
    if internals.is_served():
        # The libraries' objects stay for good. Without them a collection stalls nobody.
        gc.freeze()
        threading.Thread(target=_keep_house, name="pca-lens-housekeeping", daemon=True).start()


def _keep_house() -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        try:
            if LOBBY.sweep(time.monotonic()):
                _give_back()
        except Exception:
            logging.getLogger(__name__).exception("A sweep of the visits failed.")
