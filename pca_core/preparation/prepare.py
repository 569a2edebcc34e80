"""A table and its settings become the matrix to decompose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress, takewhile
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.fitting import fit
from pca_core.notices import N_, InputError, Notice, refusal
from pca_core.preparation.block import Block
from pca_core.preparation.odd_rows import OddRows, are_odd, require_searchable
from pca_core.preparation.row_filter import RowFilter, earlier_filter_notices
from pca_core.preparation.rows import InMemoryRows, RowSource
from pca_core.preparation.selection import chosen_columns, select
from pca_core.preparation.steps import (
    BlanksAreZeros,
    Changes,
    Fill,
    Indicators,
    Log,
    RemoveEffect,
    ReplaceZeros,
    Step,
    steps_for,
    timeline_notices,
    with_known_effects,
)
from pca_core.preparation.timeline import Timeline, chosen_timeline, require_changes
from pca_core.preparation.weighting import weighted_block, weights_notice
from pca_core.progress import Progress
from pca_core.settings import Settings
from pca_core.tables import MAX_CELLS, Schema, Table, Variables, spelling_notices

StepType = TypeVar("StepType", bound=Step)


@dataclass(frozen=True, eq=False)
class Preparation:
    """The columns that are taken from a table, and the fitted steps that they go through."""

    inputs: tuple[str, ...]
    categories: tuple[str, ...] = ()
    """Those of the inputs that are not numbers."""
    steps: tuple[Step, ...] = ()
    standardize: bool = True
    """Whether the model that follows must scale the columns itself."""
    where: tuple[str, ...] = ()
    """The filter that chose the fitted rows, in words fit to pass on. New rows need not meet it."""
    weights: str | None = None
    """The column that weighted the fitted rows. New rows need none."""

    @property
    def needed_columns(self) -> tuple[str, ...]:
        """The inputs, and any columns that say which row follows which, or its batch."""
        changes, removal = self.step(Changes), self.step(RemoveEffect)
        effects = (term.name for term in removal.effects) if removal else ()
        ordering = (changes.time, *changes.within) if changes else ()
        return tuple(dict.fromkeys((*self.inputs, *filter(None, ordering), *effects)))

    @property
    def covariates(self) -> tuple[str, ...]:
        removal = self.step(RemoveEffect)
        return removal.names if removal else ()

    def step(self, kind: type[StepType]) -> StepType | None:
        return next((step for step in self.steps if isinstance(step, kind)), None)

    def block_of(self, table: Table, rows: Mask | None = None) -> Block:
        """Return the table's rows, or the marked ones, as the first step takes them.

        A row with no earlier one to change from is not among them.
        """
        to_block = partial(
            Block.of, columns=self.inputs, categories=self.categories, covariates=self.covariates
        )
        if changes := self.step(Changes):
            timeline = changes.timeline(table)
            wanted = (timeline.previous >= 0) & (True if rows is None else rows)
            block = changes.of(timeline, to_block, table).take(wanted)
        else:
            block = to_block(table if rows is None else replace(table, frame=table.frame[rows]))
        blanks = self.step(BlanksAreZeros)
        return blanks.apply(block) if blanks else block

    def apply(self, block: Block) -> Block:
        """Apply every step. A cell that a step cannot take becomes a gap."""
        for step in self.steps:
            block = step.apply(block)
        return block

    @property
    def invertible(self) -> bool:
        """Whether `invert` reaches the table's own units."""
        return all(step.invertible for step in self.steps)

    @property
    def mixes_columns(self) -> bool:
        return any(step.mixes_columns for step in self.steps)

    @property
    def scales(self) -> bool:
        return any(step.scales for step in self.steps)

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        """Undo the steps, from the last back to the first that cannot be undone."""
        width, values = len(self._numeric(columns)), values.copy("K") if self.steps else values
        for step in takewhile(lambda step: step.invertible, reversed(self.steps)):
            # The steps before the indicators never saw them.
            seen = slice(None if isinstance(step, Indicators) else width)
            values[..., seen] = step.invert(values[..., seen], columns[seen])
        return values

    def logged(self, columns: Sequence[str]) -> tuple[str, ...]:
        """Return those of the prepared `columns` that hold logarithms."""
        log, numeric = self.step(Log), self._numeric(columns)
        return tuple(compress(numeric, log.applies_to(numeric))) if log else ()

    def variables(self, schema: Schema, columns: Sequence[str]) -> Variables:
        """Describe the prepared `columns` of a table with this `schema`."""
        numeric, indicators = schema.variables.select(self._numeric(columns)), self.step(Indicators)
        return numeric + indicators.variables if indicators else numeric

    def _numeric(self, columns: Sequence[str]) -> Sequence[str]:
        indicators = self.step(Indicators)
        return columns[: len(indicators.spread)] if indicators else columns

    def refit(self, block: Block) -> tuple["Preparation", Block]:
        """Learn every step again from a resample or a fold, and give those rows as prepared."""
        steps = []
        for step in self.steps:
            steps.append(step.refit(InMemoryRows(block)))
            block = steps[-1].apply(block)
        return Preparation(self.inputs, self.categories, tuple(steps), self.standardize), block


