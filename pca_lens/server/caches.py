"""Reading and fitting, each done once: for one visitor, or for all who show a sample or a link."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ParamSpec, cast
from weakref import WeakValueDictionary

from pca_core.analysis import Analysis
from pca_core.notices import InputError, Notice
from pca_core.progress import Progress
from pca_core.settings import Settings
from pca_lens.choices import Choices
from pca_lens.server.jobs import Job, Lane, Result, or_refusal
from pca_lens.server.source import Source

Arguments = ParamSpec("Arguments")

MAX_DERIVED = 24
MAX_FITS = 2
"""So that a toggle can go back and forth."""
MAX_SHARED = 32


class Memo:
    """What has been derived from one table or one fit; it goes when that does."""

    def __init__(self) -> None:
        self._recent: OrderedDict[Hashable, tuple[Any, Notice | None]] = OrderedDict()
        self._jobs: dict[str, tuple[Hashable, Job[Any]]] = {}
        self._lock = threading.RLock()
        self._shared: Memo | None = None

    def shared(self, key: Hashable) -> "Memo":
        """Return the memo that all who ask with this key have in common. It goes with the last."""
        with _SHARING:
            self._shared = _SHARED.setdefault(key, Memo())
            return self._shared

    def call(
        self,
        function: Callable[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Return the function's result for these arguments, which is computed once.

        The function and its arguments are the key, so it must have no other inputs.
        """
        return self.get(call_key(function, args, kwargs), lambda: function(*args, **kwargs))

    def attempt(
        self,
        function: Callable[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result | Notice:
        """Like `call`, but return the notice of a refusal."""
        return or_refusal(lambda: self.call(function, *args, **kwargs))

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if (outcome := self._recent.get(key)) is None:
            try:
                outcome = compute(), None
            except InputError as error:
                outcome = None, error.notice
        with self._lock:
            self._recent[key] = outcome
            self._recent.move_to_end(key)
            if len(self._recent) > MAX_DERIVED:
                self._recent.popitem(last=False)
        result, refusal = outcome
        if refusal is not None:
            raise InputError(refusal)
        return cast(Result, result)

    def started(self, name: str, version: Hashable = None) -> Job[Any] | None:
        """Return the job of this name, running or done, if for this version of its inputs."""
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
        """Start a job, unless it has been. One of this name for another version is dropped."""
        with self._lock:
            if (job := self.started(name, version)) is None or job.failed:
                if name in self._jobs:
                    self._jobs[name][1].release()
                job = Job(compute, lane, needs)
                self._jobs[name] = version, job
            return job

    def release(self) -> None:
        """Stop waiting for any of the jobs, on this visitor's part."""
        with self._lock:
            for _version, job in self._jobs.values():
                job.release()
        if self._shared is not None:
            self._shared.release()


_SHARED: WeakValueDictionary[Hashable, Memo] = WeakValueDictionary()
_SHARING = threading.Lock()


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

    def get(self, key: str) -> Memo | None:
        return self._memos.get(key)

    def release(self, but: str | None = None) -> None:
        with self._lock:
            others = [memo for key, memo in self._memos.items() if key != but]
        for memo in others:
            memo.release()


SAMPLE_RESULTS = ResultCache(MAX_SHARED)


@dataclass(frozen=True, eq=False)
class Anchor:
    """The analysis that later axes point like, until more than the switch or the slider changes.

    So the browser can show any position of those two, and the server will find the same signs.
    """

    analysis: Analysis
    reading_key: str
    shown: Settings
    """Those that were last on screen, by which a person's own flip is known."""

    @property
    def key(self) -> str:
        return _digest(self.reading_key, self.analysis.settings)


@dataclass(eq=False)
class VisitResults:
    """One visitor's memos, for one table as it was read."""

    key: str = ""
    table: Memo = field(default_factory=Memo)
    fits: ResultCache = field(default_factory=lambda: ResultCache(MAX_FITS))
    anchor: Anchor | None = None
    _fit: Memo | None = None

    def replace(self, key: str) -> None:
        """Make room for another table, and stop the work on this one."""
        self.table.release()
        self.fits.release()
        self.key, self.table, self.fits, self._fit = key, Memo(), ResultCache(MAX_FITS), None

    def fit(self, key: str) -> Memo:
        """Return the memo of this fit, and release the jobs of the others when it is a new one."""
        if self._fit is not self.fits.get(key):
            self.fits.release(but=key)
        self._fit = self.fits[key]
        return self._fit


def call_key(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Hashable:
    """Return the key of a call. Raise TypeError for a function that may have hidden inputs."""
    # Streamlit runs a page as __main__, whose globals are those of one rerun.
    if "<" in function.__qualname__ or function.__module__ == "__main__":
        raise TypeError(f"Define {function.__qualname__} at the top of a module to cache it.")
    return _key((function, args, tuple(kwargs.items())))


def reading_key(source: Source, sheet: Source | None, choices: Choices) -> str:
    return _digest(source.digest, sheet and sheet.digest, choices.reading)


def fit_key(table: str, choices: Choices) -> str:
    """Return a fit's key. The settings of the axes only slice a fit, so they are not in it."""
    return _digest(table, choices.settings.for_fitting(), choices.filtered_groups)


class _Identity:
    """Stands in a key for a value without a hash, such as an array, and keeps its id from reuse."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.value is self.value


def _key(value: object) -> Hashable:
    try:
        hash(value)
    except TypeError:
        return tuple(map(_key, value)) if isinstance(value, tuple | list) else _Identity(value)
    return value


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
