"""Passes over a source until the way it is read agrees with everything in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, Nn_, Notice, Value, refusal
from pca_core.tables.layout import Source, no_rows, unique_names
from pca_core.tables.meaning import (
    Codes,
    ColumnStats,
    Reason,
    Row,
    about_codes,
    about_roles,
    about_totals,
    find_codes,
    find_totals,
    not_measurements,
)
from pca_core.tables.numbers import (
    Chunk,
    Evidence,
    NumberFormat,
    ParseIssues,
    convert,
    decide,
    tidy,
)
from pca_core.tables.options import Role

MOST_PASSES = 3


@dataclass(frozen=True, eq=False)
class Survey:
    """What one pass saw."""

    evidence: Evidence
    issues: ParseIssues
    stats: ColumnStats

    def merge(self, later: "Survey") -> "Survey":
        return Survey(
            self.evidence.merge(later.evidence),
            self.issues.merge(later.issues),
            self.stats.merge(later.stats),
        )


def read_chunks(
    source: Source, number_format: NumberFormat
) -> Iterator[tuple[Chunk, Survey, float]]:
    for batch, done in source.batches(number_format.plain):
        chunk, issues = convert(batch, number_format)
        yield chunk, Survey(Evidence.of(batch), issues, ColumnStats.of(chunk)), done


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

    def settle(self, run: Callable[[NumberFormat], Survey | None]) -> tuple[NumberFormat, Survey]:
        """Read by a number format made from the first rows, and again if later rows overturn it."""
        first = next(self.source.batches(None), None)
        if first is None or not self.names:
            raise no_rows()
        number_format = self._decide(Evidence.of(first[0]))
        del first
        for passes in range(1, MOST_PASSES + 1):
            survey = run(number_format)
            if survey is None or not survey.stats.rows:
                raise no_rows()
            final = self._decide(survey.evidence)
            if final.reads_like(number_format, survey.evidence):
                return final, survey
            if passes < MOST_PASSES:
                number_format = final
        assert survey is not None
        return number_format, survey

    def _decide(self, evidence: Evidence) -> NumberFormat:
        return decide(evidence, self.names, self.roles, self.source.reading)

    def numeric_names(self, number_format: NumberFormat) -> list[str]:
        return [self.names[column] for column in np.flatnonzero(number_format.numeric).tolist()]

    @np.errstate(over="ignore", invalid="ignore")
    def judge(
        self, number_format: NumberFormat, stats: ColumnStats, totals: Sequence[Row] | None = None
    ) -> Verdict:
        """Given `totals`, the statistics is of the table without them."""
        reading, names = self.source.reading, self.numeric_names(number_format)
        written = [
            self.source.names[column] for column in np.flatnonzero(number_format.numeric).tolist()
        ]
        found = not_measurements(
            stats, written, bool(number_format.numeric[0]), any(self.source.names)
        )
        reasons = {at: reason for at, reason in found.items() if names[at] not in self.roles}
        measured = np.ones(len(names), bool)
        measured[list(reasons)] = False
        codes = find_codes(stats, measured) if reading.missing_codes else {}
        # A blank column without a name is only a trailing separator.
        measured &= (stats.count > 0) | np.array([bool(name) for name in written], bool)
        measured &= np.array([self.roles.get(name) != "supplementary" for name in names], bool)
        if totals is None:
            totals = find_totals(stats, measured, codes) if reading.totals != "none" else []
        return Verdict(reasons, measured, codes, totals)

    def notices(
        self,
        number_format: NumberFormat,
        survey: Survey,
        verdict: Verdict,
        row_name: Callable[[int], str],
    ) -> list[Notice]:
        names = self.numeric_names(number_format)
        reasons: dict[str, Reason] = {
            self.names[column]: "identifier" for column in np.flatnonzero(number_format.identifiers)
        }
        reasons |= {names[at]: reason for at, reason in verdict.reasons.items()}
        issues = survey.issues.without_rows({row.position for row in verdict.totals})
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
            *issues.about_lines(),
            *number_format.notices,
            *issues.about_strays(self.names, row_name),
            *about_codes(verdict.codes, names),
            *about_totals(verdict.totals),
            *about_roles(reasons),
        ]
