"""Which routine a table looks as if it needs. It is offered, and never applied unasked."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pca_core.advice import (
    batch_offer,
    changes_offer,
    foreign_columns,
    robust_offer,
    weights_offer,
    with_working_remedy,
)
from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes, Retention
from pca_core.notices import N_, Notice, Remedy, Value
from pca_core.preparation import RECIPES
from pca_core.questionnaire import items_of
from pca_core.settings import Settings
from pca_core.tables import Table

SAMPLE_ROWS = 300
MIN_GENES = 1_000
MIN_COMPOUNDS = 20
MIN_SPECIES = 10
MIN_ZERO_SHARE = 0.4
"""Most species are absent from most sites."""
MIN_DOMINANCE = 3
"""The mean cover of a species that is present, over the median."""
MIN_BLANK_SHARE = 0.2
"""More than go unrecorded by accident."""
MAX_RATING = 10
"""Whole numbers up to this may be ratings, whose blanks are unknown and no zeros."""
MIN_INTEGER_SHARE = 0.25
"""Salmon and RSEM share some reads out between genes, but this many counts stay whole."""
MIN_ABUNDANCE_RATIO = 30
"""Between the typical values of compounds."""
MIN_MEAN_TO_MEDIAN = 1.15
"""A column's mean over its median."""
CLOSURE_TOLERANCE = 0.01
"""Rounded percentages add up to 100 within this share."""
MIN_NEIGHBOUR_CORRELATION = 0.9
"""The usual correlation between neighbouring points of a spectrum."""

_LOOKS_LIKE = {
    "questionnaire": N_("Most columns share one short answer scale, as in a questionnaire."),
    "spectra": N_("The rows look like spectra."),
    "gene counts": N_("The table looks like counts of genes."),
    "species": N_("The rows look like counts of species, or parts of a whole."),
    "concentrations": N_("The columns look like concentrations of many compounds."),
}


def recipe_changes(kind: str, table: Table, settings: Settings) -> dict[str, Any]:
    """The fields of `settings` that a recipe fills in for this table.

    Parameters
    ----------
    kind : str
        A key of `RECIPES`.
    table : Table
        Columns that are no part of the routine, such as age beside a questionnaire's items or fat
        beside a spectrum, are set aside.
    settings : Settings
        Columns that a person has set aside stay so.
    """
    current = recipe_in_force(table, settings)
    earlier = _columns_outside(current, table) if current else ()
    chosen = (name for name in settings.left_out_columns if name not in earlier)
    changes = _fixed_changes(kind, table) | {
        "left_out_columns": (*chosen, *_columns_outside(kind, table))
    }
    if kind != "species" and current == "species" and settings.missing == "zero":
        changes["missing"] = "auto"
    if kind == "species" and _blanks_mean_zero(_first_rows(table)):
        changes["missing"] = "zero"
    return changes


def recipe_in_force(table: Table, settings: Settings) -> str | None:
    """Return the recipe that `settings` match, whatever they keep; None for a person's own."""
    for kind, recipe in RECIPES.items():
        changes = _fixed_changes(kind, table)
        # What is done for zeros under a logarithm only adapts a routine.
        for option in ("log_offset", "replace_zeros"):
            if not getattr(recipe.settings, option):
                changes[option] = getattr(settings, option)
        with_recipe = replace(settings, **changes)
        if with_recipe.for_fitting() == settings.for_fitting() and bool(with_recipe.rotate) == bool(
            settings.rotate
        ):
            return kind
    return None


def offers(table: Table, settings: Settings) -> tuple[Notice, ...]:
    """Notices whose remedies would suit this `table` better than its `settings`."""
    found = (
        _recipe_offer(table, settings),
        _set_aside_offer(table, settings),
        _categories_offer(table, settings),
        weights_offer(table, settings),
        changes_offer(table, settings),
    )
    tried = (with_working_remedy(offer, table, settings) for offer in found if offer)
    return tuple(offer for offer in tried if offer.remedy)


def offers_from_axes(analysis: Analysis) -> tuple[Notice, ...]:
    """Return the offers for what only the fit shows: a batch, or odd rows."""
    table, settings = analysis.table, analysis.settings
    principal = Axes(
        analysis.model, analysis.fit.variables, Retention(1), rows=analysis.matrix.values
    )
    found = (
        find(table, settings, analysis.matrix, principal) for find in (batch_offer, robust_offer)
    )
    tried = (with_working_remedy(offer, table, settings) for offer in found if offer)
    return tuple(offer for offer in tried if offer.remedy)


def open_offers(analysis: Analysis) -> tuple[Notice, ...]:
    """Return the offers for an analysis, but for one that a doubt of its own makes already."""
    doubts = [notice.remedy for notice in analysis.notices if notice.level == "doubt"]
    mends = [remedy.settings for remedy in doubts if remedy]
    found = (*offers(analysis.table, analysis.settings), *offers_from_axes(analysis))
    return tuple(offer for offer in found if not (offer.remedy and offer.remedy.settings in mends))


def _fixed_changes(kind: str, table: Table) -> dict[str, Any]:
    changes = RECIPES[kind].changes
    if (
        kind == "species"
        and _is_closed(values := _first_complete_rows(table))
        and (values > 0).all()
    ):
        changes["normalize"] = "clr"
    return changes


def _columns_outside(kind: str, table: Table) -> tuple[str, ...]:
    """Return the measurements that are not of the kind that this routine is for."""
    columns = table.measurements
    if kind == "spectra" and columns.has_spectrum:
        return columns.names_where(~columns.on_axis)
    if kind == "questionnaire" and (items := items_of(table)):
        return columns.names_where(~columns.is_named(items))
    return foreign_columns(table).proven if kind in ("species", "concentrations") else ()


