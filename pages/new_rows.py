"""New rows placed on the axes of this analysis, or of a saved model."""

import streamlit as st

from pca_lens.web import shell
from pca_lens.web.views import placing

context = shell.context()
_ = context.translator

st.title(_("Place new rows on the same axes"), anchor=False)
st.caption(_("The axes stay as they are. Columns are matched by name, in any order."))
left, right = st.columns(2, border=True)
with left:
    rows = placing.kept_upload(_("A table of new rows"), "new_rows", context)
with right:
    model = placing.kept_upload(
        _("A saved model, if the analysis on screen is not the one to use"), "model", context
    )
placing.show(context, rows, model)
