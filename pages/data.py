"""The table as it was read, with every guess open to change."""

from functools import partial

import streamlit as st

from pca_lens.web import shell
from pca_core.notices import Nn_, Notice
from pca_core.tables import ReadOptions, sheet_names
from pca_lens.present.notices import at_level, grouped
from pca_lens.web.views import answer_order, columns, file_choices, notices
from pca_lens.web.views.display import card
from pca_lens.web.views.reading import ReadingControls

context = shell.context()
table, visit, outcome = context.table, context.visit, context.outcome
_, chosen, source = context.translator, visit.choices.reading, visit.source

st.title(_("The table as it was read"), anchor=False)
from_reading = table.notices if table else ()
found = from_reading if isinstance(outcome, Notice) else outcome.analysis.notices
with st.container():
    if isinstance(outcome, Notice):
        notices.show_refusal(outcome, visit, _)
    notices.show_urgent(at_level(found, "doubt"), visit, _)

block, title_row = card(_("How to read it"))
if count := len(chosen.without_rules):
    again = Nn_("Apply the undone rule again", "Apply the {count} undone rules again")
    title_row.button(_(again, count=count), icon=":material/redo:", on_click=visit.restore_rules)
if chosen != ReadOptions():
    title_row.button(_("Undo my changes"), icon=":material/undo:", on_click=visit.reset_reading)
with block:
    if source.table is not None:
        st.caption(_("This table came in a link, already read. Only its roles can be changed."))
    else:
        sheets = () if table else context.table_memo.call(sheet_names, source.data)
        controls = ReadingControls(chosen, table, visit.change_reading, _, sheets)
        controls.show(partial(file_choices.show_long_toggle, context))
        file_choices.show_long_columns(context)
        answer_order.show(context)
        if not sheets:
            file_choices.show_encodings(context)
with st.container():
    if groups := grouped([notice for notice in found if notice.level != "doubt"]):
        with card(_("What was decided"))[0]:
            notices.show_groups(groups, visit, _)
if table is not None and (shown := columns.columns_card(context, table)):
    columns.rows_card(table, shown, _)
