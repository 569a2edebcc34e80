"""Passes over a source until the way it is read agrees with everything in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, Nn_, Notice, Value, refusal
from pca_core.tables.cells import tidy
from pca_core.tables.chunks import Chunk, convert
from pca_core.tables.codes import Codes, about_codes, find_codes
from pca_core.tables.header import unique_names
from pca_core.tables.layout import no_rows
from pca_core.tables.plan import Evidence, Plan, decide
from pca_core.tables.profile import Profile, Row
from pca_core.tables.remarks import Remarks
from pca_core.tables.roles import Reason, about_roles, not_measurements
from pca_core.tables.source import Source
from pca_core.tables.table import Role
from pca_core.tables.totals import about_totals, find_totals

MOST_PASSES = 3


@dataclass(frozen=True, eq=False)
class Survey:
    """What one pass saw."""

    evidence: Evidence
    remarks: Remarks
    profile: Profile

    def merge(self, later: "Survey") -> "Survey":
        return Survey(
            self.evidence.merge(later.evidence),
            self.remarks.merge(later.remarks),
            self.profile.merge(later.profile),
        )


def read_chunks(source: Source, plan: Plan) -> Iterator[tuple[Chunk, Survey, float]]:
    for batch, done in source.batches(plan.plain):
        chunk, remarks = convert(batch, plan)
        yield chunk, Survey(Evidence.of(batch), remarks, Profile.of(chunk)), done


@dataclass(frozen=True, eq=False)
class Verdict:
    """Everything that was decided about the numeric columns and the rows."""

    reasons: Mapping[int, Reason]
    measured: Mask
    codes: Codes
    totals: Sequence[Row]


class Surveyor:
    """Applies the reading rules to one source's columns, wherever its rows are kept."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.names, self._repeated = unique_names(source.names)

    @cached_property
    def roles(self) -> dict[str, Role]:
        """Those that the format or the person settled."""
        known = set(self.names)
        chosen = {
            name if name in known else tidy(str(name)): role
            for name, role in self.source.reading.roles.items()
        }
        if unknown := tuple(name for name in chosen if name not in known):
            raise refusal(
                "unknown_role_column",
                N_("No column is called {unknown}. The table has {columns}."),
                unknown=unknown,
                columns=tuple(self.names),
            )
        return {**self.source.roles, **chosen}

    def settle(self, run: Callable[[Plan], Survey | None]) -> tuple[Plan, Survey]:
        """Read by a plan made from the first rows, and again if later rows overturn it."""
        first = next(self.source.batches(None), None)
        if first is None or not self.names:
            raise no_rows()
        plan = self._decide(Evidence.of(first[0]))
        del first
        for passes in range(1, MOST_PASSES + 1):
            survey = run(plan)
            if survey is None or not survey.profile.rows:
                raise no_rows()
            final = self._decide(survey.evidence)
            if final.reads_like(plan, survey.evidence):
                return final, survey
            if passes < MOST_PASSES:
                plan = final
        assert survey is not None
        return plan, survey

    def _decide(self, evidence: Evidence) -> Plan:
        return decide(evidence, self.names, self.roles, self.source.reading)

    def numeric_names(self, plan: Plan) -> list[str]:
        return [self.names[column] for column in np.flatnonzero(plan.numeric).tolist()]

    @np.errstate(over="ignore", invalid="ignore")
    def judge(self, plan: Plan, profile: Profile, totals: Sequence[Row] | None = None) -> Verdict:
        """Given `totals`, the profile is of the table without them."""
        reading, names = self.source.reading, self.numeric_names(plan)
        written = [self.source.names[column] for column in np.flatnonzero(plan.numeric).tolist()]
        found = not_measurements(profile, written, bool(plan.numeric[0]), any(self.source.names))
        reasons = {at: reason for at, reason in found.items() if names[at] not in self.roles}
        measured = np.ones(len(names), bool)
        measured[list(reasons)] = False
        codes = find_codes(profile, measured) if reading.missing_codes else {}
        # A blank column without a name is only a trailing separator.
        measured &= (profile.count > 0) | np.array([bool(name) for name in written], bool)
        measured &= np.array([self.roles.get(name) != "supplementary" for name in names], bool)
        if totals is None:
            totals = find_totals(profile, measured, codes) if reading.totals != "none" else []
        return Verdict(reasons, measured, codes, totals)

    def notices(
        self, plan: Plan, survey: Survey, verdict: Verdict, row_name: Callable[[int], str]
    ) -> list[Notice]:
        names = self.numeric_names(plan)
        reasons: dict[str, Reason] = {
            self.names[column]: "identifier" for column in np.flatnonzero(plan.identifiers)
        }
        reasons |= {names[at]: reason for at, reason in verdict.reasons.items()}
        remarks = survey.remarks.without_rows({row.position for row in verdict.totals})
        notices = list(self.source.notices)
        if self._repeated:
            text = Nn_(
                "Several columns are called {names}. They were numbered to tell them apart.",
                "Several columns share the names {names}. They were numbered to tell them apart.",
            )
            values: dict[str, Value] = {
                "count": len(self._repeated),
                "names": tuple(self._repeated),
            }
            notices.append(Notice("repeated_names", text, values))
        return [
            *notices,
            *remarks.about_lines(),
            *plan.notices,
            *remarks.about_strays(self.names, row_name),
            *about_codes(verdict.codes, names),
            *about_totals(verdict.totals),
            *about_roles(reasons),
        ]
