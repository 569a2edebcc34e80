"""What one visitor has given and chosen. Results are derived from it, and may go at any time."""

import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, get_args

import streamlit as st

from pca_core.added_columns import USUAL_NAMES, regrouped, unused_name
from pca_core.declaration import Referent, forgetting
from pca_core.notices import Notice, Phrase, Remedy
from pca_core.preparation import settings_for
from pca_core.settings import Settings
from pca_core.tables import NAMED_RULE, ReadOptions, Table
from pca_lens.choices import Choices, Views
from pca_lens.present.samples import FIRST_SAMPLE
from pca_lens.server.caches import VisitResults
from pca_lens.server.source import Source
from pca_lens.sharing.links import STORED, Link
from pca_lens.sharing.store import Receipt

_OTHER_TABLE = frozenset({"sheet", "transpose", "long"})
"""After these options no row or column is what it was, even where a name or a count recurs."""
MAX_UNDONE = 10
_SAME_ROWS = frozenset({"roles", "decimal", "missing_codes", "answers", "samples_key"})


@dataclass(frozen=True)
class MadeLink:
    link: Link
    name: str
    shows: tuple[object, ...]
    """What was on screen when it was made; once that changes, the link is an earlier one."""
    identity: Phrase | None = None
    contents: tuple[Phrase, ...] = ()
    number: int = 0


@dataclass(frozen=True)
class _TableBasis:
    """The reading of a table on which the choices were made."""

    defaults: Settings
    rows: int | None = None
    group_column: str = USUAL_NAMES[NAMED_RULE]
    """The name that is free for the named groups."""


@dataclass(frozen=True)
class _SavedChoices:
    choices: Choices
    basis: _TableBasis | None
    sheet: Source | None


@dataclass(frozen=True)
class _Change:
    table_key: int
    before: dict[str, Any]
    after: dict[str, Any]


