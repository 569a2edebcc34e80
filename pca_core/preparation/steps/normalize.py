"""Removing what differs from row to row for no reason of interest: depth, dilution, baseline."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import msgspec
import numpy as np

from pca_core.arrays import Floats, Mask, subset
from pca_core.fitting import ROUNDING_SPREAD
from pca_core.notices import N_, InputError, Notice, Phrase, Remedy
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts, MarkedCells
from pca_core.preparation.rows import RowSource
from pca_core.preparation.steps.ranges import Ranges
from pca_core.preparation.steps.step import Step
from pca_core.settings import Normalization, Settings

NO_NORMALIZING = Remedy(N_("Do not normalize"), {"normalize": None})
MAX_FAILED_SHARE = 0.25
"""Up to this share of refused rows are failed samples; with more, the method does not suit."""


@dataclass(frozen=True)
class NormalizationText:
    title: str
    sentence: str
    requirement: str


NORMALIZATION_WORDING: Mapping[Normalization, NormalizationText] = {
    "sum": NormalizationText(
        N_("each row over its total"),
        N_("Each observation was divided by its total."),
        N_("dividing by a row's total needs a total above zero"),
    ),
    "median": NormalizationText(
        N_("each row over its median"),
        N_("Each observation was divided by its median."),
        N_("dividing by a row's median needs a median above zero"),
    ),
    "pqn": NormalizationText(
        N_("probabilistic quotients (PQN)"),
        N_(
            "Observations were normalized by probabilistic quotients: each was divided by its "
            "total, then by the median of its quotients to the variables' medians."
        ),
        N_("probabilistic quotients need most of a row to be above zero"),
    ),
    "ratios": NormalizationText(
        N_("size factors"),
        N_(
            "Each observation was divided by its size factor, the median of its ratios to the "
            "geometric means of the variables that have no zero."
        ),
        N_("a size factor needs most of a row to be above zero"),
    ),
    "snv": NormalizationText(
        N_("standard normal variate (SNV)"),
        N_("Each observation was centred and divided by its own standard deviation (SNV)."),
        N_("SNV needs a row whose values differ"),
    ),
    "clr": NormalizationText(
        N_("centred log-ratios"),
        N_("Observations were replaced by their centred log-ratios."),
        N_("log-ratios need values above zero"),
    ),
    "hellinger": NormalizationText(
        N_("Hellinger"),
        N_(
            "Values were replaced by the square root of their share of the row's total (Hellinger)."
        ),
        N_("the Hellinger transformation needs a total above zero and no negative value"),
    ),
}


class Normalize(Step, frozen=True, eq=False, tag="normalize"):
    method: Normalization
    offset: float = 0.0
    """Added before the logarithms of `clr`."""
    reference: Floats = msgspec.field(default_factory=lambda: np.empty(0))
    """The typical row that `pqn` and `ratios` compare with; 0 where a column takes no part."""

    mixes_columns: ClassVar[bool] = True

    @np.errstate(divide="ignore", invalid="ignore")
    def fit(self, rows: RowSource) -> Step:
        if self.method not in ("pqn", "ratios"):
            return self
        values = rows.whole(f"--normalize {self.method}").numbers
        # A row of zeros is refused by name later, and must not spoil the reference first.
        values = subset(values, _by_row(np.sum, np.nansum, values)[:, 0] > 0, 0)
        if self.method == "pqn":
            shares = values / _by_row(np.sum, np.nansum, values)
            reference = _by_row(np.median, np.nanmedian, shares.T)[:, 0]
        else:
            counted, reference = np.flatnonzero((values > 0).all(axis=0)), np.zeros(values.shape[1])
            reference[counted] = np.exp(np.log(subset(values, counted, 1)).mean(axis=0))
        reference = np.where(reference > 0, reference, 0.0)
        if not reference.any():
            text = N_(
                "Every column has zeros or gaps, so the rows cannot be compared column by column. "
                "Divide each row by its total instead."
            )
            remedy = Remedy(N_("Divide by the total"), {"normalize": "sum"})
            raise InputError(Notice("no_reference", text, remedy=remedy))
        return Normalize(self.method, self.offset, reference)

    @np.errstate(divide="ignore", invalid="ignore")
    def apply(self, block: Block) -> Block:
        values = block.numbers
        result = self._normalized(values)
        if np.isfinite(result.sum()):
            return block.with_numbers(result)
        invalid: Mask = ~np.isfinite(result) & ~np.isnan(values)
        return block.with_numbers(np.where(invalid, np.nan, result), invalid)

    def _normalized(self, values: Floats) -> Floats:
        """Return the normalized values, which are not finite wherever the method does not apply."""
        if self.method == "snv":
            mean = _by_row(np.mean, np.nanmean, values)
            centred = values - mean
            cells = np.count_nonzero(~np.isnan(values), axis=1, keepdims=True)
            spread = np.sqrt(_by_row(np.sum, np.nansum, centred**2) / (cells - 1))
            centred /= np.where(spread > ROUNDING_SPREAD * np.abs(mean), spread, np.nan)
            return centred
        if self.method == "clr":
            logs = np.log(np.where(values + self.offset > 0, values + self.offset, np.nan))
            return np.subtract(logs, _by_row(np.mean, np.nanmean, logs))
        size = self._sizes(values)
        shares: Floats = values / np.where(size > 0, size, np.nan)
        return np.sqrt(shares) if self.method == "hellinger" else shares

    def _sizes(self, values: Floats) -> Floats:
        if self.method in ("sum", "hellinger"):
            return _by_row(np.sum, np.nansum, values)
        if self.method == "median":
            return _by_row(np.median, np.nanmedian, values)
        used = self.reference > 0
        quotients = subset(values, used, 1) / self.reference[used]
        if self.method == "pqn":
            # The row's total cancels, so it need not be divided out first.
            return _by_row(np.median, np.nanmedian, quotients)
        return np.exp(_by_row(np.median, np.nanmedian, np.log(quotients)))

    def describe(self) -> Phrase:
        if self.method == "clr" and self.offset:
            text = N_(
                "Observations were replaced by their centred log-ratios, after adding {offset}."
            )
            return Phrase(text, {"offset": self.offset})
        return Phrase(NORMALIZATION_WORDING[self.method].sentence)

    def title(self) -> Phrase:
        return Phrase(NORMALIZATION_WORDING[self.method].title)

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        incomplete = before.gaps["incomplete"]
        if not incomplete.rows or self.method not in ("sum", "hellinger"):
            return ()
        text = N_("These rows have gaps, so their totals are too small: {rows}.")
        remedy = before.dropping or Remedy(N_("Count them as zeros"), {"missing": "zero"})
        return (Notice("totals_with_gaps", text, incomplete.notice_values(), remedy, "doubt"),)

    def requirement(self) -> Phrase:
        return Phrase(NORMALIZATION_WORDING[self.method].requirement)

    def refusal(self, before: RowSource, invalid: MarkedCells, settings: Settings) -> Notice:
        if self.method == "clr" and (
            zeros := before.gather(Ranges.of).zeros_notice("clr_refused", invalid)
        ):
            return zeros
        remedy = NO_NORMALIZING
        if invalid.rows <= MAX_FAILED_SHARE * before.counts.rows:
            refused = before.then(self.apply).gather(_Refused.of).rows
            remedy = Remedy(N_("Leave out"), {"left_out_rows": (*settings.left_out_rows, *refused)})
        return replace(Step.refusal(self, before, invalid, settings), remedy=remedy)


@dataclass(frozen=True)
class _Refused:
    rows: tuple[int, ...]
    """Positions in the table."""

    @classmethod
    def of(cls, block: Block) -> "_Refused":
        if block.invalid is None:
            return cls(())
        return cls(tuple(block.rows[block.invalid.any(axis=1)].tolist()))

    def merge(self, later: "_Refused") -> "_Refused":
        return _Refused(self.rows + later.rows)


def _by_row(
    plain: Callable[..., Floats], skipping: Callable[..., Floats], values: Floats
) -> Floats:
    """A statistic of each row's measured cells, as a column. Skipping gaps is the slow way."""
    if not values.size:
        return np.full((len(values), 1), np.nan)
    found = plain(values, axis=1, keepdims=True)
    incomplete = np.flatnonzero(np.isnan(found[:, 0]))
    incomplete = incomplete[~np.isnan(values[incomplete]).all(axis=1)]
    if len(incomplete):
        found[incomplete] = skipping(values[incomplete], axis=1, keepdims=True)
    return found