def _recipe_offer(table: Table, settings: Settings) -> Notice | None:
    if settings.normalize or settings.smooth or settings.rotate:
        return None
    values = _first_complete_rows(table)
    if len(values) < 3 or not values.shape[1]:
        return None
    tests: Mapping[str, Callable[[], object]] = {
        "questionnaire": lambda: items_of(table),
        "spectra": lambda: table.schema.content == "spectra" or _is_spectrum(table),
        "gene counts": lambda: values.shape[1] >= MIN_GENES and _are_read_counts(values),
        "species": lambda: _is_closed(values) or _is_community(values),
        "concentrations": lambda: _are_concentrations(values),
    }
    kind = next((kind for kind, test in tests.items() if test()), None)
    # The routine that a table gets unasked is not offered again to whoever has just undone it.
    if kind is None or kind == table.schema.content == "gene counts":
        return None
    remedy = Remedy(N_("Use that routine"), recipe_changes(kind, table, settings))
    return Notice(f"looks_like_{kind.replace(' ', '_')}", _LOOKS_LIKE[kind], remedy=remedy)


def _set_aside_offer(table: Table, settings: Settings) -> Notice | None:
    others = tuple(
        name for name in _columns_outside("spectra", table) if name not in settings.left_out_columns
    )
    if not (others and (settings.normalize or settings.smooth)):
        return None
    text = N_("These columns are no part of the spectrum, but are analysed with it: {columns}.")
    remedy = Remedy(
        N_("Set them aside"), {"left_out_columns": (*settings.left_out_columns, *others)}
    )
    return Notice("beside_spectrum", text, {"columns": others}, remedy)


def _categories_offer(table: Table, settings: Settings) -> Notice | None:
    groups, numeric = int(table.schema.optional_categories.sum()), len(table.measurements)
    if settings.categories or table.columns_with("category") or groups <= numeric:
        return None
    text = N_("Only the {count} numeric columns are analysed, and not the {groups} of categories.")
    values: dict[str, Value] = {"groups": groups, "count": numeric}
    remedy = Remedy(N_("Analyse the categories"), {"categories": True})
    return Notice("categories_unused", text, values, remedy)


def _first_rows(table: Table, columns: tuple[str, ...] = ()) -> Floats:
    names = list(columns) or table.columns_with("measurement")
    return np.asarray(table.frame.iloc[:SAMPLE_ROWS][names].to_numpy(dtype=np.float64))


def _first_complete_rows(table: Table, columns: tuple[str, ...] = ()) -> Floats:
    """Return the first rows that are nearly complete, with zeros in their gaps."""
    values = _first_rows(table, columns)
    if not (_blanks_mean_zero(values) and _are_integer_counts(values[~np.isnan(values)])):
        values = values[10 * np.isnan(values).sum(axis=1) <= values.shape[1]]
    return np.asarray(np.nan_to_num(values))


def _blanks_mean_zero(values: Floats) -> bool:
    """Whether there are many blanks and no zero, as when a typist leaves the zeros out."""
    return bool(np.isnan(values).sum() > MIN_BLANK_SHARE * values.size and not (values <= 0).any())


def _are_integer_counts(cells: Floats) -> bool:
    return bool((cells % 1 == 0).all() and (cells > MAX_RATING).any())


def _is_spectrum(table: Table) -> bool:
    """Whether the names lie along a spectrum's axis, and neighbouring columns correlate."""
    columns = table.measurements
    if not columns.has_spectrum:
        return False
    values = _first_complete_rows(table, columns.names_where(columns.on_axis))
    centred = values - values.mean(axis=0) if len(values) else values
    sizes = np.linalg.norm(centred, axis=0)
    together = (centred[:, 1:] * centred[:, :-1]).sum(axis=0)
    return bool(np.mean(together > MIN_NEIGHBOUR_CORRELATION * sizes[1:] * sizes[:-1]) > 0.25)


def _are_read_counts(values: Floats) -> bool:
    if values.min() < 0 or values.max() <= 100:
        return False
    return bool((values[values > 0] % 1 == 0).mean() >= MIN_INTEGER_SHARE)


def _is_closed(values: Floats) -> bool:
    if len(values) < 3 or values.shape[1] < 3 or values.min() < 0 or np.isin(values, (0, 1)).all():
        return False
    totals = values.sum(axis=1)
    return any((np.abs(totals - whole) <= CLOSURE_TOLERANCE * whole).all() for whole in (1, 100))


def _is_community(values: Floats) -> bool:
    """Whether most columns are sparse and, unlike indicators, hold more than one amount."""
    if values.shape[1] < MIN_SPECIES or values.min() < 0 or not values.any():
        return False
    graded = (values.max(axis=0) > np.where(values > 0, values, np.inf).min(axis=0)).mean()
    sparse = ((values == 0).mean(axis=0) >= MIN_ZERO_SHARE).mean()
    # Cover is recorded down to traces, so it has fewer zeros, beside a few dominant species.
    present = values[values > 0]
    is_cover = present.max() <= 100 and present.mean() > MIN_DOMINANCE * np.median(present)
    return bool(graded > 0.7 and sparse > (0.4 if is_cover else 0.7))


def _are_concentrations(values: Floats) -> bool:
    medians = np.median(values, axis=0)
    if values.shape[1] < MIN_COMPOUNDS or values.min() < 0 or (medians > 0).mean() < 0.95:
        return False
    skewed = (values.mean(axis=0) > MIN_MEAN_TO_MEDIAN * medians).mean() > 0.75
    return bool(skewed and medians.max() > MIN_ABUNDANCE_RATIO * medians[medians > 0].min())
