"""Reading and fitting, each done once: for one visitor, or for everyone if it is a sample."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from pca_core.analysis import Analysis
from pca_core.progress import Progress
from pca_lens.choices import Choices
from pca_lens.server.jobs import Job, Lane, Result, or_refusal
from pca_lens.server.source import Source

__all__ = ["Memo", "Results", "fit_key", "or_refusal", "reading_key"]

MOST_DERIVED = 24
MOST_FITS = 2
"""So that a toggle can go back and forth."""
MOST_SHARED = 32


class Memo:
    """What has been derived from one table or one fit; it goes when that does."""

    def __init__(self) -> None:
        self._recent: OrderedDict[Hashable, Any] = OrderedDict()
        self._jobs: dict[str, tuple[Hashable, Job[Any]]] = {}
        self._lock = threading.RLock()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        result: Result | None = self._recent.get(key)
        if result is None:
            result = compute()
        with self._lock:
            self._recent[key] = result
            self._recent.move_to_end(key)
            if len(self._recent) > MOST_DERIVED:
                self._recent.popitem(last=False)
        return result

    def started(self, name: str, version: Hashable = None) -> Job[Any] | None:
        """The job of this name, under way or done, if it is for this version of its inputs."""
        its_version, job = self._jobs.get(name, (None, None))
        if job is None or job.stopped or its_version != version:
            return None
        job.want()
        return job

    def start(
        self,
        name: str,
        compute: Callable[[Progress], Result],
        version: Hashable = None,
        lane: Lane = "long",
        needs: int = 0,
    ) -> Job[Result]:
        """Unless it has been started. A job of this name for another version is dropped."""
        with self._lock:
            if (job := self.started(name, version)) is None or job.failed:
                if name in self._jobs:
                    self._jobs[name][1].release()
                job = Job(compute, lane, needs)
                self._jobs[name] = version, job
            return job

    def release(self) -> None:
        """This visitor no longer waits for any of its jobs."""
        with self._lock:
            for _version, job in self._jobs.values():
                job.release()


class ResultCache:
    """The memos of the last few keys."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._memos: OrderedDict[str, Memo] = OrderedDict()
        self._lock = threading.Lock()

    def __getitem__(self, key: str) -> Memo:
        with self._lock:
            memo = self._memos.setdefault(key, Memo())
            self._memos.move_to_end(key)
            if len(self._memos) > self._most:
                self._memos.popitem(last=False)
            return memo


SAMPLE_RESULTS = ResultCache(MOST_SHARED)


@dataclass(eq=False)
class Results:
    """One visitor's, for one table as it was read."""

    key: str = ""
    table: Memo = field(default_factory=Memo)
    fits: ResultCache = field(default_factory=lambda: ResultCache(MOST_FITS))
    shown: Analysis | None = None
    """What was last on screen, so that the next axes can point the same way."""
    _fit: Memo | None = None

    def replace(self, key: str) -> None:
        """Makes room for another table, and stops the work on this one."""
        for memo in filter(None, (self.table, self._fit)):
            memo.release()
        self.key, self.table, self.fits, self._fit = key, Memo(), ResultCache(MOST_FITS), None

    def fit(self, key: str) -> Memo:
        """The work on the fit that was on screen before is no longer wanted."""
        before, self._fit = self._fit, self.fits[key]
        if before is not None and before is not self._fit:
            before.release()
        return self._fit


def reading_key(source: Source, sheet: Source | None, choices: Choices) -> str:
    return _digest(source.digest, sheet and sheet.digest, choices.reading)


def fit_key(table: str, choices: Choices) -> str:
    """The settings of the axes only slice a fit, so they are no part of the key."""
    return _digest(table, choices.settings.for_fitting())


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
