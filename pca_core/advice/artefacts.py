"""Signs that a component shows a fault of the table, and not its structure."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_core.arrays import Floats
from pca_core.fitted import Fit
from pca_core.fitting import Model
from pca_core.fitting import fit as fit_model
from pca_core.notices import N_, Nn_, Notice, Phrase, Remedy, Share, Value
from pca_core.preparation import RECIPES, Block, InMemoryRows, RowSample, RowSource, concat_blocks
from pca_core.settings import Settings

COMPONENTS_CHECKED = 3
MIN_ROWS = 8
MAX_DOMINANT_ROWS = 5
MIN_ROWS_PER_OUTLIER = 12
"""A larger part of the rows is a group, and groups are what a PCA is for."""
HIGH_SHARE, MODERATE_SHARE = 0.6, 0.35
MIN_EXPLAINED = 0.05
"""Of the variance. A smaller component steers no one's reading."""
MIN_DEVIATIONS = 10.0
"""In standard deviations of the other rows. The tail of a skewed column seldom reaches so far."""
MIN_GAP_RATIO = 2.5
"""Times the score of the next row. A long tail has no such gap."""
MIN_DISTINCT_VALUES = 4
"""A column with fewer is a rare yes beside many a no, and its few rows are no fault."""

MIN_COLUMNS_FOR_TOTALS = 20
"""With fewer, a first component of overall size is what a person expects."""
MIN_TOTAL_CORRELATION = 0.97
MAX_RATING = 11
"""Answers up to this are not amounts: their total is the very score that is wanted."""
MAX_STEADY_SHARE = 0.02
STEADY = 0.3
"""Dilution or a baseline moves every column. One that varies less than this part of it is apart."""

MIN_SIZE_RATIO = 1e5
"""Between large and small rows. The countries' populations, or their GDPs, stay within it."""
MIN_SIZE_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class _ExtremeRows:
    """The rows with the largest scores on any of the leading components."""

    block: Block
    scores: Floats

    @classmethod
    def of(cls, block: Block, model: Model, components: int) -> "_ExtremeRows":
        return cls._among(block, model.scores_of(block.values, components))

    def merge(self, later: "_ExtremeRows") -> "_ExtremeRows":
        return self._among(
            concat_blocks([self.block, later.block]), np.vstack([self.scores, later.scores])
        )

    @classmethod
    def _among(cls, block: Block, scores: Floats) -> "_ExtremeRows":
        places = np.unique(
            np.argsort(-np.abs(scores), axis=0, kind="stable")[: MAX_DOMINANT_ROWS + 1]
        )
        return cls(block.take(places), scores[places])


def few_rows_dominate(
    fit: Fit, settings: Settings, rows: RowSource, sample: RowSample
) -> Notice | None:
    """Warn if a few rows make a component, as a missed total, a code or a typo does."""
    model, categories = fit.model, fit.preparation.categories
    if categories:
        # Beside the levels' many axes, that of a typo is small, and blends with theirs.
        numbers = rows.whole("--categories").only(
            fit.variables.names_where(~fit.variables.is_level)
        )
        if len(numbers.columns) < 2:
            return None
        model = fit_model(numbers.values, weights=numbers.weights)
        rows, sample = InMemoryRows(numbers), RowSample.of(numbers)
    components = int(np.count_nonzero(model.explained[:COMPONENTS_CHECKED] >= MIN_EXPLAINED))
    if model.rows < MIN_ROWS or not _could_dominate(model, sample, components):
        return None
    furthest = rows.gather(partial(_ExtremeRows.of, model=model, components=components))
    for component in range(components):
        order = np.argsort(-np.abs(furthest.scores[:, component]), kind="stable")
        block, scores = furthest.block.take(order), furthest.scores[order, component]
        standard = (block.values - model.mean) / model.spread
        column = int(np.abs(standard[0]).argmax())
        scores = scores / np.sqrt(model.eigenvalues[component])
        count = _count_dominant_rows(scores, standard[:, column], model.rows)
        if not count or len(np.unique(sample.block.values[:, column])) < MIN_DISTINCT_VALUES:
            continue
        wording = Nn_(
            "One row, {rows}, makes {share} of {component}; see its {column}. If it is a total, a "
            "code or a slip, the result misleads.",
            "Only {count} rows, {rows}, make {share} of {component}; see their {column}. If they "
            "are totals, codes or slips, the result misleads.",
        )
        name = f"PC{component + 1}"
        of_numbers = Phrase(N_("the numeric columns' own {component}"), {"component": name})
        values: dict[str, Value] = {
            "count": count,
            "rows": block.row_names(np.arange(count)),
            "share": Share((scores[:count] ** 2).sum() / (model.rows - 1)),
            "component": of_numbers if categories else name,
            "column": block.columns[column],
        }
        left_out = (*settings.left_out_rows, *block.rows[:count].tolist())
        remedy = Remedy(N_("Leave out"), {"left_out_rows": left_out})
        return Notice("few_rows_dominate", wording, values, remedy, "doubt")
    return None


