"""What a questionnaire's figures mean, in sentences."""

import math
from collections.abc import Sequence

from pca_core.axes import Axes
from pca_core.diagnostics import ALPHA
from pca_core.notices import N_, Nn_, Phrase, Share
from pca_core.questionnaire import MIN_KMO, Placement, Reliability, Suitability
from pca_lens.choices.questionnaire import Drop
from pca_lens.present.translator import Translator

DECIMALS = 3
MIN_EXTRACTED = Share(0.5)
ALPHA_GRADES = (
    (0.95, N_("Very high: some items may only repeat each other.")),
    (0.8, N_("Good: alpha is at least {limit}.")),
    (0.7, N_("Acceptable: alpha is at least {limit}.")),
    (0.6, N_("Enough for a new scale: alpha is at least {limit}.")),
)
KMO_GRADES = (
    (0.8, N_("KMO is {kmo}, which is good: the items have much in common.")),
    (0.6, N_("KMO is {kmo}, which is adequate: the items have enough in common.")),
    (0.5, N_("KMO is {kmo}, which only just meets the usual minimum of {limit}.")),
)
REASONS = {
    "item_total": N_("Its corrected item-total correlation, {figure}, is below {second}."),
    "kmo": N_("Its own KMO, {figure}, is below {second}."),
    "weak": N_("Its largest loading, {figure}, is below {second}."),
    "cross": N_("It loads on two components, with {figure} and {second}."),
    "alone": N_("It has a component to itself, and one item makes no factor."),
    "chosen": N_("Left out by choice."),
}


def rounded(value: float, translator: Translator) -> str:
    return translator.formatted(value, f".{DECIMALS}f") if math.isfinite(value) else "–"


def p_value(p: float, translator: Translator) -> str:
    """Write p with its = or <, never as the .000 that SPSS prints."""
    smallest = 10.0**-DECIMALS
    return f"< {rounded(smallest, translator)}" if p < smallest else f"= {rounded(p, translator)}"


def alpha_verdict(found: Reliability, translator: Translator) -> str:
    _ = translator
    if found.opposed:
        text = Nn_(
            "{items} runs the other way. Reverse it before you judge alpha.",
            "{items} run the other way. Reverse them before you judge alpha.",
        )
        return _(text, count=len(found.opposed), items=found.opposed)
    if not math.isfinite(found.alpha):
        return _("There is no alpha: too few rows answer every item, or their sum does not vary.")
    for limit, grade in ALPHA_GRADES:
        if round(found.alpha, DECIMALS) >= limit:
            return _(grade, limit=limit)
    return _("Too low: alpha is below {limit}.", limit=ALPHA_GRADES[-1][0])


def kmo_verdict(found: Suitability, translator: Translator) -> str:
    _, kmo = translator, _written(found.kmo, translator)
    for limit, grade in KMO_GRADES:
        if round(found.kmo, DECIMALS) >= limit:
            return _(grade, kmo=kmo, limit=limit)
    return _(
        "KMO is {kmo}, below the usual minimum of {limit}: the items have too little in common.",
        kmo=kmo,
        limit=KMO_GRADES[-1][0],
    )


def item_kmo_verdict(found: Suitability, translator: Translator) -> str:
    _, lowest = translator, int(found.item_kmo.argmin())
    if found.poor:
        text = Nn_(
            "{count} item has a KMO of its own below {limit}.",
            "{count} items have a KMO of their own below {limit}.",
        )
        return _(text, count=len(found.poor), limit=MIN_KMO)
    return _(
        "Every item's own KMO is at least {limit}. The lowest is {kmo}, for {item}.",
        limit=MIN_KMO,
        kmo=_written(found.item_kmo[lowest], _),
        item=found.columns[lowest],
    )


def bartlett_verdict(found: Suitability, translator: Translator) -> str:
    _ = translator
    text = N_("Bartlett's test does not show that the items are correlated (p {p}).")
    if found.p < ALPHA:
        text = N_("Bartlett's test shows that the items are correlated (p {p}).")
    return _(text, p=Phrase(p_value(found.p, _)))


def variance_verdict(axes: Axes, translator: Translator) -> str:
    _ = translator
    text = Nn_(
        "{count} component extracts {share} of the variance, short of the usual {limit}.",
        "{count} components extract {share} of the variance, short of the usual {limit}.",
    )
    if round(axes.kept_share, DECIMALS) >= MIN_EXTRACTED:
        text = Nn_(
            "{count} component extracts {share} of the variance, which meets the usual {limit}.",
            "{count} components extract {share} of the variance, which meets the usual {limit}.",
        )
    limit = _.formatted(MIN_EXTRACTED, ".0%")
    return _(text, count=axes.kept, share=Share(axes.kept_share), limit=limit)


def matrix_verdict(axes: Axes, faulty: Sequence[Placement], translator: Translator) -> str:
    _ = translator
    if not axes.has_simple_structure:
        return _(
            "Rotate before you judge the items: unrotated, they tend to load on several components."
        )
    if not faulty:
        return _("No item is weak or cross-loading.")
    text = Nn_(
        "{count} item is weak or cross-loading.",
        "{count} items are weak or cross-loading. Drop one at a time, from the top, since each "
        "changes the rest.",
    )
    return _(text, count=len(faulty))


def drop_for(placed: Placement, least_loading: float) -> Drop:
    """Return the reason to drop one of `worst_first` or of `lone_items`."""
    if placed.fault == "cross":
        return Drop(placed.item, "cross", placed.largest, placed.second)
    if placed.fault == "weak":
        return Drop(placed.item, "weak", placed.largest, least_loading)
    return Drop(placed.item, "alone", placed.largest)


def why_dropped(drop: Drop, translator: Translator) -> str:
    _, reason = translator, _reason(drop, translator)
    if drop.alpha is None:
        return reason
    before = _("With it, the scale's alpha was {alpha}.", alpha=_written(drop.alpha, _))
    return f"{reason} {before}"


def _reason(drop: Drop, translator: Translator) -> str:
    _ = translator
    if drop.reason == "cross":
        return _(REASONS["cross"], figure=_written(drop.figure, _), second=_written(drop.second, _))
    # Never "0.500 is below 0.5".
    missed = min(drop.figure, drop.second - 10.0**-DECIMALS)
    return _(REASONS[drop.reason], figure=_written(missed, _), second=drop.second)


def _written(value: float, translator: Translator) -> Phrase:
    """Return the number as a phrase, which is not escaped as a person's text is."""
    return Phrase(rounded(value, translator))
