"""The two ways in: a file, or a DataFrame."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core.tables.table import ReadOptions, Role, Table


def read_table(source: str | Path | bytes, **overrides: Any) -> Table:
    options = ReadOptions(**overrides)
    table = table_from_frame(
        pd.read_csv(io.BytesIO(source) if isinstance(source, bytes) else source)
    )
    return replace(table, roles={**table.roles, **options.roles}, reading=options)


def table_from_frame(frame: pd.DataFrame) -> Table:
    frame = frame.rename(columns=str).reset_index(drop=True)
    numeric = set(frame.select_dtypes("number"))
    roles: dict[str, Role] = {
        name: "measurement" if name in numeric else "label" if frame[name].is_unique else "group"
        for name in frame
    }
    frame = frame.astype(dict.fromkeys(numeric, float)).replace([np.inf, -np.inf], np.nan)
    return Table(frame, roles)
