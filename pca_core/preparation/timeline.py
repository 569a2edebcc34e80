"""When each row was measured, and of which unit of a panel."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_core.notices import N_, InputError, Notice, Remedy, Value
from pca_core.preparation.times import read_times
from pca_core.settings import Settings
from pca_core.tables import PERSONAL, Table

Positions: TypeAlias = NDArray[np.intp]

MIN_TIMES = 3
MAX_COLUMNS_TRIED = 20
NO_TIME = Remedy(N_("Take the rows as they are"), {"changes": None, "time": None, "within": ()})


@dataclass(frozen=True, eq=False)
class Timeline:
    """The time and the unit of each row. Without a column of times, the file's order counts."""

    time: str | None
    within: tuple[str, ...]
    times: Floats
    """NaN for a row without one."""
    are_dates: bool
    """Whether the times are seconds since 1970."""
    units: Positions
    """Numbered from 0; −1 for a row without one."""

    @classmethod
    def of(cls, table: Table, time: str | None, within: tuple[str, ...] = ()) -> Timeline:
        rows = len(table.frame)
        times, are_dates = (
            read_times(table.frame[time]) if time else (np.arange(rows, dtype=float), False)
        )
        return cls(time, (), times, are_dates, np.zeros(rows, np.intp)).split_by(table, *within)

    def split_by(self, table: Table, *columns: str) -> Timeline:
        """Return the timeline with each unit divided by these columns."""
        units = self.units
        for column in columns:
            codes, found = pd.factorize(table.frame[column], sort=True)
            joint = np.where((units < 0) | (codes < 0), np.nan, units * len(found) + codes)
            units = pd.factorize(joint, sort=True)[0] if units.any() else codes
        return replace(self, within=(*self.within, *columns), units=units)

    def as_settings(self) -> dict[str, object]:
        """Return the settings that name this order. No flag can say "no units"."""
        return {"time": self.time, **({"within": self.within} if self.within else {})}

    def take(self, rows: Positions) -> Timeline:
        return replace(self, times=self.times[rows], units=self.units[rows])

    @cached_property
    def order(self) -> Positions:
        """The rows that have a time and a unit, by unit and then by time."""
        known = np.flatnonzero(~np.isnan(self.times) & (self.units >= 0))
        ranks, distinct = pd.factorize(self.times[known], sort=True)
        return known[np.argsort(self.units[known] * len(distinct) + ranks, kind="stable")]

    @cached_property
    def previous(self) -> Positions:
        """For each row, the one before it in its unit; −1 if there is none."""
        previous, units = np.full(len(self.times), -1), self.units[self.order]
        previous[self.order[1:]] = np.where(units[1:] == units[:-1], self.order[:-1], -1)
        return previous

    @cached_property
    def series(self) -> list[Positions]:
        """The rows of each unit, in the order of time."""
        return np.split(self.order, np.flatnonzero(np.diff(self.units[self.order])) + 1)

    @property
    def repeats(self) -> Positions:
        """The rows whose unit has another row at the same time."""
        return np.flatnonzero((self.previous >= 0) & (self.times == self.times[self.previous]))

    def separated(self, table: Table) -> Timeline | None:
        """Return the timeline divided by the column of fewest groups that ends its repeats."""
        others = [
            name
            for name in table.columns_with("group", "category", "label", "ignored")
            if name not in (self.time, *self.within)
        ]
        counts = table.frame[others[:MAX_COLUMNS_TRIED]].nunique()
        # A column that names each row tells any rows apart, and leaves no series.
        for name in counts[2 * counts <= len(self.order)].sort_values(kind="stable").index:
            divided = self.split_by(table, name)
            if not len(divided.repeats) and 2 * len(divided.order) > len(self.order):
                return divided
        return None


def chosen_timeline(table: Table, time: str | None, within: tuple[str, ...]) -> Timeline:
    """Return the timeline that a person named. Refuse unreadable and repeated times."""
    timeline = Timeline.of(table, time, within)
    if time is None:
        return timeline
    values: dict[str, Value] = {"time": time}
    unread = np.flatnonzero(np.isnan(timeline.times) & table.frame[time].notna().to_numpy())
    if len(unread):
        text = N_("{time} must hold dates or numbers, and does not in these rows: {rows}.")
        values["rows"] = table.listed_rows(unread)
        raise InputError(Notice("unreadable_times", text, values, NO_TIME))
    if not len(timeline.order):
        text = N_("No row has a time in {time}, and a unit if one is named.")
        raise InputError(Notice("no_times", text, values, NO_TIME))
    if not len(repeats := timeline.repeats):
        return timeline
    values["rows"] = tuple(str(row + 1) for row in (timeline.previous[repeats[0]], repeats[0]))
    if divided := timeline.separated(table):
        text = N_(
            "Rows {rows} have the same {time}, so neither comes first. {column} tells such rows "
            "apart: follow each of its groups separately."
        )
        remedy = Remedy(N_("Follow each separately"), {"within": divided.within})
        values["column"] = divided.within[-1]
        raise InputError(Notice("repeated_times", text, values, remedy))
    text = N_(
        "Rows {rows} have the same {time}, so neither comes first, and no column tells such rows "
        "apart. Remove or average the repeated rows."
    )
    raise InputError(Notice("repeated_times", text, values, NO_TIME))


def require_changes(timeline: Timeline) -> None:
    if np.count_nonzero(timeline.previous >= 0) < 2:
        text = N_("Fewer than two rows have an earlier row of their unit to change from.")
        raise InputError(Notice("too_few_changes", text, remedy=NO_TIME))


def find_timeline(table: Table, settings: Settings) -> Timeline | None:
    """Return the timeline that the settings name, or else that of the finest column of dates."""
    return table.remembered(_found_timeline, settings.time, settings.within)


def _found_timeline(table: Table, time: str | None, within: tuple[str, ...]) -> Timeline | None:
    if time:
        return Timeline.of(table, time, within)
    columns = table.variables
    dates = columns.names_where(columns.is_kind("date") & (columns.rules != PERSONAL.name))
    dates = dates[:MAX_COLUMNS_TRIED]
    if len(dates) > 1:
        dates = tuple(sorted(dates, key=lambda name: -table.frame[name].nunique()))
    for name in dates:
        timeline = Timeline.of(table, name, within)
        times = timeline.times[timeline.order]
        if 2 * len(times) > len(timeline.times) and len(pd.unique(times)) >= MIN_TIMES:
            return (timeline.separated(table) if len(timeline.repeats) else None) or timeline
    return None
