"""NumPy and SciPy each bring a BLAS, whose threads hold their cores for a while after a call."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

BRIEF_SIDES = range(100, 1_100)
"""A smaller matrix wakes no threads, and a larger one repays them."""
_LOCK = threading.Lock()  # or two fits at once would restore each other's limit


@contextmanager
def one_thread_if_brief(side: int) -> Iterator[None]:
    """Keep a brief call to SciPy from waking threads that would then slow the rotations."""
    if side not in BRIEF_SIDES:
        yield
        return
    with _LOCK, _controller().limit(limits=1, user_api="blas"):
        yield


@cache
def _controller() -> Any:
    import scipy.linalg  # noqa: F401 - only a BLAS that is loaded is found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
