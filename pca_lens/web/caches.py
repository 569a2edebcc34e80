"""Reading and fitting, each done once. Every cache is bounded and belongs to one visitor."""

import hashlib
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from pca_core.analysis import Analysis, analyze
from pca_core.notices import InputError, Notice
from pca_core.settings import Settings
from pca_core.tables import ReadOptions, Table, read_table
from pca_lens.choices import Choices
from pca_lens.web.state import Source

MOST_DERIVED = 24
Result = TypeVar("Result")


def or_refusal(compute: Callable[[], Result]) -> Result | Notice:
    """A refusal as a value, so that it is cached like a result."""
    try:
        return compute()
    except InputError as error:
        return error.notice


class Job(Generic[Result]):
    """Work in the background, which outlives reruns and stops once nothing refers to it."""

    def __init__(self, compute: Callable[[Callable[[float], None]], Result]) -> None:
        self.fraction = 0.0
        self.outcome: Future[Result | Notice] = Future()
        job, outcome = weakref.ref(self), self.outcome

        def report(fraction: float) -> None:
            if (wanted := job()) is None:
                raise CancelledError
            wanted.fraction = fraction

        def work() -> None:
            try:
                outcome.set_result(or_refusal(lambda: compute(report)))
            except Exception as error:  # noqa: BLE001 - raised again in whoever asks for the result
                outcome.set_exception(error)

        threading.Thread(target=work, daemon=True).start()


@dataclass(eq=False)
class Memo:
    """What has been derived from one table or one fit; it goes when that does."""

    jobs: dict[str, Job[Any]] = field(default_factory=dict)
    _recent: OrderedDict[Hashable, Any] = field(default_factory=OrderedDict)

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        # Taken out and put back, since an interrupted rerun may be here at the same moment.
        result: Result | None = self._recent.pop(key, None)
        if result is None:
            result = compute()
        self._recent[key] = result
        if len(self._recent) > MOST_DERIVED:
            self._recent.popitem(last=False)
        return result


def table_of(source: Source, options: ReadOptions) -> tuple[Table | Notice, Memo]:
    return _read(source.digest, repr(options), source.data, options)


def fit_key(source: Source, choices: Choices) -> str:
    """The settings of the axes only slice a fit, so they are no part of the key."""
    parts = (source.digest, choices.reading, choices.settings.for_fitting())
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def fit_of(table: Table, source: Source, choices: Choices) -> tuple[Analysis | Notice, Memo]:
    return _fit(fit_key(source, choices), table, choices.settings)


# Streamlit would hash only a sample of a large argument, so the keys are ours, and the
# arguments that begin with an underscore are not hashed.
@st.cache_resource(scope="session", max_entries=1, show_spinner=False)
def _read(
    digest: str, options_key: str, _data: bytes, _options: ReadOptions
) -> tuple[Table | Notice, Memo]:
    _fit.clear()
    return or_refusal(lambda: read_table(_data, **vars(_options))), Memo()


@st.cache_resource(scope="session", max_entries=2, show_spinner=False)
def _fit(key: str, _table: Table, _settings: Settings) -> tuple[Analysis | Notice, Memo]:
    return or_refusal(lambda: analyze(_table, _settings)), Memo()
