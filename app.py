"""Start PCA Lens with `streamlit run app.py`."""

from pca_lens.web import shell

shell.run()
