"""Charts, tables, sentences and files made from an analysis; no Streamlit."""
