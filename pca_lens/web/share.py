"""The sidebar's two ways to pass a result on, a link and a file, and what goes into them."""

from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from pca_core.notices import N_, InputError, Nn_
from pca_lens.present.charts.points import row_labels
from pca_lens.present.outgoing import contents, excerpt_of, snapshot_of
from pca_lens.server import hosting
from pca_lens.server.visit import MadeLink, Visit
from pca_lens.sharing import links
from pca_lens.sharing.excerpt import Excerpt, Extras
from pca_lens.web import link_list, receipts
from pca_lens.web.address_bar import shareable_parameters
from pca_lens.web.context import Context, Study
from pca_lens.web.controls import can_type, column_titles, offered
from pca_lens.web.tab import current_tab
from pca_lens.web.views import live_page
from pca_lens.web.views.downloads import download_button, is_public, outgoing_views
from pca_lens.web.views.figure import to_export

MAX_PREVIEW_LENGTH = 24


def show(context: Context) -> None:
    """On a host the link leads. On a person's own computer the file does."""
    _, visit = context.translator.markdown, context.visit
    study = context.outcome if isinstance(context.outcome, Study) else None
    is_address, is_local = is_public(visit), links.is_loopback(hosting.page_url())
    row = partial(st.container, horizontal=True, vertical_alignment="center", gap="xsmall")
    first, names, second = row(wrap=False), st.container(gap=None), row()
    with second if is_local else first:
        st.button(
            _("Create link"),
            icon=":material/link:",
            disabled=study is None and not is_address,
            on_click=lambda: setattr(visit, "wants_link", True),
            **_look(leads=not is_local),
        )
        if is_local:
            st.caption(_("for this computer only"), width="content")
    if study is not None:
        saving = (first if is_local else second).popover(
            _("Share as a file"),
            icon=":material/draft:",
            key=current_tab().key("share-file"),
            on_change="rerun",
            **_look(leads=is_local),
        )
        if saving.open:
            with saving.container(width=300):
                live_page.show(study, chosen_extras(visit), "sidebar")
    if study is not None and not is_address:
        export = replace(study.choices.export, row_names=False)
        views = study.choices.views.changed(export=export, colour=study.colour or "")
        plain = excerpt_of(study.analysis, views, _page())
        with first.popover(_("Add"), type="tertiary"):
            _additions(study, plain)
        with names:
            _row_names(study, plain)
            if hosting.lasting_store() is None:
                st.caption(_("A link has the table in its address, which cannot be withdrawn."))
    _links(context, study, is_address)


def chosen_extras(visit: Visit) -> Extras:
    state = st.session_state
    return Extras(state.get(_key("rows", visit), False), (*state.get(_key("columns", visit), ()),))


def _key(name: str, visit: Visit) -> str:
    """Return a key that ends with the table, so that the next one starts private."""
    return current_tab().key(f"link-{name}-{visit.table_key}")


def _look(leads: bool) -> dict[str, Any]:
    return {"width": "stretch"} if leads else {"type": "tertiary"}


def _row_names(study: Study, plain: Excerpt) -> None:
    """Show the tick, and what a recipient will see on the first row."""
    _, column = study.translator, plain.naming_column
    if column is None:
        return
    go_anyway = column in (*plain.columns, *chosen_extras(study.visit).columns)
    preview = f"{_('Row')} {plain.rows[0] + 1}"
    if go_anyway or study.choices.export.row_names:
        name = row_labels(study.analysis.table, plain.rows[:1], column)
        preview = study.style.short_texts(name, MAX_PREVIEW_LENGTH)[0]
    tick = {"value": True, "disabled": True} if go_anyway else to_export(study, "row_names")
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
        st.checkbox(_("Row names"), **tick)
        st.caption(_.markdown(N_("(they see “{name}”)"), name=preview), width="content")


def _additions(study: Study, plain: Excerpt) -> None:
    _, visit = study.translator, study.visit
    st.caption(_("Only the rows and columns that the picture uses are shared. Add to them:"))
    if plain.rows_withheld:
        template = Nn_("The row that was left out", "The {count} rows that were left out")
        st.checkbox(_(template, count=plain.rows_withheld), key=_key("rows", visit))
    if others := plain.columns_withheld:
        st.multiselect(
            _("Other columns"),
            placeholder=_("(nothing)"),
            accept_new_options=can_type(others),
            key=_key("columns", visit),
            **offered(column_titles(others, _)),
        )
    if hosting.lasting_store() is not None:
        st.checkbox(
            _("Put a small table in the address itself"),
            help=_("Such a link needs nothing from this server's store, and cannot be withdrawn."),
            key=_key("carry", visit),
        )


def _links(context: Context, study: Study | None, is_address: bool) -> None:
    """Make the link if it was asked for, and list the person's links."""
    _, visit = context.translator.markdown, context.visit
    extras, carry = chosen_extras(visit), st.session_state.get(_key("carry", visit), False)
    sheet = visit.sheet and visit.sheet.digest
    on_screen = (visit.source.digest, sheet, visit.choices, hosting.page_url(), extras, carry)
    wanted, visit.wants_link = visit.wants_link, False
    has_agreed = st.session_state.pop("carry_agreed", None) == on_screen
    receipts.restore(visit)
    link_list.forget_deleted(visit, at_once=wanted)
    if (wanted or has_agreed) and not any(made.shows == on_screen for made in visit.links):
        if is_address:
            url = f"{hosting.page_url()}?{urlencode(shareable_parameters(visit))}"
            _add_to_list(MadeLink(links.Link(url), visit.source.name, on_screen), visit)
        elif study is not None:
            st.session_state.pop("link_refused", None)
            _create(study, extras, carry or has_agreed, on_screen)
    # The refusal stays, since a large table's report takes several runs to make.
    refused, why = st.session_state.get("link_refused", (None, None))
    if study is not None and refused == on_screen:
        st.error(_.say(why))
        download_button(study, "report.html", _("Download the report"), "sidebar")
    link_list.show(visit, on_screen, _page(), _)
    receipts.keep(visit, context.translator)
    if wanted:
        link_list.scroll_into_view()


def _create(study: Study, extras: Extras, carry: bool, on_screen: tuple[object, ...]) -> None:
    _, visit = study.translator.markdown, study.visit
    try:
        with st.spinner(_("Making the link…")):
            excerpt = excerpt_of(study.analysis, outgoing_views(study), _page(), extras)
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
    except links.OnlyInAddressError as error:
        question = _("The table fits in the link's address, but that can never be withdrawn.")
        st.warning(f"{_.say(error.notice)} {question}")
        st.button(
            _("Put it in the address"),
            on_click=lambda: st.session_state.update(carry_agreed=on_screen),
        )
    except InputError as error:
        st.session_state["link_refused"] = on_screen, error.notice


def _add_to_list(made: MadeLink, visit: Visit) -> None:
    """Add a link to the list. Stored ones stay, since only their receipts can delete them."""
    stored = [earlier for earlier in visit.links if earlier.link.receipt]
    number = 1 + max((earlier.number for earlier in visit.links), default=0)
    visit.links = [*stored, replace(made, number=number)]


def _page() -> str:
    return urlsplit(hosting.page_url()).path.rpartition("/")[2]
