"""The steps, and the one order in which settings turn into them."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, TypeAlias

from pca_core.preparation.steps.categories import Indicators
from pca_core.preparation.steps.cellwise import Log, Reverse
from pca_core.preparation.steps.changes import CHANGE_TITLES, Changes, timeline_notices
from pca_core.preparation.steps.columnwise import MostVariable, Pareto, Varying
from pca_core.preparation.steps.effects import RemoveEffect, Term, with_known_effects
from pca_core.preparation.steps.fill import Fill
from pca_core.preparation.steps.normalize import NORMALIZATION_WORDING, Normalize
from pca_core.preparation.steps.smooth import Smooth
from pca_core.preparation.steps.step import Step
from pca_core.preparation.steps.zeros import BlanksAreZeros, ReplaceZeros
from pca_core.settings import Settings

__all__ = [
    "CHANGE_TITLES",
    "NORMALIZATION_WORDING",
    "AnyStep",
    "BlanksAreZeros",
    "Changes",
    "Fill",
    "Indicators",
    "Log",
    "MostVariable",
    "Normalize",
    "Pareto",
    "RemoveEffect",
    "ReplaceZeros",
    "Reverse",
    "Smooth",
    "Step",
    "Varying",
    "steps_for",
    "timeline_notices",
    "with_known_effects",
]

if TYPE_CHECKING:
    AnyStep: TypeAlias = Step
else:
    # What a model file may hold: every step that is imported above.
    AnyStep = reduce(or_, Step.__subclasses__())


def steps_for(settings: Settings, has_categories: bool) -> list[Step]:
    """Return the unfitted steps that the settings ask for, in the order in which they apply."""
    logged = None if isinstance(settings.log, bool) else settings.log
    every_zero = settings.normalize or settings.as_of
    zeros = settings.missing == "zero"
    effects, protected = (
        tuple(map(Term, names)) for names in (settings.remove_effect, settings.protect)
    )
    steps = (
        settings.changes and Changes(settings.changes, settings.time, settings.within, zeros),
        zeros and BlanksAreZeros(),
        settings.reverse and Reverse(settings.reverse),
        settings.replace_zeros and ReplaceZeros(columns=None if every_zero else logged),
        settings.normalize and Normalize(settings.normalize, settings.log_offset),
        settings.smooth and Smooth(*settings.smooth, settings.left_out_columns),
        # Twice: a column of zeros must not block a logarithm, which can itself flatten a column.
        Varying(),
        settings.log and Log(logged, settings.log_offset),
        Varying(),
        Fill(settings.missing, bounded=not settings.as_of),
        effects and RemoveEffect(effects, protected),
        settings.top and MostVariable(settings.top),
        Indicators() if has_categories else settings.pareto and Pareto(),
    )
    return [step for step in steps if isinstance(step, Step)]
