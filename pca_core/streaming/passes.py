"""Going through the files, here or elsewhere, until the reading is settled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import TypeVar

from pca_core.streaming.parts import Part, Progress, shares, stretch
from pca_core.streaming.tally import Recipe, Tally, tally
from pca_core.tables.plan import Plan
from pca_core.tables.profile import Profile, Row
from pca_core.tables.survey import Survey, Surveyor, Verdict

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


def settle(passes: Passes, surveyor: Surveyor) -> tuple[Plan, Survey, Verdict, Profile]:
    """The plan and what it found, and the profile of the table without its total rows."""
    surveys: list[Survey | None] = []

    def run(plan: Plan) -> Survey | None:
        surveys[:] = passes.each(partial(Part.survey, plan=plan))
        found = [survey for survey in surveys if survey]
        return reduce(Survey.merge, found) if found else None

    plan, survey = surveyor.settle(run)
    verdict = surveyor.judge(plan, survey.profile)
    totals: list[Row] = []
    start = 0
    for at, seen in enumerate(surveys):
        if seen is None:
            continue
        # Each file may end with a total of its own.
        own = surveyor.judge(plan, seen.profile).totals
        rows = {row.position + start: row for row in own}
        end = start + seen.profile.rows
        rows |= {row.position: row for row in verdict.totals if start <= row.position < end}
        totals += [row._replace(position=position) for position, row in rows.items()]
        passes.parts[at] = replace(passes.parts[at], totals=tuple(row - start for row in rows))
        start = end
    if not totals:
        return plan, survey, verdict, survey.profile
    profile = reduce(Profile.merge, filter(None, passes.each(partial(Part.profile, plan=plan))))
    return plan, survey, surveyor.judge(plan, profile, totals), profile
