"""PCA of files bigger than memory, by the same reading rules, a block at a time."""

from pca_core.streaming.fitting import Streamed, fit_parts, fit_stream
from pca_core.streaming.parts import Part, Progress, open_parts
from pca_core.streaming.passes import Passes, Result
from pca_core.streaming.tally import Recipe, Tally

__all__ = [
    "Part",
    "Passes",
    "Progress",
    "Recipe",
    "Result",
    "Streamed",
    "Tally",
    "fit_parts",
    "fit_stream",
    "open_parts",
]
