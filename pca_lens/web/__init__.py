"""The Streamlit side: shell, sidebar, session state and caches."""
