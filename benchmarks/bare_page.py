"""The page's peer: the least that Streamlit needs to redraw three 120-point charts."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
st.title("Bare")
generator = np.random.default_rng(int(st.toggle("Change")))
for column in st.columns(3):
    x, y = generator.normal(size=(2, 120))
    column.plotly_chart(go.Figure(go.Scatter(x=x, y=y, mode="markers")))
