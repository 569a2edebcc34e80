"""A fitted model as versioned JSON, and new rows placed on its axes. The file holds no rows."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Mask
from pca_core.fitted.new_rows import LEAST_ROWS, locate, new_row_limits
from pca_core.fitting import Model
from pca_core.notices import N_, InputError, Nn_, Notice, refusal
from pca_core.preparation import among, cell_count, listed_rows
from pca_core.tables import ReadOptions, Table, assemble, open_frame, table_from_frame

KIND = "pca-lens-model"
FORMAT = 1
UNIT_LENGTH_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Model
    columns: tuple[str, ...]
    logged: tuple[str, ...]
    kept: int
    t2_limit: float | None
    """For new rows, as is `q_limit`. None where that distance cannot judge."""
    q_limit: float | None


@dataclass(frozen=True, eq=False)
class Placed:
    frame: pd.DataFrame
    """PC1…, t2, q and unlike, indexed by position in the table."""
    notices: tuple[Notice, ...]
    """The table's own, then those that name every row with gaps or without a place."""


def dump_model(analysis: Analysis) -> str:
    model, limits = analysis.model, new_row_limits(analysis)
    content = {
        "kind": KIND,
        "format": FORMAT,
        "columns": analysis.matrix.columns,
        "logged": analysis.matrix.logged,
        "standardized": bool(model.standardized),
        "rows": model.rows,
        "kept": analysis.kept,
        "t2_limit": limits.t2,
        "q_limit": limits.q,
        "mean": model.mean.tolist(),
        "spread": model.spread.tolist(),
        "eigenvalues": model.eigenvalues.tolist(),
        "loadings": model.loadings.tolist(),
    }
    return json.dumps(content, ensure_ascii=False, allow_nan=False) + "\n"


def load_model(data: bytes | str) -> SavedModel:
    try:
        # As bytes, JSON may begin with the byte order mark that some editors add.
        content = json.loads(data.encode() if isinstance(data, str) else data)
    except (ValueError, RecursionError) as error:
        raise _not_a_model() from error
    if not isinstance(content, dict) or content.get("kind") != KIND:
        raise _not_a_model()
    version = content.get("format")
    if isinstance(version, int) and version > FORMAT:
        template = N_("This model was saved by a newer version of PCA Lens. Update to open it.")
        raise refusal("model_newer", template)
    try:
        return _saved_model(content)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        template = N_("This model file is damaged. Export the model again from the analysis.")
        raise refusal("model_damaged", template) from error


def project(saved: SavedModel, table: Table | pd.DataFrame) -> Placed:
    """Place each row that has at least half of the model's columns, matched by name."""
    if not isinstance(table, Table):
        table = table_from_frame(table)
    values = _model_columns(saved, table)
    # No column of the model names the rows, whatever the reader took it for.
    table = replace(table, roles={**table.roles, **dict.fromkeys(saved.columns, "measurement")})
    logged = among(saved.columns, saved.logged)
    holes = np.isnan(values)
    no_log = logged & (values <= 0)
    placed = (2 * holes.sum(axis=1) <= len(saved.columns)) & ~no_log.any(axis=1)
    about_rows = tuple(_notices(saved, table, holes, no_log))
    if not placed.any():
        raise InputError(about_rows[0])
    # The model decides which columns count, so the reader's remarks on their roles do not apply.
    about_file = (n for n in table.notices if not (n.remedy and "roles" in n.remedy.reading))

    values = values[placed]
    np.log(values, out=values, where=logged)
    scores, t2, q = locate(saved.model, values, saved.kept)
    shown = scores[:, : max(saved.kept, 2)]
    frame = pd.DataFrame(
        shown,
        index=np.flatnonzero(placed),
        columns=[f"PC{number}" for number in range(1, shown.shape[1] + 1)],
    )
    unlike = (t2 > (saved.t2_limit or np.inf)) | (q > (saved.q_limit or np.inf))
    return Placed(frame.assign(t2=t2, q=q, unlike=unlike), (*about_file, *about_rows))


def _not_a_model() -> InputError:
    return refusal(
        "not_a_model",
        N_("This is not a whole PCA Lens model file. Choose the JSON file that was exported."),
    )


