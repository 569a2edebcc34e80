"""The table as it was read, with every guess open to change."""

import streamlit as st

from pca_core.notices import Notice
from pca_core.tables import ReadOptions
from pca_lens.present.notices import grouped
from pca_lens.web import shell
from pca_lens.web.views import columns, notices
from pca_lens.web.views.display import card
from pca_lens.web.views.reading import ReadingControls

context = shell.context()
table, visit, outcome = context.table, context.visit, context.outcome
_ = context.translator

st.title(_("The table as it was read"), anchor=False)
from_reading = table.notices if table else ()
found = from_reading if isinstance(outcome, Notice) else outcome.analysis.notices
with st.container():
    if isinstance(outcome, Notice):
        notices.show_refusal(outcome, visit, _)
    notices.show_urgent(found, visit, _)

block, title_row = card(_("How to read it"))
if visit.choices.reading != ReadOptions():
    title_row.button(_("Undo my changes"), icon=":material/undo:", on_click=visit.reset_reading)
with block:
    ReadingControls(visit.choices.reading, table, visit.change_reading, _).show()
with st.container():
    if groups := grouped([notice for notice in found if notice.level != "doubt"]):
        with card(_("What was decided"))[0]:
            notices.show_groups(groups, visit, _)
if table is not None:
    shown = columns.columns_card(context, table)
    columns.rows_card(table, shown, _)