@dataclass(frozen=True, eq=False)
class Prepared:
    preparation: Preparation
    selected: RowSource
    """Before any step."""
    rows: RowSource
    notices: tuple[Notice, ...]
    wanted: RowSource | None = None
    """Before any row was left out for its gaps."""
    odd: OddRows | None = None
    filtered: NDArray[np.intp] | None = None
    """With a timeline, the positions that pass the filter, whether or not they have a change."""


@dataclass(frozen=True, eq=False)
class Matrix:
    """The complete numbers that are decomposed, and where in the table they came from."""

    preparation: Preparation
    source: Block
    """The same rows before any step."""
    block: Block
    notices: tuple[Notice, ...]
    wanted_rows: NDArray[np.intp]
    """The positions of `rows`, and of those that were left out for their gaps, or as odd."""
    timeline: Timeline | None = None
    """That of these rows, if the settings name a time, units or changes."""
    odd: OddRows | None = None
    """What a robust fit set aside; None for an ordinary one."""

    @property
    def odd_rows(self) -> NDArray[np.intp]:
        return self.odd.rows if self.odd else self.rows[:0]

    @property
    def weights(self) -> Floats | None:
        """One for each row; None without a column of weights."""
        return self.block.weights

    @property
    def values(self) -> Floats:
        return self.block.values

    @property
    def rows(self) -> NDArray[np.intp]:
        """Positions in the table."""
        return self.block.rows

    @property
    def columns(self) -> tuple[str, ...]:
        return self.block.columns

    @property
    def filled(self) -> Mask | None:
        return self.block.filled

    @cached_property
    def logged(self) -> tuple[str, ...]:
        return self.preparation.logged(self.columns)

    @property
    def fill_rank(self) -> int | None:
        """The components behind the filled cells; 0 for column means."""
        fill = self.preparation.step(Fill)
        return fill.rank if fill else None

    def measured(self) -> Floats:
        """The values with NaN back in the filled cells."""
        return self.block.measured()

    def amounts(self, column: str) -> Floats:
        """A numeric input as it was read, but for what stands in for its blanks and zeros."""
        zeros = self.preparation.step(ReplaceZeros)
        source = zeros.apply(self.source) if zeros else self.source
        return source.numbers[:, source.columns.index(column)]

    def in_own_units(self, values: Floats) -> Floats:
        """Undo what can be undone in rows that are laid out like `values`."""
        return self.preparation.invert(values, self.columns)


def prepare_rows(
    schema: Schema,
    total: int,
    rows_of: Callable[[Callable[[Table], Block]], RowSource],
    settings: Settings,
    progress: Progress | None = None,
    trial: bool = False,
    timeline: Timeline | None = None,
) -> Prepared:
    """Every decision about a table of `total` rows, whether it is in memory or streams past.

    `rows_of` is told how a piece of the table becomes a block. A `trial` fills with means.
    Changes need the whole table's `timeline`.
    """
    if not total:
        raise refusal("empty_table", N_("The table has no rows of values. Add at least two."))
    columns, categories = chosen_columns(schema, settings)
    wanted = steps_for(settings, bool(categories))
    if trial:
        wanted = [Fill("mean") if isinstance(step, Fill) else step for step in wanted]
    row_filter = RowFilter.of(settings.where, schema, rows_of)
    to_block = partial(
        Block.of, columns=columns, categories=categories, covariates=settings.covariates
    )
    if settings.weights:
        to_block = partial(weighted_block, to_block, settings.weights)
    if timeline and isinstance(changes := wanted[0], Changes):
        to_block = partial(changes.of, timeline, to_block)
    rows = filtered = rows_of(partial(row_filter.block, to_block))
    if timeline and settings.changes:
        rows = rows.then(lambda block: block.take(timeline.previous[block.rows] >= 0))
    row_filter.require_rows(rows)
    notices = (*earlier_filter_notices(schema), *row_filter.notices(filtered, total))
    if settings.remove_effect:
        rows, without_effect = with_known_effects(rows, settings.remove_effect)
        notices += without_effect
    if settings.missing == "zero":
        notices += BlanksAreZeros.blank_notices(rows.counts)
        rows = rows.then(BlanksAreZeros().apply)
    selection = select(rows, total, settings, any(step.mixes_columns for step in wanted))
    row_filter.require_rows(selection.rows)
    prepared = _fit_in_order(selection.rows, wanted, settings, progress)
    if settings.robust:
        require_searchable(selection.rows.whole("--robust"))
        prepared = prepared if trial else _without_odd_rows(prepared, wanted, settings)
    where = (*schema.where, *row_filter.described(shareable=True))
    preparation = replace(prepared.preparation, where=where, weights=settings.weights)
    if weights := selection.counts.weights:
        notices += (weights_notice(weights, settings.weights or "", schema),)
    notices = (*notices, *selection.notices, *prepared.notices)
    prepared = replace(prepared, preparation=preparation, notices=notices, wanted=selection.wanted)
    return replace(prepared, filtered=filtered.whole("--changes").rows) if timeline else prepared


