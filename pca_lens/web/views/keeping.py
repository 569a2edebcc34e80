"""Rules for how many components to keep, other than the variance target, and rotation."""

import streamlit as st

from pca_core.notices import Nn_
from pca_core.settings import ROTATION_METHODS
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import bound, table_button

COUNT = "count"
UNSET = "none"


def show(context: Context) -> None:
    """One line, which says what is in force and opens the controls."""
    _, settings = context.translator, context.visit.choices.settings
    in_force = []
    if isinstance(settings.keep, int):
        kept = (
            context.outcome.analysis.kept if isinstance(context.outcome, Study) else settings.keep
        )
        in_force.append(_(Nn_("{count} component", "{count} components"), count=kept))
    elif settings.keep:
        in_force.append(_rules(context)[settings.keep])
    if settings.rotate:
        in_force.append(settings.rotate.capitalize())
    label = " · ".join(in_force) or _("Other rules, and rotation")
    with st.popover(label, icon=":material/tune:", type="tertiary", key="keeping"):
        show_rule(context, "sidebar")
        show_rotation(context, "sidebar")


def show_rule(context: Context, place: str, horizontal: bool = False) -> None:
    _, visit, study = context.translator, context.visit, context.outcome
    keep = visit.choices.settings.keep
    kept = study.analysis.kept if isinstance(study, Study) else keep if type(keep) is int else 2

    def picked(rule: str) -> None:
        visit.change_settings(keep={UNSET: None, COUNT: kept}.get(rule, rule))

    rule = COUNT if isinstance(keep, int) else keep or UNSET
    st.radio(
        _("Components to keep"),
        horizontal=horizontal,
        **bound(f"keep-{place}", rule, picked, _rules(context)),
    )
    if rule == COUNT:
        st.number_input(
            _("Number of components"),
            min_value=1,
            max_value=study.analysis.axes.total if isinstance(study, Study) else None,
            width=180,
            **bound(f"kept-{place}", kept, lambda count: visit.change_settings(keep=count or 1)),
        )


def show_rotation(context: Context, place: str) -> None:
    _, visit = context.translator, context.visit
    st.radio(
        _("Rotation method"),
        horizontal=True,
        help=_(
            "Turns the kept components so that each column belongs mostly to one. Varimax keeps "
            "them uncorrelated; promax lets them correlate."
        ),
        **bound(
            f"rotate-{place}",
            visit.choices.settings.rotate or UNSET,
            lambda method: visit.change_settings(rotate=None if method == UNSET else method),
            {UNSET: _("No rotation")} | {name: name.capitalize() for name in ROTATION_METHODS},
        ),
    )


def adopt_noise_button(study: Study, above_noise: int, place: str = "page") -> None:
    """Shows nothing where the noise test would keep no other number of components."""
    _ = study.translator
    if above_noise and above_noise != study.analysis.kept:
        st.button(
            _("Keep {count}", count=above_noise),
            help=_("Keep the components up to the last one above noise"),
            type="tertiary",
            icon=":material/check:",
            **table_button(f"adopt-{place}", lambda: study.visit.change_settings(keep="noise")),
        )


def _rules(context: Context) -> dict[str, str]:
    _, study = context.translator, context.outcome
    standardized = context.visit.choices.settings.standardize
    if isinstance(study, Study):
        standardized = study.analysis.model.standardized
    return {
        UNSET: _("By the variance target"),
        "kaiser": _("Eigenvalues above 1") if standardized else _("Eigenvalues above the mean"),
        "noise": _("Those above noise"),
        COUNT: _("A fixed number"),
    }
