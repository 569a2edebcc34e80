"""Going through the files, here or elsewhere, until the reading is settled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import TypeVar

from pca_core.streaming.parts import Part, Progress, shares, stretch
from pca_core.streaming.tally import Recipe, Tally, tally
from pca_core.tables import ColumnStats, NumberFormat, Row, Survey, Surveyor, Verdict

Result = TypeVar("Result")


class Passes:
    """Reads the parts one after another in this process."""

    def __init__(self, parts: list[Part], progress: Progress | None = None) -> None:
        self.parts = parts
        self._progress = progress
        self._done = 0.0

    def each(
        self, work: Callable[[Part, Progress | None], Result], last: bool = False
    ) -> list[Result]:
        # How many passes there will be is not known, so each takes half of what is left.
        start, self._done = self._done, 1.0 if last else (self._done + 1) / 2
        progress = stretch(self._progress, start, self._done)
        return [work(part, its) for part, its in shares(self.parts, progress)]

    def tally(self, recipe: Recipe) -> Tally:
        return reduce(Tally.merge, self.each(partial(tally, recipe=recipe), last=True))


def settle(passes: Passes, surveyor: Surveyor) -> tuple[NumberFormat, Survey, Verdict, ColumnStats]:
    """The number format, what it found, and the statistics without the total rows."""
    surveys: list[Survey | None] = []

    def run(number_format: NumberFormat) -> Survey | None:
        surveys[:] = passes.each(partial(Part.survey, number_format=number_format))
        found = [survey for survey in surveys if survey]
        return reduce(Survey.merge, found) if found else None

    number_format, survey = surveyor.settle(run)
    verdict = surveyor.judge(number_format, survey.stats)
    totals: list[Row] = []
    start = 0
    for at, seen in enumerate(surveys):
        if seen is None:
            continue
        # Each file may end with a total of its own.
        own = surveyor.judge(number_format, seen.stats).totals
        rows = {row.position + start: row for row in own}
        end = start + seen.stats.rows
        rows |= {row.position: row for row in verdict.totals if start <= row.position < end}
        totals += [row._replace(position=position) for position, row in rows.items()]
        passes.parts[at] = replace(passes.parts[at], totals=tuple(row - start for row in rows))
        start = end
    if not totals:
        return number_format, survey, verdict, survey.stats
    stats = reduce(
        ColumnStats.merge,
        filter(None, passes.each(partial(Part.stats, number_format=number_format))),
    )
    return number_format, survey, surveyor.judge(number_format, stats, totals), stats