@dataclass(eq=False)
class Visit:
    source: Source = field(default_factory=lambda: Source.of_sample(FIRST_SAMPLE))
    choices: Choices = field(default_factory=Choices)
    sheet: Source | None = None
    """The sample sheet of `source`."""
    own: Source | None = None
    """Their own table, which stays on the list while they look at a sample."""
    given: Source | None = None
    """The last one that came from no link: Back from a link's address returns to it."""
    language: str | None = None
    address_problem: Notice | None = None
    warning: Notice | None = None
    """Why the table on screen is not the one that they expect."""
    lost_files: bool = False
    """They were let go while the person was away, who has not been told yet."""
    links: list[MadeLink] = field(default_factory=list)
    wants_link: bool = False
    uploads: dict[str, Source] = field(default_factory=dict)
    """What each uploader was last given."""
    new_rows_reading: ReadOptions = field(default_factory=ReadOptions)
    playing: bool = False
    last_heard: int = 0
    """The serial number of the explorer's latest change."""
    presses: list[tuple[str, Any]] = field(default_factory=list)
    """The explorer's buttons that are still to be answered, each with what it sent."""
    token: str = field(default_factory=secrets.token_hex)
    """A secret by which their browser's tab finds this visit again."""
    results: VisitResults = field(default_factory=VisitResults, repr=False)
    _saved: dict[str, _SavedChoices] = field(default_factory=dict, repr=False)
    _basis: _TableBasis | None = None
    _history: tuple[_Change, ...] = field(default=(), repr=False)

    def open(self, source: Source, choices: Choices | None = None) -> None:
        """Switch to another table.

        `choices` are taken literally. Without them a table has its earlier ones, or its own.
        """
        self._saved[self.source.digest] = _SavedChoices(self.choices, self._basis, self.sheet)
        defaults = source.known_defaults
        opened = self._saved.pop(source.digest, None) or _SavedChoices(
            Choices(settings=defaults), _TableBasis(defaults), source.own_sheet
        )
        if choices is not None:
            opened = replace(opened, choices=choices, basis=None)
        self.source, self.sheet, self._basis = source, opened.sheet, opened.basis
        self.playing, self.results.anchor = False, None
        if source.sample is None:
            self.own = source
            self.given = self.given if source.link else source
        self._choose(opened.choices)

    def close_own(self) -> None:
        if (own := self.own) is None:
            return
        if self.source is own:
            self.open(Source.of_sample(FIRST_SAMPLE))
        if aside := self._saved.get(own.digest):
            self._saved[own.digest] = replace(aside, sheet=None)
        self.uploads = {name: upload for name, upload in self.uploads.items() if upload is not own}
        self.own, self.given = None, None if self.given is own else self.given

    def attach_sheet(self, sheet: Source | None) -> None:
        self.sheet = sheet
        self._choose(self.choices.changed(samples_key=None))

    @property
    def files(self) -> set[Source]:
        """Everything of the person's own that is here."""
        sheets = (self.sheet, *(aside.sheet for aside in self._saved.values()))
        files = (self.own, self.given, *self.uploads.values(), *sheets)
        return {file for file in files if file is not None and file.sample is None}

    @property
    def is_untouched_sample(self) -> bool:
        """Whether the person has brought and chosen nothing, so that results can be shared."""
        return not self.files and self.choices == Choices(settings=self.source.known_defaults)

    def drop_files(self) -> None:
        """Drop the files. The stored links stay, and the choices, for when a file returns."""
        self.close_own()
        self.given, self.sheet, self.uploads = None, self.source.own_sheet, {}
        self._saved = {
            digest: aside if aside.sheet and aside.sheet.sample else replace(aside, sheet=None)
            for digest, aside in self._saved.items()
        }
        self.links = [made for made in self.links if made.link.receipt is not None]
        self.results, self.lost_files = VisitResults(), True

    def copy(self) -> "Visit":
        """Return a copy for a duplicated tab, which goes its own way from here."""
        return replace(
            self,
            links=list(self.links),
            uploads=dict(self.uploads),
            presses=[],
            token=secrets.token_hex(),
            results=VisitResults(),
            _saved=dict(self._saved),
        )

    @property
    def table_key(self) -> int:
        """A number that changes whenever the rows and columns may be other ones."""
        options = vars(self.choices.reading).items()
        shaping = [value for name, value in options if name not in _SAME_ROWS]
        return zlib.crc32(repr((self.source.digest, shaping)).encode())

    def for_this_table(self, action: Callable[..., None]) -> Callable[..., None]:
        """Guard a control's action, so that it does nothing once another table has loaded.

        Its key must hold `table_key`, or the click goes to the next table's control instead.
        """
        drawn_for = self.table_key

        def guarded(*arguments: Any) -> None:
            if self.table_key == drawn_for:
                action(*arguments)

        return guarded

    def change_view(self, **changes: Any) -> None:
        self._choose(self.choices.changed(**changes))

    def change_settings(self, **changes: Any) -> None:
        self._choose(replace(self.choices, settings=replace(self.choices.settings, **changes)))

    def change_reading(self, **changes: Any) -> None:
        """Change the reading options. `roles` and `without_rules` add to what is there."""
        reading = self.choices.reading
        if changes.get("sheet", reading.sheet) != reading.sheet:
            reading = ReadOptions()
        self._read_as(reading.amended(**changes))

    def reset_reading(self) -> None:
        self._read_as(ReadOptions())

    def restore_rules(self) -> None:
        self._read_as(replace(self.choices.reading, without_rules=()))

    def _read_as(self, reading: ReadOptions) -> None:
        before, settings, views = self.choices.reading, self.choices.settings, self.choices.views
        if any(getattr(reading, name) != getattr(before, name) for name in _OTHER_TABLE):
            roles = {
                name: role for name, role in reading.roles.items() if before.roles.get(name) != role
            }
            reading, views = replace(reading, roles=roles), Views()
            settings = forgetting(settings, get_args(Referent))
            self.results.anchor = None
        self._choose(Choices(reading, settings, **vars(views)))

    def settle_on(self, table: Table) -> None:
        """Bring the choices in line with the table as it has now been read.

        Its own settings replace those that the person has not touched, and what names rows or
        columns that are no more is forgotten.
        """
        before, group_column = self._basis, unused_name(USUAL_NAMES[NAMED_RULE], table.roles)
        self._basis = _TableBasis(settings_for(table.schema), len(table.frame), group_column)
        settings = self.choices.settings
        if before is None:
            if self.source.link and self.source.table is None:
                # An old link's sender may have left out a last row that the reader now drops.
                rows = tuple(row for row in settings.left_out_rows if row < len(table.frame))
                self.choices = replace(self.choices, settings=replace(settings, left_out_rows=rows))
            return
        changes = {
            name: default
            for name, default in vars(self._basis.defaults).items()
            if getattr(settings, name) == getattr(before.defaults, name)
        }
        choices = self.choices.changed(**changes)
        if before.rows not in (None, self._basis.rows):
            choices = forgetting(choices, ["rows"])
        roles = table.roles
        settings = forgetting(choices.settings, ["columns"], unless=roles.__contains__)
        settings = forgetting(
            settings, ["measurements"], lambda name: roles.get(name) == "measurement"
        )
        self.choices = replace(choices, settings=settings)

    def change_new_rows_reading(self, **changes: Any) -> None:
        self.new_rows_reading = self.new_rows_reading.amended(**changes)

    def leave_out(self, rows: Iterable[int]) -> None:
        self.change_settings(left_out_rows=(*self.choices.settings.left_out_rows, *rows))
        self.change_view(picked_row=None)

    def name_group(self, name: str, rows: Iterable[int]) -> None:
        """Make these rows the group `name`, and colour by the groups. With no rows it is gone."""
        view, column = self.choices.view, (self._basis or _TableBasis).group_column
        groups = regrouped(view.named_groups, name.strip(), rows)
        other_colour = None if view.colour == column else view.colour
        self.change_view(named_groups=groups, colour=column if groups else other_colour)

    @contextmanager
    def undoable(self) -> Iterator[None]:
        """Remember what the block changes in the choices."""
        before = self.choices.flat()
        yield
        changed = {name: new for name, new in self.choices.flat().items() if new != before[name]}
        if changed:
            step = _Change(self.table_key, {name: before[name] for name in changed}, changed)
            self._history = (*self._history[-MAX_UNDONE:], step)

    @property
    def can_undo(self) -> bool:
        """Whether the last undoable change still stands, on the table that it was made on."""
        if not self._history or self._history[-1].table_key != self.table_key:
            return False
        now = self.choices.flat()
        return any(now[name] == value for name, value in self._history[-1].after.items())

    def undo(self) -> None:
        if self.can_undo:
            self.change_view(**self._history[-1].before)
            self._history = self._history[:-1]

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
        self.choices, self.address_problem, self.warning = choices, None, None


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    return visit
