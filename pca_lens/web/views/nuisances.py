"""The controls that keep a batch or odd rows out of the axes, and the pictures of a removal."""

import streamlit as st

from pca_core.tables import NUMERIC_ROLES
from pca_lens.present.charts.removal import REMOVAL_TITLES, removal_chart
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import bound, column_titles, to_settings
from pca_lens.web.views.display import card, show_chart, side_by_side


def show_controls(context: Context) -> None:
    _, table, visit = context.translator, context.table, context.visit
    if table is None:
        return
    settings = visit.choices.settings
    names = [*table.columns_with("group", "category", "date"), *table.columns_with(*NUMERIC_ROLES)]

    def pick(label: str, option: str, taken: tuple[str, ...]) -> None:
        chosen = list(getattr(settings, option))
        titles = column_titles([name for name in names if name not in taken], _, *chosen)
        change = visit.for_this_table(lambda new: visit.change_settings(**{option: tuple(new)}))
        arguments = bound(option, chosen, change, titles)
        st.multiselect(label, placeholder=_("(nothing)"), select_all=False, **arguments)

    pick(_("Remove the effect of"), "remove_effect", ())
    if settings.remove_effect:
        pick(_("But keep what is explained by"), "protect", settings.remove_effect)
    st.toggle(_("Robust fit, which odd rows cannot pull"), **to_settings("robust"))


def removal_cards(study: Study) -> None:
    """Show the projection before and after, if an effect is removed."""
    _ = study.translator
    if not study.analysis.settings.remove_effect:
        return
    for side, title, after in zip(
        side_by_side(study.style), REMOVAL_TITLES, (False, True), strict=True
    ):
        with side, card(_(title), fill=True)[0]:
            chart = study.cached(removal_chart, study.uncut, after, study.style.in_markdown)
            show_chart(chart, _(title), 340)
