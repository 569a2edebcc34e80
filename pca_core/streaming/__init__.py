"""PCA of files bigger than memory: blocks and passes only. The decisions are the usual ones."""

from pca_core.streaming.fitting import Streamed, fit_files, fit_stream

__all__ = ["Streamed", "fit_files", "fit_stream"]
