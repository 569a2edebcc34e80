"""The server's memory budget."""

import ctypes
import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyarrow

from pca_core.notices import N_, Notice, Phrase, Value

MEGABYTE = 2**20
SHARE_OF_MACHINE = 0.8
"""The rest is for the system, and for uploads that are still arriving."""
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

OUT_OF_MEMORY = Notice(
    "memory_spent",
    N_(
        "The server does not have enough free memory for this table just now. Try again in a few "
        "minutes, use a smaller table, or run PCA Lens on your own computer."
    ),
)


def upload_refused(name: str) -> Notice:
    values: dict[str, Value] = {"name": name, "reason": Phrase(OUT_OF_MEMORY.template)}
    return Notice(OUT_OF_MEMORY.code, N_("{name} was not opened. {reason}"), values)


class MemoryBudget:
    """The process's resident memory, and what work under way has said that it will need."""

    def __init__(self) -> None:
        self.limit = int(SHARE_OF_MACHINE * _machine_memory())
        self._promised = 0
        self._lock = threading.Lock()

    def shortfall(self, needs: int) -> int:
        return resident() + self._promised + needs - self.limit

    def has_room(self, needs: int) -> bool:
        return self.shortfall(needs) <= 0

    @property
    def is_overdrawn(self) -> bool:
        return resident() > self.limit

    @contextmanager
    def reserved(self, needs: int) -> Iterator[None]:
        """Reserve `needs` bytes for the block. Raise MemoryError where there is no room."""
        with self._lock:
            if needs and not self.has_room(needs):
                raise MemoryError
            self._promised += needs
        try:
            yield
        finally:
            with self._lock:
                self._promised -= needs


def resident() -> int:
    return int(psutil.Process().memory_info().rss)


def use_system_allocator() -> None:
    """Make Arrow use the system's allocator.

    Arrow's own keeps hundreds of megabytes that threads now ended had used.
    """
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())


def skip_in_collections() -> None:
    """Leave what exists now to `release_unused`.

    Searching the modules for garbage would stall every visitor for a tenth of a second.
    """
    gc.freeze()


def release_unused() -> None:
    """Collect cycles, which no rerun does, and return the freed pages to the system."""
    gc.unfreeze()
    gc.collect()
    skip_in_collections()
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has it, and only glibc needs it.
            ctypes.CDLL(None).malloc_trim(0)


def _machine_memory() -> int:
    limits = [int(psutil.virtual_memory().total)]
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits)


BUDGET = MemoryBudget()
