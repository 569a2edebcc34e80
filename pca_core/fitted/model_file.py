"""A fitted model as versioned JSON."""

import json
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from pca_core.arrays import Floats, real_array
from pca_core.axes import Axes, Retention
from pca_core.fitted.fit import Fit
from pca_core.fitted.held_out import Limits
from pca_core.fitted.new_rows import SavedModel
from pca_core.fitting import Model
from pca_core.notices import N_, InputError, Notice, Value, refusal
from pca_core.preparation import AnyStep, Block, Log, Preparation
from pca_core.settings import RotationMethod
from pca_core.tables import ColumnSchema, Schema

KIND = "pca-lens-model"
FORMAT = 2
UNIT_LENGTH_ROUNDING = 1e-6
ROWS_PER_AXIS_FOR_PRIVACY = 10
"""With fewer, single rows shape the axes enough to be recognised in them."""

_Limit = Annotated[float, msgspec.Meta(ge=0, le=float(np.finfo(float).max))] | None


class _Common(msgspec.Struct, kw_only=True):
    kind: str
    columns: tuple[str, ...]
    standardized: bool
    rows: int
    kept: Annotated[int, msgspec.Meta(ge=1)]
    t2_limit: _Limit
    q_limit: _Limit
    mean: Floats
    spread: Floats
    eigenvalues: Floats
    loadings: Floats


class _Format1(_Common, kw_only=True):
    format: Literal[1]
    logged: tuple[str, ...]


class _Format2(_Common, kw_only=True):
    format: Literal[2]
    schema: Schema
    inputs: tuple[str, ...]
    categories: tuple[str, ...] = ()
    steps: tuple[AnyStep, ...] = ()
    rotation: RotationMethod | None = None
    turn: Floats | None = None
    flipped: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    weights: str | None = None


def dump_model(saved: SavedModel) -> str:
    """The text of a model file, for `Analysis.saved_model` or `Streamed.saved_model`."""
    model, preparation, axes = saved.fit.model, saved.fit.preparation, saved.axes
    steps: Any = preparation.steps
    content = _Format2(
        kind=KIND,
        format=2,
        columns=axes.columns,
        standardized=bool(model.standardized),
        rows=model.rows,
        kept=axes.kept,
        t2_limit=saved.limits.t2,
        q_limit=saved.limits.q,
        mean=model.mean,
        spread=model.spread,
        eigenvalues=model.eigenvalues,
        loadings=model.loadings,
        schema=_minimal_schema(saved.fit),
        inputs=preparation.inputs,
        categories=preparation.categories,
        steps=steps,
        rotation=axes.rotation,
        turn=axes.rotation_matrix,
        flipped=axes.flipped,
        names=axes.given_names,
        where=preparation.where,
        weights=preparation.weights,
    )
    return msgspec.json.encode(content, enc_hook=lambda array: array.tolist()).decode() + "\n"


def load_model(data: bytes | str) -> SavedModel:
    """Open the contents of a model file of any format so far, or raise `InputError`."""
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
        if version == 1:
            return _saved_model(_upgraded(msgspec.convert(content, _Format1, dec_hook=_floats)))
        return _saved_model(msgspec.convert(content, _Format2, dec_hook=_floats))
    except (msgspec.ValidationError, ValueError, LookupError, TypeError, OverflowError) as error:
        template = N_("This model file is damaged. Export the model again from the analysis.")
        raise refusal("model_damaged", template) from error


def privacy_notice(rows: int, axes: int) -> Notice:
    """Say what a model with this many `axes`, fitted on so many `rows`, reveals."""
    if rows >= ROWS_PER_AXIS_FOR_PRIVACY * axes:
        text = N_(
            "The model file holds no row, but gives the names, means and spreads of the columns, "
            "the levels of any categories, and the axes."
        )
        return Notice("model_reveals", text)
    text = N_(
        "The model file holds {axes} axes made from only {rows} rows. With a few cells of a row, "
        "someone could work out much of the rest, so share it only where you would share the table."
    )
    values: dict[str, Value] = {"axes": axes, "rows": rows}
    return Notice("model_reveals", text, values, level="doubt")


def _minimal_schema(fit: Fit) -> Schema:
    """Return the schema of only the model's inputs and the label."""
    schema, names = fit.schema, {*fit.preparation.needed_columns, fit.schema.label}
    columns = tuple(column for column in schema.columns if column.name in names)
    return Schema(columns, replace(schema.reading, roles={}, sheet=None), schema.label)


def _floats(_kind: Any, cells: Any) -> Floats:
    array = np.asarray(real_array(cells), dtype=np.float64)
    if not np.isfinite(array).all():
        raise ValueError("not finite")
    return array


def _upgraded(old: _Format1) -> _Format2:
    """Convert format 1. It stored no reading, so new rows are read by their own evidence."""
    if not set(old.logged) <= set(old.columns):
        raise ValueError("a logged column is not a column")
    return _Format2(
        **{name: getattr(old, name) for name in _Common.__struct_fields__},
        format=2,
        schema=Schema(tuple(ColumnSchema(name, "measurement") for name in old.columns)),
        inputs=old.columns,
        steps=(Log(old.logged),) if old.logged else (),
    )


def _saved_model(file: _Format2) -> SavedModel:
    """Build the model, after checking that the parts which msgspec validated fit together."""
    width, stored = file.loadings.shape
    preparation = Preparation(
        file.inputs, file.categories, file.steps, file.standardized, file.where, file.weights
    )
    consistent = (
        len(set(file.columns)) == len(file.columns) == width
        and file.mean.shape == file.spread.shape == (width,)
        and file.eigenvalues.ndim == 1
        and min(max(file.kept, 2), len(file.eigenvalues)) <= stored <= len(file.eigenvalues)
        and file.kept <= len(file.eigenvalues) < file.rows
        and (file.spread > 0).all()
        and (file.eigenvalues > 0).all()
        and np.allclose(np.linalg.norm(file.loadings, axis=0), 1, rtol=0, atol=UNIT_LENGTH_ROUNDING)
        and (file.turn is None or np.linalg.inv(file.turn).shape == (file.kept, file.kept))
        and {column.name for column in file.schema.columns} >= set(preparation.needed_columns)
        and _output_columns(preparation) == file.columns
    )
    if not consistent:
        raise ValueError("the parts of the model do not fit together")
    model = Model(
        file.mean, file.spread, file.standardized, file.eigenvalues, file.loadings, file.rows
    )
    fit = Fit.of(file.schema, preparation, model, file.columns)
    shown = Retention(file.kept), file.rotation, file.turn, file.flipped, file.names
    axes = Axes(fit.model, fit.variables, *shown)
    return SavedModel(fit, axes, Limits(file.t2_limit, file.q_limit))


def _output_columns(preparation: Preparation) -> tuple[str, ...]:
    """The columns after the steps, found by sending a row with a gap through them."""
    row = np.append(np.nan, np.zeros(len(preparation.inputs) - 1))[None]
    levels = dict.fromkeys(preparation.categories, ("",))
    block = preparation.apply(Block(row, preparation.inputs, np.arange(1), None, levels))
    return block.columns if block.values.shape[1] == len(block.columns) and not block.levels else ()


def _not_a_model() -> InputError:
    return refusal(
        "not_a_model",
        N_("This is not a whole PCA Lens model file. Choose the JSON file that was exported."),
    )
