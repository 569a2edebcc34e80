"""How many components to keep."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.arrays import Floats
from pca_core.fitting import Model
from pca_core.notices import N_, Phrase, Share, Value
from pca_core.settings import Settings

ROUNDING = 1e-9


@dataclass(frozen=True)
class Retention:
    """Where the kept components end, and by what rule."""

    kept: int
    rule: Literal["variance", "count", "kaiser", "noise"] = "count"
    threshold: float | None = None
    """The share of the variance to keep, or the eigenvalue to pass."""
    passing: int | None = None
    """How many components met the rule. One is kept even if none did."""

    def describe(self, share: float) -> Phrase:
        """Return the methods sentence; `share` is what the kept components hold."""
        values: dict[str, Value] = {"kept": self.kept, "share": Share(share)}
        if self.passing == 0:
            text = N_(
                "No component met the rule for retention, so only the first was kept, accounting "
                "for {share} of the variance."
            )
        elif self.rule == "variance":
            values["target"] = Share(self.threshold or 0)
            text = N_(
                "The smallest number of components accounting for at least {target} of the "
                "variance was retained: {kept}, accounting for {share}."
            )
        elif self.rule == "kaiser":
            values["mean"] = self.threshold or 0
            text = N_(
                "Components with an eigenvalue above {mean}, the mean, were retained (Kaiser's "
                "rule): {kept}, accounting for {share} of the variance."
            )
        elif self.rule == "noise" and self.passing != self.kept:
            text = N_(
                "Components up to the last one that rose above noise in a parallel analysis were "
                "retained: {kept}, accounting for {share} of the variance."
            )
        elif self.rule == "noise":
            text = N_(
                "Components that rose above noise in a parallel analysis were retained: {kept}, "
                "accounting for {share} of the variance."
            )
        else:
            text = N_(
                "The number of components to retain was set to {kept}, accounting for {share} of "
                "the variance."
            )
        return Phrase(text, values)


def choose_retention(
    model: Model, settings: Settings, above_noise: Callable[[], tuple[int, ...]]
) -> Retention:
    """Turn the settings into a number of components. More than there are means all."""
    if settings.keep is None:
        return Retention(model.components_for(settings.variance), "variance", settings.variance)
    if settings.keep == "kaiser":
        mean = 1.0 if model.standardized else float(model.eigenvalues.mean())
        passing = count_above(model.eigenvalues, np.full(len(model.eigenvalues), mean))
        return Retention(max(passing, 1), "kaiser", mean, passing)
    if settings.keep == "noise":
        rising = above_noise()
        return Retention(max(rising, default=0) + 1, "noise", None, len(rising))
    return Retention(min(int(settings.keep), len(model.eigenvalues)))


def count_above(eigenvalues: Floats, levels: Floats) -> int:
    """How many components rise above their levels before the first one that does not."""
    count = min(len(eigenvalues), len(levels))
    above = np.asarray(eigenvalues[:count]) > np.asarray(levels[:count]) * (1 + ROUNDING)
    return int(np.logical_and.accumulate(above).sum())
