"""What one visitor has given and chosen. Results are derived from it, never kept in it."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import streamlit as st

from pca_core.notices import Notice, Remedy
from pca_core.tables import ReadOptions
from pca_lens.choices import Choices, View
from pca_lens.present.samples import FIRST_SAMPLE, SAMPLES, Sample
from pca_lens.sharing.links import STORED, Link
from pca_lens.sharing.store import Receipt

# These options decide what the rows and columns are, so choices that name them start afresh.
_RESHAPING = frozenset({"separator", "header_row", "encoding", "sheet", "transpose"})
_RENUMBERING = _RESHAPING | {"totals"}


@dataclass(frozen=True, eq=False)
class Source:
    """A table's file, and where it came from."""

    name: str
    data: bytes = field(repr=False)
    sample: Sample | None = None
    link: Mapping[str, str] = field(default_factory=dict)
    """The query parameters that opened it."""

    @classmethod
    def of_sample(cls, key: str) -> "Source":
        return cls(key, SAMPLES[key].read_bytes(), SAMPLES[key])

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class MadeLink:
    link: Link
    name: str
    shows: tuple[object, ...]
    """What was on screen when it was made; once that changes, the link is no longer offered."""


@dataclass
class Visit:
    source: Source = field(default_factory=lambda: Source.of_sample(FIRST_SAMPLE))
    choices: Choices = field(default_factory=Choices)
    own: Source | None = None
    """Their own table, which stays on the list while they look at a sample."""
    set_aside: dict[str, Choices] = field(default_factory=dict)
    language: str | None = None
    address_problem: Notice | None = None
    has_arrived: bool = False
    links: list[MadeLink] = field(default_factory=list)
    wants_link: bool = False
    uploads: dict[str, Source] = field(default_factory=dict)
    """What each uploader was last given."""
    handed_over: dict[str, str] = field(default_factory=dict)
    """Streamlit's id for each of those files."""
    new_rows_reading: ReadOptions = field(default_factory=ReadOptions)
    playing: bool = False
    widget_generations: Counter[str] = field(default_factory=Counter)
    token: str = field(default_factory=secrets.token_hex)

    def open(self, source: Source, choices: Choices | None = None) -> None:
        """Without `choices`, those that suit any table carry over."""
        self.set_aside[self.source.digest] = self.choices
        if choices is None:
            earlier, now = self.set_aside.get(source.digest, Choices()), self.choices.settings
            settings = replace(
                now, log=earlier.settings.log, left_out_rows=earlier.settings.left_out_rows
            )
            choices = replace(earlier, settings=settings)
        self.source, self.playing = source, False
        if source.sample is None:
            self.own = source
        self._choose(choices)

    def close_own(self) -> None:
        if self.source is self.own:
            self.open(Source.of_sample(FIRST_SAMPLE))
        self.own = None

    @property
    def table_key(self) -> int:
        """Changes whenever the rows and columns may be other ones."""
        reading = self.choices.reading
        return hash((self.source.digest, *(getattr(reading, name) for name in _RENUMBERING)))

    def for_this_table(self, action: Callable[..., None]) -> Callable[..., None]:
        """For a control that names rows or columns, and stays on screen while another table loads.

        Its key must hold `table_key`, or the click goes to the next table's control instead.
        """
        drawn_for = self.table_key

        def guarded(*arguments: Any) -> None:
            if self.table_key == drawn_for:
                action(*arguments)

        return guarded

    def change_view(self, **changes: Any) -> None:
        self._choose(replace(self.choices, view=replace(self.choices.view, **changes)))

    def change_settings(self, **changes: Any) -> None:
        self._choose(replace(self.choices, settings=replace(self.choices.settings, **changes)))

    def change_reading(self, **changes: Any) -> None:
        """`roles` adds to the roles already chosen."""
        reading, settings, view = self.choices.reading, self.choices.settings, self.choices.view
        changed = {name for name, value in changes.items() if getattr(reading, name) != value}
        if changed & _RESHAPING:
            reading, view = replace(reading, roles={}), View()
            settings = replace(settings, log=settings.log is True)
        if changed & _RENUMBERING:
            settings = replace(settings, left_out_rows=())
        roles = {**reading.roles, **changes.pop("roles", {})}
        if isinstance(settings.log, tuple):
            log = [name for name in settings.log if roles.get(name, "measurement") == "measurement"]
            settings = replace(settings, log=tuple(log))
        self._choose(Choices(replace(reading, roles=roles, **changes), settings, view))

    def reset_reading(self) -> None:
        self._choose(replace(self.choices, reading=replace(self.choices.reading, roles={})))
        self.change_reading(**vars(ReadOptions()))

    def change_new_rows_reading(self, **changes: Any) -> None:
        self.new_rows_reading = replace(self.new_rows_reading, **changes)

    def leave_out(self, rows: Iterable[int]) -> None:
        self.change_settings(left_out_rows=(*self.choices.settings.left_out_rows, *rows))
        self.change_view(picked_row=None)

    def apply(self, remedy: Remedy) -> None:
        self.change_reading(**remedy.reading)
        self.change_settings(**remedy.settings)

    def forget_link(self, receipt: Receipt) -> None:
        self.links = [made for made in self.links if made.link.receipt != receipt]
        if self.source.link.get(STORED) == receipt.id:
            self.open(replace(self.source, link={}), self.choices)

    def speak(self, language: str) -> None:
        self.language = language

    def _choose(self, choices: Choices) -> None:
        self.choices, self.address_problem = choices, None


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    return visit