def _saved_model(content: dict[str, Any]) -> SavedModel:
    columns, logged = tuple(content["columns"]), tuple(content["logged"])
    standardized, rows, kept = content["standardized"], content["rows"], content["kept"]
    mean, spread, eigenvalues, loadings = (
        np.array(content[key], dtype=np.float64)
        for key in ("mean", "spread", "eigenvalues", "loadings")
    )
    limits = [content["t2_limit"], content["q_limit"]]
    sound = (
        content["format"] == FORMAT
        and isinstance(standardized, bool)
        and all(isinstance(name, str) for name in columns)
        and len(set(columns)) == len(columns)
        and set(logged) <= set(columns)
        and isinstance(rows, int)
        and isinstance(kept, int)
        and 1 <= kept <= len(eigenvalues) < rows
        and mean.shape == spread.shape == (len(columns),)
        and loadings.shape == (len(columns), *eigenvalues.shape)
        and loadings.ndim == 2
        and all(np.isfinite(part).all() for part in (mean, spread, eigenvalues))
        and (spread > 0).all()
        and (eigenvalues > 0).all()
        and np.allclose(np.linalg.norm(loadings, axis=0), 1, rtol=0, atol=UNIT_LENGTH_ROUNDING)
        and all(limit is None or 0 <= float(limit) == limit < np.inf for limit in limits)
    )
    if not sound:
        raise ValueError("the parts of the model do not fit together")
    model = Model(mean, spread, standardized, eigenvalues, loadings, rows)
    return SavedModel(model, columns, logged, kept, *limits)


def _model_columns(saved: SavedModel, table: Table) -> Floats:
    if absent := tuple(name for name in saved.columns if name not in table.frame.columns):
        template = Nn_(
            "The model needs a column that this table lacks: {columns}. Add it, or fix its name.",
            "The model needs columns that this table lacks: {columns}. Add them, or fix the names.",
        )
        raise refusal("model_columns_absent", template, count=len(absent), columns=absent)
    if table.frame.empty:
        raise refusal("no_new_rows", N_("The table has no rows to place."))
    frame = table.frame[list(saved.columns)]
    texts = frame.select_dtypes(exclude="number")
    for name, cells in texts.items():
        frame[name] = _numbers(cells, table.reading)
    return np.asarray(frame.to_numpy(dtype=np.float64))


def _numbers(cells: pd.Series, reading: ReadOptions) -> pd.Series:
    """A column that the reader kept as text: a few new rows give it little to guess from."""
    plain = pd.to_numeric(cells, errors="coerce")
    if cells.name not in reading.roles and np.isfinite(plain).sum() == cells.count():
        return plain
    # A point is also what the reader reports when the other columns showed no mark at all.
    decimal = reading.decimal if reading.decimal == "," else None
    options = ReadOptions(
        decimal=decimal, roles={"cells": "measurement"}, missing_codes=False, totals="none"
    )
    return assemble(open_frame(cells.to_frame("cells"), options)).frame["cells"]


def _notices(saved: SavedModel, table: Table, holes: Mask, no_log: Mask) -> Iterator[Notice]:
    refused = no_log.sum(axis=1) > 0
    sparse = (2 * holes.sum(axis=1) > len(saved.columns)) & ~refused
    estimated = (holes.sum(axis=1) > 0) & ~sparse & ~refused
    no_log_wording = Nn_(
        "{count} row has no place, because the model takes the logarithm of {columns}, "
        "which needs values above zero. Row: {rows}.",
        "{count} rows have no place, because the model takes the logarithm of {columns}, "
        "which needs values above zero. Rows: {rows}.",
    )
    sparse_wording = Nn_(
        "{count} row has no place, because it is more than half empty ({cells} in {columns}). "
        "Row: {rows}.",
        "{count} rows have no place, because they are more than half empty ({cells} in "
        "{columns}). Rows: {rows}.",
    )
    estimated_wording = Nn_(
        "{count} row was placed by its measured values, in spite of {cells} in {columns}. "
        "Row: {rows}.",
        "{count} rows were placed by their measured values, in spite of {cells} in {columns}. "
        "Rows: {rows}.",
    )
    for code, wording, rows, cells in (
        ("new_rows_no_log", no_log_wording, refused, no_log),
        ("new_rows_sparse", sparse_wording, sparse, holes),
        ("new_rows_estimated", estimated_wording, estimated, holes),
    ):
        if rows.any():
            yield Notice(
                code,
                wording,
                {
                    "count": int(rows.sum()),
                    "cells": cell_count(cells[rows].sum()),
                    "columns": tuple(compress(saved.columns, cells[rows].sum(axis=0))),
                    "rows": listed_rows(table, np.flatnonzero(rows)),
                },
            )
    if saved.t2_limit is None:
        template = N_("A model of fewer than {least} rows cannot tell which new rows are odd.")
        yield Notice("new_rows_no_limits", template, {"least": LEAST_ROWS})
