"""Sentences on what sets selected rows apart, and on why one row lies where it does."""

from collections.abc import Sequence

from pca_core.diagnostics import Contrast, RowProfile
from pca_core.notices import N_, Phrase, Share, Value
from pca_lens.present.translator import Translator

MIN_DIFFERENCE = 0.5
"""In standard deviations. A smaller one is hard to see in two distributions."""
MAX_NAMED_EACH_WAY = 3
MAX_GROUPS_NAMED = 2
MIN_PART = 0.3
"""A column is named from this share of the largest part in a score."""
WELL_SHOWN, POORLY_SHOWN = 0.7, 0.4


def contrast_sentence(contrast: Contrast, translator: Translator) -> str:
    _, differences = translator, contrast.differences
    higher, lower = (
        _first_few(differences.index[sign * differences >= MIN_DIFFERENCE]) for sign in (1, -1)
    )
    if higher and lower:
        text = _("Higher in {higher}; lower in {lower}.", higher=higher, lower=lower)
    elif higher or lower:
        text = (
            _("Higher in {higher}.", higher=higher)
            if higher
            else _("Lower in {lower}.", lower=lower)
        )
    else:
        text = _("No column differs by as much as half a standard deviation.") * bool(
            len(differences)
        )
    groups = [
        _(
            "{share} are {group} ({column}), against {other_share} of the others.",
            share=_percent(found.share, _),
            group=found.group,
            column=found.column,
            other_share=_percent(found.other_share, _),
        )
        for found in contrast.groups[:MAX_GROUPS_NAMED]
    ]
    return " ".join([text, *groups]).strip()


def place_sentence(profile: RowProfile, axis: str, translator: Translator) -> str:
    """Name the measured columns that push the row most towards its end of an axis."""
    _, score, deviations = translator, profile.scores[axis], profile.deviations
    if abs(score) < MIN_DIFFERENCE:
        return _("Near the middle of {axis}.", axis=axis)
    pushes = profile.parts[axis] * (1 if score > 0 else -1)
    strongest = pushes[pushes >= MIN_PART * pushes.max()].nlargest(MAX_NAMED_EACH_WAY)
    reasons: tuple[Value, ...] = tuple(
        Phrase(
            N_("high {column}") if deviations[name] > 0 else N_("low {column}"), {"column": name}
        )
        if name in deviations
        else name
        for name in strongest.index
    )
    if score > 0:
        return _("High on {axis}, mostly through {reasons}.", axis=axis, reasons=reasons)
    return _("Low on {axis}, mostly through {reasons}.", axis=axis, reasons=reasons)


def quality_sentence(profile: RowProfile, translator: Translator) -> str:
    _, share = translator, Share(profile.quality)
    if profile.quality >= WELL_SHOWN:
        return _("Well shown here: {share} of what sets it apart lies on these axes.", share=share)
    if profile.quality >= POORLY_SHOWN:
        return _(
            "Partly shown here: {share} of what sets it apart lies on these axes.", share=share
        )
    return _("Poorly shown here: {share} of what sets it apart lies on these axes.", share=share)


def _first_few(names: Sequence[str]) -> tuple[Value, ...]:
    # "1 more" would be hardly shorter than the name.
    if len(names) <= MAX_NAMED_EACH_WAY + 1:
        return tuple(names)
    more = Phrase(N_("{count} more"), {"count": len(names) - MAX_NAMED_EACH_WAY})
    return (*names[:MAX_NAMED_EACH_WAY], more)


def _percent(share: float, translator: Translator) -> str:
    """Whole percent, but never 0% or 100% for what is only nearly so."""
    share = round(share, 12)
    if 0 < share < 0.005 or 0.995 < share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return translator.formatted(share, ".0%")
