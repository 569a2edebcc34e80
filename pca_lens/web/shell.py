"""What surrounds every page: navigation, language, address, sidebar and the analysis."""

from contextvars import ContextVar
from typing import Any

import streamlit as st

from pca_core.notices import Notice, Phrase
from pca_core.questionnaire import items_of
from pca_lens.present.translator import Translator, best_language
from pca_lens.server import hosting, housekeeping
from pca_lens.server.jobs import DRAWING
from pca_lens.server.visit import Visit, current_visit
from pca_lens.web import address_bar, sidebar
from pca_lens.web.components import ASSETS
from pca_lens.web.context import Context, Study
from pca_lens.web.pipeline import context_for
from pca_lens.web.reports import catch_up
from pca_lens.web.tab import current_tab
from pca_lens.web.views.notices import show_refusal

_context: ContextVar[Context | None] = ContextVar("context", default=None)


def run() -> None:
    _configure_page()
    if (reason := hosting.visitor_refusal()) is not None:
        _refuse_visitor(reason)
        return
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    hosting.limit_blas_threads()
    housekeeping.start()
    with DRAWING.page():
        _draw()


def _refuse_visitor(reason: Phrase) -> None:
    translator = Translator(best_language(st.context.locale))
    st.navigation(_pages(translator), position="hidden")
    st.info(translator.say(reason))


def _draw() -> None:
    tab = current_tab()
    is_found = tab.find_visit()
    visit = current_visit()
    if is_found:
        tab.follow_address(visit)
    _ = translator = _translator(visit)
    with st.sidebar:
        tab.remember(visit, is_found)
    if not is_found:
        st.navigation(_pages(translator), position="top")
        st.caption(_("Looking for your table…"))
        st.stop()
    catch_up(visit, tab.report)
    if visit.source.sample is None:
        # Not only after the reading, or a reload meanwhile would return to the last sample.
        address_bar.synchronize(visit)
    page_context = context_for(visit, translator)
    address_bar.synchronize(visit)
    page = st.navigation(_pages(translator, _has_items(page_context)), position="top")
    with st.sidebar:
        sidebar.show(page_context, has_explorer=page.url_path == "")
    _ = translator.markdown
    remarks = st.container()
    if page_context.style.narrow:
        remarks.caption(_("Your table, the settings and the other pages are behind » at the top."))
    if visit.address_problem is not None:
        remarks.error(
            _.say(visit.address_problem) + " " + _("What you see below is not from that link."),
            icon=":material/link_off:",
        )
    if visit.warning is not None:
        remarks.warning(_.say(visit.warning), icon=":material/warning:")
    token = _context.set(page_context)
    try:
        page.run()
    finally:
        _context.reset(token)


def context() -> Context:
    """Return the context, for a page that works even when the table was refused."""
    found = _context.get()
    if found is None:
        # On a fresh server, a deep link runs a file in pages/ without app.py. Declaring the
        # navigation ends that, so the rerun comes through the shell.
        _configure_page()
        st.navigation(_pages(Translator()), position="top")
        st.rerun()
    return found


def study() -> Study:
    """Return the analysis for a page. Without one, the page says why and ends here."""
    page_context = context()
    if isinstance(page_context.outcome, Notice):
        _ = page_context.translator
        st.title(_("This table cannot be analysed yet"), anchor=False)
        show_refusal(page_context.outcome, page_context.visit, page_context.translator)
        st.page_link("pages/data.py", label=_("See how it was read"), icon=":material/table:")
        st.stop()
    return page_context.outcome


def _configure_page() -> None:
    """Set the title and icon before any navigation, or the browser fetches an icon from Google."""
    st.set_page_config("PCA Lens", str(ASSETS / "icon.svg"), layout="wide")


def _translator(visit: Visit) -> Translator:
    sample = visit.source.sample
    language = best_language(visit.language, st.context.locale)
    return Translator(language, frozenset(sample.names if sample else ()))


def _has_items(context: Context) -> bool:
    if context.visit.choices.settings.rotate:
        return True
    table = context.table
    return table is not None and bool(context.table_memo.call(items_of, table))


def _pages(translator: Translator, has_items: bool = False) -> dict[str, list[Any]]:
    _ = translator

    # A page's address is its file's name, which is also where a fresh server looks for it.
    def page(name: str, title: str, icon: str, is_listed: bool = True) -> Any:
        return st.Page(
            f"pages/{name}.py",
            title=title,
            icon=f":material/{icon}:",
            visibility="visible" if is_listed else "hidden",
        )

    return {
        "": [
            page("explore", _("Explore"), "scatter_plot"),
            page("data", _("Data"), "table"),
            page("diagnostics", _("Diagnostics"), "troubleshoot"),
            page("questionnaire", _("Questionnaire"), "checklist", has_items),
            page("new_rows", _("New rows"), "add_row_below"),
            page("export", _("Export"), "download"),
        ],
        _("Learn"): [
            page("new_axes", _("New axes, not fewer columns"), "counter_1"),
            page("why_standardize", _("Why standardize"), "counter_2"),
            page("jacobi_steps", _("Jacobi, step by step"), "counter_3"),
            page("fewer_columns", _("Fewer columns is another job"), "counter_4"),
        ],
    }
