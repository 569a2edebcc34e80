"""Choices that need the file itself: the encoding by its looks, and a long table's columns."""

import codecs

import streamlit as st

from pca_core.notices import N_
from pca_core.tables import LONG_TABLE, headers_by_encoding, written_columns
from pca_lens.web.context import Context
from pca_lens.web.controls import bound, column_titles
from pca_lens.web.views.reading import ENCODINGS, WIDTH

NAMES_SHOWN, LETTERS_SHOWN = 5, 90
LONG_PARTS = (N_("Names of the rows"), N_("Names of the variables"), N_("Values"))


def show_encodings(context: Context) -> None:
    """Show the header under each encoding that makes a difference to it."""
    _, visit, table = context.translator, context.visit, context.table
    chosen = visit.choices.reading
    current = table.reading.encoding if table else chosen.encoding
    # Unicode is known for certain, where a code page is a guess.
    if current is None or (not chosen.encoding and current.startswith("utf")):
        return
    current = codecs.lookup(current).name
    names = dict.fromkeys(
        name for name in (*ENCODINGS, current) if name != "utf-16" or name == current
    )
    headers = context.table_memo.call(headers_by_encoding, visit.source.data, chosen, tuple(names))
    looks: dict[str, str] = {}
    for encoding, header in headers.items():
        telling = [name for name in header if not name.isascii()][:NAMES_SHOWN]
        if (look := " · ".join(telling)[:LETTERS_SHOWN]) not in looks or encoding == current:
            looks[look] = encoding
    if len(looks) < 2:
        return
    titles = {
        encoding: f"{_.markdown.name(look)} :gray[— {_(ENCODINGS.get(encoding, encoding))}]"
        for look, encoding in looks.items()
        if look
    }
    if current in titles:
        change = bound(
            "header_look", current, lambda encoding: visit.change_reading(encoding=encoding), titles
        )
        st.radio(_("Which of these is your header?"), **change)


def show_long_toggle(context: Context) -> None:
    _, visit = context.translator, context.visit

    def changed(is_long: bool) -> None:
        if not is_long:
            visit.change_reading(long=None, without_rules=(LONG_TABLE.name,))
        elif len(names := _columns(context)) >= len(LONG_PARTS):
            visit.change_reading(long=(names[0], names[-2], names[-1]), transpose=None)
        else:
            st.toast(_("A long table needs three columns."))

    st.toggle(_("Long: each value has its own row"), **bound("long", bool(_long(context)), changed))


def show_long_columns(context: Context) -> None:
    _, visit = context.translator, context.visit
    if (chosen := _long(context)) is None:
        return
    titles = column_titles(_columns(context), _, *chosen)
    with st.container(horizontal=True):
        for place, label in enumerate(LONG_PARTS):

            def changed(new: str, old: str = chosen[place]) -> None:
                # A column that already has another part swaps with this one.
                swapped = {new: old, old: new}
                visit.change_reading(long=tuple(swapped.get(name, name) for name in chosen))

            arguments = bound(f"long-{place}", chosen[place], changed, titles)
            st.selectbox(_(label), width=WIDTH, **arguments)


def _long(context: Context) -> tuple[str, str, str] | None:
    return (context.table.reading if context.table else context.visit.choices.reading).long


def _columns(context: Context) -> list[str]:
    data, reading = context.visit.source.data, context.visit.choices.reading
    return context.table_memo.call(written_columns, data, reading)
