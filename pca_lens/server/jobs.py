"""Work that outlives a rerun, gives way to pages being drawn, and stops when nobody wants it."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Generic, Literal, TypeAlias, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.notices import InputError, Notice
from pca_core.progress import Progress
from pca_lens.server import internals
from pca_lens.server.memory import BUDGET, OUT_OF_MEMORY

Result = TypeVar("Result")
Lane: TypeAlias = Literal["page", "quick", "long"]
"""A page cannot be drawn without it; it was started unasked and takes a moment; it may be long."""

POLL_SECONDS = 0.25
GRACE_SECONDS = 1.0
"""A connection that is back within this time has not cost the work."""
TURN_SECONDS = 0.05
"""Work runs this long between checks on whether it should go on."""
FIRST_TURN_SECONDS = 0.15
"""Of the processor. For so long, work that a page waits for goes first as a part of that page."""
MAX_PAUSE_SECONDS = 0.25
"""Then work has a turn, so that a server that is always drawing still gets it done."""
MAX_HOLD_SECONDS = 1.0
"""Nobody queues behind a scene that has taken longer."""
CROWD, CROWD_SECONDS = 3, 0.6
"""So many visitors in so short a time leave no time for what nobody has asked to see."""
CHECKED_FROM_BYTES = 2**20
"""Work that needs less is not what overdraws the memory, so it is never stopped for that."""

# The work for a page needs no queue, since a visitor waits for one thing at a time. The lanes of
# the rest are apart so that nobody's archive holds up another's first page, and each has more
# threads than one visitor is likely to fill.
_POOL = {
    "quick": ThreadPoolExecutor(3, "pca-lens-quick"),
    "long": ThreadPoolExecutor(6, "pca-lens-long"),
}


def or_refusal(compute: Callable[[], Result]) -> Result | Notice:
    """Return the result, or the notice of a refusal."""
    try:
        return compute()
    except InputError as error:
        return error.notice


class _Drawing:
    """The threads that are drawing a page. Python runs one thread at a time, so they go first."""

    def __init__(self) -> None:
        self._threads: set[int] = set()
        self._changed = threading.Condition()
        self._behind = threading.Lock()
        self._recent: deque[tuple[str, float]] = deque(maxlen=5 * CROWD)
        self._held_since = self._turn_ends = 0.0

    @contextmanager
    def marked(self, is_drawing: bool) -> Iterator[None]:
        was_drawing = self.mark(is_drawing)
        try:
            yield
        finally:
            self.mark(was_drawing)

    def give_way(self) -> None:
        """Wait until no page is being drawn, or else for a turn between them."""
        if (began := time.monotonic()) < self._turn_ends or not self._threads:
            return
        with self._changed:
            if not self._changed.wait_for(lambda: not self._threads, MAX_PAUSE_SECONDS):
                self._turn_ends = time.monotonic() + TURN_SECONDS
            # Giving way is not taking long.
            self._held_since = min(self._held_since + time.monotonic() - began, time.monotonic())

    @contextmanager
    def queued(self) -> Iterator[None]:
        """Take turns with others who add to a page that is on screen, unless they take long."""
        while not (has_turn := self._behind.acquire(timeout=TURN_SECONDS)):
            if time.monotonic() - self._held_since > MAX_HOLD_SECONDS:
                break
        else:
            self._held_since = time.monotonic()
        try:
            yield
        finally:
            if has_turn:
                self._behind.release()

    @property
    def is_crowded(self) -> bool:
        """Whether several visitors have just had a page drawn."""
        since = time.monotonic() - CROWD_SECONDS
        return len({visitor for visitor, at in self._recent.copy() if at > since}) >= CROWD

    @contextmanager
    def page(self) -> Iterator[None]:
        """Draw a visitor's page."""
        self._recent.append((internals.session_id(), time.monotonic()))
        with self.marked(True):
            yield

    def after_pages(self, work: Callable[[], Result]) -> Result:
        """Do a small piece of work, after giving way."""
        self.give_way()
        return work()

    def mark(self, is_drawing: bool) -> bool:
        """Say whether this thread is drawing, and return whether it was."""
        thread = threading.get_ident()
        with self._changed:
            was_drawing = thread in self._threads
            (self._threads.add if is_drawing else self._threads.discard)(thread)
            if not self._threads:
                self._changed.notify_all()
        return was_drawing


