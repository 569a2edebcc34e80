"""Columns that are not of the others' kind, as pH among species, and so spoil each row's sum."""

from typing import NamedTuple

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.preparation import Matrix
from pca_core.settings import Settings
from pca_core.tables import Table

MIN_ROWS, MIN_COLUMNS = 8, 8
SAMPLE_ROWS, MAX_COLUMNS = 1_000, 2_000
MOST = 0.75
"""This share of the columns sets their kind."""
MIN_LEAST_TO_MOST = 0.15
"""Even a species that is at every site is scarce at some."""
FAR_LARGER = 5
ROUNDED_FROM = 100
"""Larger amounts are whole only because they are given to three digits."""
MAX_DILUTION_SLOPE = 0.6
"""A compound follows its sample's dilution with a slope of 1."""


class Foreign(NamedTuple):
    proven: tuple[str, ...] = ()
    suspected: tuple[str, ...] = ()
    """With the proven ones."""


def foreign_columns(table: Table) -> Foreign:
    """Return the measurements that are unlike the species or the compounds around them."""
    columns, rows = table.measurements, len(table.frame)
    if rows < MIN_ROWS or not MIN_COLUMNS <= len(columns) <= MAX_COLUMNS or columns.has_spectrum:
        return Foreign()
    sample = table.frame.iloc[:: rows // SAMPLE_ROWS + 1]
    values = np.nan_to_num(sample[list(columns.names)].to_numpy(np.float64))
    values = values[values.any(axis=1)]
    if len(values) < MIN_ROWS:
        return Foreign()
    is_sparse = np.mean((values == 0).mean(axis=0) > 0.1) >= MOST
    proven, suspected = (_among_species if is_sparse else _among_compounds)(values)
    proven |= (values < 0).mean(axis=0) > 0.1
    if (proven | suspected).mean() > 1 - MOST:
        return Foreign()
    return Foreign(columns.names_where(proven), columns.names_where(proven | suspected))


def foreign_in_row_sums(table: Table, matrix: Matrix, settings: Settings) -> Notice | None:
    """Warn of such columns under a normalization that takes each row for one composition."""
    if settings.normalize not in ("hellinger", "clr", "pqn"):
        return None
    names = tuple(filter(matrix.source.columns.__contains__, foreign_columns(table).suspected))
    if not names:
        return None
    text = Nn_(
        "{columns} looks unlike the other columns, but is normalized with them.",
        "{columns} look unlike the other columns, but are normalized with them.",
    )
    values: dict[str, Value] = {"count": len(names), "columns": names}
    changes = {"left_out_columns": (*settings.left_out_columns, *names)}
    return Notice("foreign_columns", text, values, Remedy(N_("Set them aside"), changes), "doubt")


def _among_species(values: Floats) -> tuple[Mask, Mask]:
    """Mark the proven and the suspected among columns that are hardly ever absent."""
    everywhere, whole = (values != 0).mean(axis=0) > 0.9, (values % 1 == 0).all(axis=0)
    least = values.min(axis=0, initial=np.inf, where=values != 0)
    proven = least > FAR_LARGER * values[:, ~everywhere].max()
    if whole.mean() >= MOST:
        # Counts vary at least as much as Poisson's.
        proven |= ~whole | (FAR_LARGER * values.var(axis=0) < values.mean(axis=0))
    return everywhere & proven, everywhere & (least >= MIN_LEAST_TO_MOST * values.max(axis=0))


def _among_compounds(values: Floats) -> tuple[Mask, Mask]:
    """Mark small whole numbers among fractions, and columns that ignore the rows' dilution."""
    whole, positive = (values % 1 == 0).all(axis=0), values > 0
    least = values.min(axis=0, initial=np.inf, where=positive)
    logs = np.log(values, out=np.zeros_like(values), where=positive)
    logs = positive * (logs - logs.sum(axis=0) / np.maximum(positive.sum(axis=0), 1))
    dilution = np.median(logs, axis=1)
    size = max(dilution @ dilution, np.finfo(float).eps)
    slope = dilution @ logs / size
    error = (logs - np.outer(dilution, slope)).std(axis=0) / np.sqrt(size)
    undiluted = (slope + 3 * error < MAX_DILUTION_SLOPE) & (np.abs(slope) < 3 * error)
    return whole & (least < ROUNDED_FROM) & (whole.mean() < 1 - MOST), undiluted & positive.all(
        axis=0
    )
