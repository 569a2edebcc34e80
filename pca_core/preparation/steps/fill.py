"""Estimates in place of missing cells."""

from dataclasses import dataclass, replace
from typing import ClassVar

import msgspec
import numpy as np

from pca_core.arrays import Floats
from pca_core.fitting import measured_sums
from pca_core.notices import N_, Nn_, Notice, Phrase, Share, refusal
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts
from pca_core.preparation.imputation import (
    TOLERANCE,
    TRIAL_TOLERANCE,
    Imputer,
    choose_rank,
    fit_imputer,
    in_fixed_order,
    mean_imputer,
    possible_values,
)
from pca_core.preparation.rows import InMemoryRows, RowSource
from pca_core.preparation.steps.step import Step
from pca_core.settings import MissingPolicy


@dataclass(frozen=True, eq=False)
class _Sums:
    totals: Floats
    weights: Floats

    @classmethod
    def of(cls, block: Block) -> "_Sums":
        return cls(*measured_sums(block.numbers, block.weights))

    def merge(self, later: "_Sums") -> "_Sums":
        return _Sums(self.totals + later.totals, self.weights + later.weights)


class Fill(Step, frozen=True, eq=False, tag="fill"):
    policy: MissingPolicy
    estimator: Imputer | None = None
    bounded: bool = False
    """Whether it gives only possible values, whatever the rows' order. That of 0.2.0 did not."""

    alters_values: ClassVar[bool] = False
    follows_shuffle: ClassVar[bool] = True

    @property
    def rank(self) -> int:
        """The components behind the estimates; 0 for column means."""
        return len(self.estimator.shrinkage) if self.estimator else 0

    def fit(self, rows: RowSource) -> Step | None:
        counts = rows.counts
        if not counts.missing[: len(counts.numeric_columns)].any():
            return None
        if self.policy == "mean":
            return self._by_means(rows)
        if self.policy == "auto" and not isinstance(rows, InMemoryRows):
            incomplete = counts.gaps["incomplete"]
            text = N_(
                "Only {share} of the rows are complete, because values are missing in {columns}. "
                "When streaming, choose --missing drop or --missing mean."
            )
            if not counts.dropping:
                text = N_(
                    "Fewer than two rows are complete, because values are missing in {columns}. "
                    "When streaming, choose --missing mean."
                )
            share = Share(1 - incomplete.rows / counts.rows)
            raise refusal(
                "missing_in_stream", text, share=share, columns=incomplete.touched_columns
            )
        block = rows.whole("--missing pca")
        rank = choose_rank(in_fixed_order(block.numbers) if self.bounded else block.numbers)
        return self._by_components(block, rank, TOLERANCE)

    def refit(self, rows: RowSource) -> Step:
        """Fit again at the same rank, since choosing it would cost many times the fill."""
        if not self.rank:
            return self._by_means(rows)
        return self._by_components(rows.whole("--missing pca"), self.rank, TRIAL_TOLERANCE)

    def _by_components(self, block: Block, rank: int, tolerance: float) -> Step:
        imputer = fit_imputer(block.numbers, rank, tolerance, block.weights)
        if self.bounded and len(imputer.shrinkage):
            imputer = msgspec.structs.replace(imputer, bounds=possible_values(block.numbers))
        return Fill(self.policy, imputer, self.bounded)

    def _by_means(self, rows: RowSource) -> Step:
        sums = rows.gather(_Sums.of)
        means = sums.totals / np.where(sums.weights > 0, sums.weights, 1)
        return Fill(self.policy, mean_imputer(means), self.bounded)

    def apply(self, block: Block) -> Block:
        missing = np.isnan(block.numbers)
        if self.estimator is None or not missing.any():
            return replace(block, invalid=None)
        filled = np.pad(missing, [(0, 0), (0, len(block.levels))])
        return replace(block.with_numbers(self.estimator.fill(block.numbers)), filled=filled)

    def describe(self) -> Phrase:
        if not self.rank:
            return Phrase(N_("Missing values were replaced by the variable's mean."))
        text = N_(
            "Missing values were imputed by regularised iterative PCA of rank {rank}, chosen by "
            "cross-validation."
        )
        return Phrase(text, {"rank": self.rank})

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        from_components = Nn_(
            "estimates from {count} component of the measured cells",
            "estimates from {count} components of the measured cells",
        )
        method = Phrase(from_components if self.rank else N_("column means"), {"count": self.rank})
        wording = Nn_(
            "In {count} row, {method} stand in for {cells} of {columns}. Row: {rows}.",
            "In {count} rows, {method} stand in for {cells} of {columns}. Rows: {rows}.",
        )
        values = after.filled.notice_values() | {"method": method}
        return (Notice("missing_filled", wording, values, before.dropping, "changed"),)
