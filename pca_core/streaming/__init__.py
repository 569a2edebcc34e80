"""PCA of files bigger than memory, by the same reading rules, a block at a time."""

from pca_core.streaming.fitting import Streamed, fit_stream

__all__ = ["Streamed", "fit_stream"]