DRAWING = _Drawing()


class Job(Generic[Result]):
    """Work in another thread. `compute` is given a `Progress`, and is stopped through it.

    `needs` is about how many bytes it will take; without room for them it is refused.
    """

    def __init__(
        self, compute: Callable[[Progress], Result], lane: Lane = "long", needs: int = 0
    ) -> None:
        self.fraction = 0.0
        self.outcome: Future[Result | Notice] = Future()
        self.stopped = False
        """Nobody wanted it any more."""
        self.failed = False
        """It was short of memory or broke down, so another try may end otherwise."""
        self._needs, self._is_for_page = needs, lane == "page"
        self._wanted_by = {internals.session_id()}
        self._wanted_at = self._checked_at = time.monotonic()
        if lane == "page":
            threading.Thread(target=self._work, args=(compute,), daemon=True).start()
        else:
            _POOL[lane].submit(self._work, compute)

    def want(self) -> None:
        if not self.outcome.done():
            self._wanted_by.add(internals.session_id())

    def release(self) -> None:
        """Withdraw this visitor's wish for the job. It stops unless another wants it."""
        self._wanted_by.discard(internals.session_id())

    def ready(self) -> Result | Notice | None:
        """Return the result or the refusal, if it is there already."""
        return self.outcome.result() if self.outcome.done() and not self.stopped else None

    def wait(self, slot: DeltaGenerator, text: str) -> Result | Notice:
        """Show a bar in `slot`, an `st.empty()`, meanwhile; the caller then fills or clears it."""
        with DRAWING.marked(False):
            # Each update of the bar also lets a newer rerun take over.
            while not wait([self.outcome], POLL_SECONDS).done:
                slot.progress(min(self.fraction, 1.0), text)
        if self.stopped:
            st.rerun()
        return self.outcome.result()

    def _work(self, compute: Callable[[Progress], Result]) -> None:
        try:
            self._require_wanted()
            if not self._is_for_page:
                DRAWING.give_way()
            with DRAWING.marked(self._is_for_page), BUDGET.reserved(self._needs):
                outcome = or_refusal(lambda: compute(self._report))
        except MemoryError:
            self.failed = True
            self.outcome.set_result(OUT_OF_MEMORY)
        except CancelledError:
            # A new one, since the frames of the stopped work would keep its arrays.
            self.outcome.set_exception(CancelledError())
        except BaseException as error:  # noqa: BLE001 - raised again in whoever asks for the result
            self.failed = True
            self.outcome.set_exception(error)
        else:
            self.outcome.set_result(outcome)

    def _report(self, fraction: float) -> None:
        self.fraction = fraction
        # A page's work has a new thread, so that thread's clock is its own.
        if not self._is_for_page or time.thread_time() > FIRST_TURN_SECONDS:
            DRAWING.mark(False)
            DRAWING.give_way()
        if time.monotonic() - self._checked_at < TURN_SECONDS:
            return
        self._require_wanted()
        if self._needs >= CHECKED_FROM_BYTES and BUDGET.is_overdrawn:
            raise MemoryError
        self._checked_at = time.monotonic()

    def _require_wanted(self) -> None:
        if any(map(internals.is_connected, self._wanted_by.copy())):
            self._wanted_at = time.monotonic()
        elif not self._wanted_by or time.monotonic() - self._wanted_at > GRACE_SECONDS:
            self.stopped = True
            raise CancelledError
