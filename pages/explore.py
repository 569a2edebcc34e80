"""The first page: the answer, its two controls, and three charts."""

import streamlit as st

from pca_lens.web import shell
from pca_lens.web.views import explorer, nuisances, preparing

study = shell.study()
screen, below = st.container(), st.container()
with below:
    nuisances.removal_cards(study)
    preparing.picture_card(study)
with screen:
    explorer.show(study)
