"""One line about each column, for a person to check the reading against."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.tables.table import Table

BINS = 12
CELLS_AT_ONCE = 2_000_000


def column_summary(table: Table) -> pd.DataFrame:
    """Return each column's role, missing, minimum, maximum, distinct and histogram."""
    frame = table.frame
    numeric = np.array([dtype.kind == "f" for dtype in frame.dtypes], dtype=bool)
    positions = np.flatnonzero(numeric)
    step = max(1, CELLS_AT_ONCE // max(1, len(frame)))
    parts = [
        _describe_numbers(frame.iloc[:, positions[start : start + step]])
        for start in range(0, len(positions), step)
    ]
    if not numeric.all():
        parts.append(_describe_text(frame.iloc[:, ~numeric]))
    summary = pd.concat(parts).reindex(frame.columns).rename_axis("column")
    summary.insert(0, "role", [table.roles[name] for name in frame.columns])
    return summary


def _describe_text(text: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "missing": text.isna().sum(),
            "minimum": np.nan,
            "maximum": np.nan,
            "distinct": text.nunique(),
            "histogram": None,
        }
    )


def _describe_numbers(numbers: pd.DataFrame) -> pd.DataFrame:
    ordered = np.sort(numbers.to_numpy(dtype=float).T, axis=1)
    present = ~np.isnan(ordered)
    lowest = np.fmin.reduce(ordered, axis=1, initial=np.nan)
    highest = np.fmax.reduce(ordered, axis=1, initial=np.nan)
    return pd.DataFrame(
        {
            "missing": (~present).sum(axis=1),
            "minimum": lowest,
            "maximum": highest,
            "distinct": (ordered[:, 1:] > ordered[:, :-1]).sum(axis=1) + present.any(axis=1),
            "histogram": _histograms(ordered, lowest, highest).tolist(),
        },
        index=numbers.columns,
    )


def _histograms(
    columns: NDArray[np.float64], lowest: NDArray[np.float64], highest: NDArray[np.float64]
) -> NDArray[np.intp]:
    """Count every column's bins in one call; missing cells fall in a spare last bin."""
    # Halved, so that the range of the largest floats does not overflow.
    span = np.where(highest > lowest, highest / 2 - lowest / 2, 1.0)
    place = (columns / 2 - lowest[:, None] / 2) / span[:, None] * BINS
    bins = np.nan_to_num(np.minimum(place, BINS - 1), nan=BINS).astype(np.intp)
    bins += np.arange(len(columns))[:, None] * (BINS + 1)
    counts = np.bincount(bins.ravel(), minlength=len(columns) * (BINS + 1))
    return counts.reshape(-1, BINS + 1)[:, :BINS]
