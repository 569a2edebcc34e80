"""What the explorer in the browser tells the server, after it has already shown it."""

from contextlib import suppress
from typing import Any

import msgspec

from pca_core.notices import InputError
from pca_lens.present.explorer import Question, changes_for
from pca_lens.server.visit import Visit


class Change(msgspec.Struct, frozen=True):
    """A control's new value, or a press of a button."""

    serial: int
    table: str
    name: str
    value: Any = None


class Press(msgspec.Struct, frozen=True):
    """What a button sends: its own value or a typed text, and the rows that were pointed out."""

    value: str = ""
    question: Question | None = None


class Report(msgspec.Struct, frozen=True):
    """The browser sends its latest again with every rerun."""

    table: str = ""
    changes: tuple[Change, ...] = ()
    """Those that the browser does not know to have been heard."""
    has: frozenset[str] = frozenset()
    """The keys of the parts of the scene that it holds."""
    question: Question | None = None

    @classmethod
    def of(cls, sent: object) -> "Report":
        with suppress(msgspec.ValidationError):
            return msgspec.convert(sent, cls)
        return cls()


def catch_up(visit: Visit, report: Report) -> None:
    """Apply the choices that are new. Presses wait for the page, which has the analysis."""
    for change in report.changes:
        if change.serial <= visit.last_heard:
            continue
        visit.last_heard = change.serial
        if change.table != str(visit.table_key):
            continue
        with suppress(msgspec.ValidationError, InputError):
            if (changes := changes_for(change.name, change.value)) is not None:
                visit.change_view(**changes)
            else:
                visit.presses.append((change.name, msgspec.convert(change.value, Press)))