def _without_odd_rows(every: Prepared, wanted: Sequence[Step], settings: Settings) -> Prepared:
    """Find the odd rows, and learn the steps from the others alone."""
    source, block = every.selected.whole("--robust"), every.rows.whole("--robust")
    ordinary = fit(block.values, every.preparation.standardize, weights=block.weights)

    def without(odd: Mask) -> Prepared:
        return _fit_in_order(InMemoryRows(source.take(~odd)), wanted, settings)

    removal = every.preparation.step(RemoveEffect)
    odd = are_odd(block.values, removal.batches(block, protected=False) if removal else None)
    regular = without(odd) if odd.any() else every
    if odd.any() and any(step.follows_shuffle for step in every.preparation.steps):
        # The odd rows had a say in the fill, the effects and the choice of columns.
        regular = without(odd := are_odd(regular.preparation.apply(source).values))
    return replace(regular, odd=OddRows(source.rows[odd], replace(ordinary, columns=block.columns)))


def fit_steps(rows: Block, settings: Settings) -> Preparation:
    """Fit the steps alone, on rows and columns that are already chosen."""
    wanted = steps_for(settings, bool(rows.levels))
    return _fit_in_order(InMemoryRows(rows), wanted, settings).preparation


def _fit_in_order(
    selected: RowSource,
    wanted: Sequence[Step],
    settings: Settings,
    progress: Progress | None = None,
) -> Prepared:
    rows, notices, steps = selected, list[Notice](), []
    for done, unfitted in enumerate(wanted):
        if progress:
            progress(done / len(wanted))
        if (step := unfitted.fit(rows)) is None:
            continue
        before, rows = rows, rows.then(step.apply)
        if rows.counts.invalid.rows:
            raise InputError(step.refusal(before, rows.counts.invalid, settings))
        notices += step.notices(before.counts, rows.counts)
        steps.append(step)
    counts = selected.counts
    standardize = settings.standardize and not any(step.scales for step in steps)
    preparation = Preparation(counts.columns, tuple(counts.levels), tuple(steps), standardize)
    return Prepared(preparation, selected, rows, tuple(notices))


def prepare(table: Table, settings: Settings, progress: Progress | None = None) -> Matrix:
    """`prepare_rows` for a table in memory."""
    found, timeline = _prepare_in_memory(table, settings, progress)
    notices = (*spelling_notices(table, found.preparation.categories), *found.notices)
    source, wanted = found.selected.whole(""), (found.wanted or found.selected).whole("")
    if timeline and settings.changes and found.filtered is not None:
        notices = (*timeline_notices(table, settings, timeline, found.filtered), *notices)
    own = timeline and timeline.take(source.rows)
    return Matrix(
        found.preparation, source, found.rows.whole(""), notices, wanted.rows, own, found.odd
    )


def check_settings(table: Table, settings: Settings) -> None:
    """Raise the InputError that `prepare` would, in less time."""
    _prepare_in_memory(table, settings, trial=True)


def cells_to_prepare(table: Table, settings: Settings) -> int:
    """Return about how many cells the matrix will have, with one column for each level."""
    columns = table.variables
    chosen = columns.is_kind("category") | (settings.categories & table.schema.optional_categories)
    categories = table.frame[list(columns.names_where(chosen))]
    cells = table.frame.size + len(table.frame) * int(categories.nunique().sum())
    return min(cells, MAX_CELLS)


def _prepare_in_memory(
    table: Table, settings: Settings, progress: Progress | None = None, trial: bool = False
) -> tuple[Prepared, Timeline | None]:
    def rows_of(to_block: Callable[[Table], Block]) -> RowSource:
        return InMemoryRows(to_block(table))

    timeline, total = None, len(table.frame)
    if total and (settings.changes or settings.time or settings.within):
        chosen_columns(table.schema, settings)  # Refuses a column that the table lacks.
        timeline = chosen_timeline(table, settings.time, settings.within)
        if settings.changes:
            require_changes(timeline)
    return prepare_rows(table.schema, total, rows_of, settings, progress, trial, timeline), timeline