def _could_dominate(model: Model, sample: RowSample, components: int) -> bool:
    """Whether any row within the columns' ranges could score high enough to dominate."""
    reach = np.maximum(sample.highest - model.mean, model.mean - sample.lowest) / model.scale
    largest = reach @ np.abs(model.loadings[:, :components])
    return bool(
        (
            MAX_DOMINANT_ROWS * largest**2
            >= MODERATE_SHARE * (model.rows - 1) * model.eigenvalues[:components]
        ).any()
    )


def _count_dominant_rows(scores: Floats, cells: Floats, rows: int) -> int:
    """How many of the first rows make the component, or 0. Both arrays are standard scores.

    One wrong cell's axis may blend with a real one of the same size. Then it shows in its column.
    """
    for count in range(1, min(MAX_DOMINANT_ROWS, max(1, rows // MIN_ROWS_PER_OUTLIER)) + 1):
        share = (scores[:count] ** 2).sum() / (rows - 1)
        if share >= HIGH_SHARE and _stand_apart(scores, count, rows, MIN_DEVIATIONS):
            return count
        if share >= MODERATE_SHARE and _stand_apart(cells, count, rows, 2 * MIN_DEVIATIONS):
            return count
    return 0


def _stand_apart(standard: Floats, count: int, rows: int, deviations: float) -> bool:
    own, others = standard[:count], rows - count
    centre = -own.sum() / others
    spread = np.sqrt(max(rows - 1 - own @ own - others * centre**2, 0) / (others - 1))
    following = np.abs(standard[count:] - centre).max()
    return bool(np.abs(own - centre).min() >= max(deviations * spread, MIN_GAP_RATIO * following))


def only_row_totals(fit: Fit, settings: Settings, sample: RowSample) -> Notice | None:
    """Warn if PC1 is only each row's total, as with sequencing depth, dilution or a baseline."""
    model, block = fit.model, sample.block
    if (
        len(block.columns) < MIN_COLUMNS_FOR_TOTALS
        or len(block) < MAX_DOMINANT_ROWS
        or not fit.preparation.invertible
        or fit.preparation.categories
        # Over the years, the level of each row is the finding.
        or (fit.variables.on_axis.all() and not fit.variables.has_spectrum)
    ):
        return None
    amounts = fit.preparation.invert(block.values, block.columns)
    ratings = (
        amounts.max() <= MAX_RATING and (np.abs(amounts - amounts.round()) < 1e-9).mean() > 0.5
    )
    totals = (block.values if fit.preparation.logged(block.columns) else amounts).sum(axis=1)
    if ratings or np.mean(amounts < 0) > 0.01 or not np.ptp(totals) > 1e-6 * np.abs(totals).max():
        return None
    correlation = abs(float(np.corrcoef(totals, model.scores_of(block.values, 1)[:, 0])[0, 1]))
    # One column that dwarfs the others is also their total, and has a notice of its own.
    if not correlation >= MIN_TOTAL_CORRELATION or (model.loadings[:, 0] ** 2).max() > 0.5:
        return None
    if _has_steady_columns(amounts):
        return None
    text = N_(
        "PC1 is little more than each row's total (r = {correlation}). If that only reflects "
        "depth, dilution or a baseline, normalize the rows."
    )
    remedy = Remedy(N_("Divide by the total"), {"normalize": "sum"})
    if fit.variables.has_spectrum:
        others = (*settings.left_out_columns, *fit.variables.names_where(~fit.variables.on_axis))
        remedy = Remedy(
            N_("Treat as spectra"), RECIPES["spectra"].changes | {"left_out_columns": others}
        )
    return Notice("only_row_totals", text, {"correlation": round(correlation, 3)}, remedy, "doubt")


def _has_steady_columns(amounts: Floats) -> bool:
    """Whether some columns follow neither a factor nor a shift that is common to their row."""
    levels, spread = amounts.mean(axis=1), amounts.std(axis=0)
    shifted = STEADY * levels.std()
    scaled = shifted * np.abs(amounts.mean(axis=0) / levels.mean())
    return bool(min(np.mean(spread < shifted), np.mean(spread < scaled)) > MAX_STEADY_SHARE)


def rows_in_mixed_units(fit: Fit, sample: RowSample) -> Notice | None:
    """Warn if PC1 only tells rows of dollars from rows of percentages."""
    share, preparation = fit.model.explained[0], fit.preparation
    if share < MIN_SIZE_SHARE or any(step.alters_values for step in preparation.steps):
        return None
    sizes = np.fmax.reduce(np.abs(sample.block.measured()), axis=1)
    sizes = sizes[sizes > 0]
    if len(sizes) < MIN_ROWS:
        return None
    small, large = np.quantile(sizes, [0.05, 0.95])
    if large < MIN_SIZE_RATIO * small:
        return None
    text = N_(
        "The rows may be in different units: some are near {small} and some near {large}. Then "
        "PC1 ({share}) shows only their size."
    )
    values: dict[str, Value] = {
        "small": float(f"{small:.1g}"),
        "large": float(f"{large:.1g}"),
        "share": Share(share),
    }
    remedy = Remedy(N_("Standardize each row"), {"normalize": "snv"})
    return Notice("rows_in_mixed_units", text, values, remedy, "doubt")
