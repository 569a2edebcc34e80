"""Links that open what a person sees; no Streamlit."""
