"""Each row's change from the one before it."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.notices import N_, Nn_, Notice, Phrase, Remedy, Value
from pca_core.preparation.block import Block
from pca_core.preparation.counts import MarkedCells
from pca_core.preparation.rows import RowSource
from pca_core.preparation.steps.step import Step
from pca_core.preparation.timeline import Positions, Timeline, chosen_timeline, find_timeline
from pca_core.settings import ChangeKind, Settings
from pca_core.tables import Table

CHANGE_TITLES: Mapping[ChangeKind, str] = {
    "difference": N_("differences"),
    "percent": N_("percent changes"),
    "log": N_("log changes"),
}
_FORMULAS = {"difference": "x − x₋₁", "percent": "100(x/x₋₁ − 1)", "log": "ln(x/x₋₁)"}
MIN_PANEL_FILL = 0.5
"""Where units share this many of their times, one that a unit lacks is a gap in its series."""


class Changes(Step, frozen=True, eq=False, tag="changes"):
    """A change needs other rows, so `of` takes it from the whole table, before any is left out.

    In its place among the steps, it only refuses the changes that do not exist.
    """

    kind: ChangeKind
    time: str | None = None
    within: tuple[str, ...] = ()
    blanks_are_zeros: bool = False

    def timeline(self, table: Table) -> Timeline:
        return chosen_timeline(table, self.time, self.within)

    def levels(self, block: Block) -> Floats:
        return np.nan_to_num(block.numbers) if self.blanks_are_zeros else block.numbers

    @np.errstate(divide="ignore", invalid="ignore", over="ignore")
    def of(self, timeline: Timeline, to_block: Callable[[Table], Block], table: Table) -> Block:
        """Return every row's changes: NaN without both cells, and infinite where undefined."""
        block = to_block(table)
        now = self.levels(block)
        before = np.take(now.T, timeline.previous, axis=1).T
        before[timeline.previous < 0] = np.nan
        if self.kind == "difference":
            return block.with_numbers(np.subtract(now, before, out=before))
        # A gap in either cell leaves a gap, whatever the other holds.
        if self.kind == "log":
            undefined = np.minimum(now, before) <= 0
            changes = np.log(np.divide(now, before, out=before), out=before)
        else:
            undefined = (before == 0) & ~np.isnan(now)
            changes = 100 * (now / before - 1)
        changes[undefined] = np.inf
        return block.with_numbers(changes)

    def apply(self, block: Block) -> Block:
        undefined = np.isinf(block.numbers)
        if not undefined.any():
            return replace(block, invalid=None)
        return block.with_numbers(np.where(undefined, np.nan, block.numbers), undefined)

    def requirement(self) -> Phrase:
        if self.kind == "log":
            return Phrase(N_("a log change needs two values above zero"))
        return Phrase(N_("a percent change cannot start from zero"))

    def refusal(self, before: RowSource, invalid: MarkedCells, settings: Settings) -> Notice:
        text = N_("In {columns}, these rows have no change, because {reason}: {rows}.")
        values = invalid.notice_values() | {"reason": self.requirement()}
        remedy = Remedy(N_("Use differences"), {"changes": "difference"})
        return Notice("changes_refused", text, values, remedy)

    def title(self) -> Phrase:
        return Phrase(CHANGE_TITLES[self.kind])

    def describe(self) -> Phrase:
        order = Phrase(N_("in the order of {time}"), {"time": self.time or ""})
        values: dict[str, Value] = {
            "changes": self.title(),
            "formula": Phrase(_FORMULAS[self.kind]),
            "order": order if self.time else Phrase(N_("in the order of the file")),
            "within": self.within,
        }
        if self.within:
            text = N_("Values were replaced by {changes}, {formula}, {order} within each {within}.")
            return Phrase(text, values)
        return Phrase(N_("Values were replaced by {changes}, {formula}, {order}."), values)


def timeline_notices(
    table: Table, settings: Settings, timeline: Timeline, chosen: Positions
) -> tuple[Notice, ...]:
    """Account for `chosen` rows without a change, and doubt changes between unlikely neighbours."""
    first = chosen[timeline.previous[chosen] < 0]
    wording = Nn_(
        "{count} row has no earlier row to change from, and was left out: {rows}.",
        "{count} rows have no earlier row to change from, and were left out: {rows}.",
    )
    values: dict[str, Value] = {"count": len(first), "rows": table.listed_rows(first)}
    doubt = (_skipped_times if timeline.time else _order)(table, settings, timeline)
    left_out = Notice("first_rows", wording, values, level="changed") if len(first) else None
    return tuple(filter(None, [left_out, doubt]))


def _order(table: Table, settings: Settings, timeline: Timeline) -> Notice | None:
    dated = find_timeline(table, settings)
    if dated is None or len(dated.repeats) or np.array_equal(dated.previous, timeline.previous):
        return None
    text = N_("Changes were taken down the file, where the rows do not follow on in {time}.")
    remedy = Remedy(N_("Order them by it"), dated.as_settings())
    return Notice("changes_out_of_order", text, {"time": dated.time or ""}, remedy, "doubt")


def _skipped_times(table: Table, settings: Settings, timeline: Timeline) -> Notice | None:
    if not timeline.within:
        return None
    ranks, distinct = pd.factorize(timeline.times, sort=True)
    skips = np.flatnonzero((timeline.previous >= 0) & (ranks - ranks[timeline.previous] > 1))
    skips = skips[~np.isin(skips, settings.left_out_rows)]
    cells = len(distinct) * (timeline.units.max() + 1)
    if not len(skips) or len(timeline.order) < MIN_PANEL_FILL * cells:
        return None
    text = N_("These changes span a {time} that other units have and theirs lacks: {rows}.")
    values: dict[str, Value] = {"time": timeline.time or "", "rows": table.listed_rows(skips)}
    left_out = {"left_out_rows": (*settings.left_out_rows, *skips.tolist())}
    return Notice("changes_span_gaps", text, values, Remedy(N_("Leave out"), left_out), "doubt")
