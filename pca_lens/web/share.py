"""The sidebar's "Create link", and what goes into the link."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from pca_core.notices import N_, InputError, Nn_
from pca_lens.present.outgoing import contents, excerpt_of, snapshot_of
from pca_lens.server import hosting
from pca_lens.server.visit import MadeLink, Visit
from pca_lens.sharing import links
from pca_lens.sharing.excerpt import Excerpt, Extras
from pca_lens.web import link_list
from pca_lens.web.address_bar import shareable_parameters
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import can_type, column_titles, offered
from pca_lens.web.tab import current_tab
from pca_lens.web.views.downloads import download_button
from pca_lens.web.views.figure import to_export


def show(context: Context) -> None:
    _, visit = context.translator.markdown, context.visit
    study = context.outcome if isinstance(context.outcome, Study) else None
    is_address = visit.source.sample is not None and visit.sheet is visit.source.own_sheet
    extras, carry = Extras(), False
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        st.button(
            _("Create link"),
            icon=":material/link:",
            width="stretch",
            disabled=study is None and not is_address,
            on_click=lambda: setattr(visit, "wants_link", True),
        )
        if study is not None and not is_address:
            with st.popover(_("Add")):
                extras, carry = _options(study)
    sheet = visit.sheet and visit.sheet.digest
    on_screen = (visit.source.digest, sheet, visit.choices, hosting.page_url(), extras, carry)
    wanted, visit.wants_link = visit.wants_link, False
    link_list.forget_deleted(visit, at_once=wanted)
    if wanted and not any(made.shows == on_screen for made in visit.links):
        if is_address:
            url = f"{hosting.page_url()}?{urlencode(shareable_parameters(visit))}"
            _add_to_list(MadeLink(links.Link(url), visit.source.name, on_screen), visit)
        elif study is not None:
            _create(study, extras, carry, on_screen)
    link_list.show(visit, on_screen, _page(), _)
    if wanted:
        link_list.scroll_into_view()


def _options(study: Study) -> tuple[Extras, bool]:
    """Show what a link can also hold. The choices end with the table, so the next is private."""
    _, visit = study.translator, study.visit

    def of_this_table(name: str) -> dict[str, Any]:
        return {"key": current_tab().key(f"link-{name}-{visit.table_key}")}

    plain = Excerpt(study.analysis, study.choices.views)
    st.caption(_("A link holds only the rows and columns that the picture uses. Add to it:"))
    if plain.naming_column in plain.columns_withheld or study.choices.export.row_names:
        label = _.markdown(N_("The rows' names ({column})"), column=plain.naming_column or "")
        st.checkbox(label, **to_export(study, "row_names"))
    template = Nn_("The row that was left out", "The {count} rows that were left out")
    left_out = plain.rows_withheld > 0 and st.checkbox(
        _(template, count=plain.rows_withheld), **of_this_table("rows")
    )
    columns: list[str] = []
    if others := plain.columns_withheld:
        columns = st.multiselect(
            _("Other columns"),
            placeholder=_("(nothing)"),
            accept_new_options=can_type(others),
            **offered(column_titles(others, _)),
            **of_this_table("columns"),
        )
    carry = hosting.lasting_store() is not None and st.checkbox(
        _("Put a small table in the address itself"),
        help=_("Such a link needs nothing from this server's store, and cannot be withdrawn."),
        **of_this_table("carry"),
    )
    return Extras(left_out, tuple(columns)), carry


def _create(study: Study, extras: Extras, carry: bool, on_screen: tuple[object, ...]) -> None:
    _, visit = study.translator.markdown, study.visit
    try:
        with st.spinner(_("Making the link…")):
            excerpt = excerpt_of(study.analysis, study.choices.views, _page(), extras)
            snapshot = snapshot_of(excerpt, visit.source.name, study.translator)
            link = links.create_link(
                snapshot,
                hosting.page_url(),
                hosting.lasting_store(),
                hosting.visitor_address() or visit.token,
                carry,
            )
            about = link_list.identity(excerpt), contents(snapshot, excerpt)
            _add_to_list(MadeLink(link, visit.source.name, on_screen, *about), visit)
    except InputError as error:
        st.error(_.say(error.notice))
        download_button(study, "report.html", _("Download the report"), "sidebar")


def _add_to_list(made: MadeLink, visit: Visit) -> None:
    """Add a link to the list. Stored ones stay, since only their receipts can delete them."""
    stored = [earlier for earlier in visit.links if earlier.link.receipt]
    number = 1 + max((earlier.number for earlier in visit.links), default=0)
    visit.links = [*stored, replace(made, number=number)]


def _page() -> str:
    return urlsplit(hosting.page_url()).path.rpartition("/")[2]
