"""Whether groups of rows differ: in position or in spread, along which axes, and which pairs."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from pca_core.added_columns import added_columns
from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics.clusters import cluster_column
from pca_core.diagnostics.partition import Partition, partition_by
from pca_core.diagnostics.removal import (
    MAX_CELLS_SHUFFLED,
    batches_for,
    protected_draws,
    why_not_after_removal,
)
from pca_core.notices import N_, InputError, Notice, refusal

ALPHA = 0.05
ALPHA_OF_ONE_AXIS = 0.001
"""A small axis hardly moves R², and may still part the groups wholly. With 999 shuffles, p < 0.05
has the chance 0.049, so this second way to a yes brings the whole to no more than 0.05."""
SHUFFLES = 999
SHUFFLES_PER_PAIR = 40
"""So that the smallest p is still half of ALPHA once it is multiplied by the number of pairs."""
MAX_GROUPS_PAIRED = 12
MIN_ROWS_FOR_SPREAD = 3
MAX_WIDE_GROUPS = 3
ALPHA_WITHOUT_WIDE = 0.005
"""For each test without the widest groups. It is made only where the spreads differ."""
MAX_OPERATIONS = 1e9
"""Additions for one test, about a second. A larger table is tested on a sample of its rows."""
OPERATIONS_PER_LABEL = 40
"""For one label, in additions."""
MIN_SAMPLE_ROWS = 400
TIE = 1e-9
SERIAL_ROWS = Notice(
    "serial_test",
    N_("Each row depends on the one before it, so no test against chance is made."),
)


@dataclass(frozen=True, eq=False)
class GroupTest:
    """PERMANOVA on the prepared rows, with a test of each axis and one of the spreads."""

    column: str
    names: tuple[str, ...]
    sizes: tuple[int, ...]
    r2: float
    """The share of all the variance that lies between the groups' centres."""
    p: float
    min_p: float
    """No table with groups of these sizes could give a smaller one."""
    eta_squared: Floats
    """As `r2`, for each axis."""
    axis_p: Floats
    """Corrected for the number of axes."""
    spreads: Floats
    """Each group's root mean square distance from its centre; NaN with too few rows."""
    spread_p: float | None
    spread_explains: bool
    """Whether the spreads differ, and enough to have set the centres this far apart."""
    rows_tested: int
    """Fewer than all where the p-values come from a sample."""
    within_batches: bool = False
    """Whether an effect was removed, so that labels were shuffled only within its batches."""
    protected: bool = False
    """Whether the removal was redone in each shuffle. Axes and pairs are then not tested."""
    masked_by: tuple[str, ...] = ()
    """Groups so widely spread that only without them do the others show their difference."""

    @property
    def too_few_rows(self) -> bool:
        return self.min_p >= ALPHA - TIE

    @property
    def differ_overall(self) -> bool:
        return self.p < ALPHA and not (self.too_few_rows or self.spread_explains)

    @property
    def differ(self) -> bool:
        """Whether the groups differ in position. Random labels get False 95 times in 100."""
        along_one = bool(self.axis_p.min() <= ALPHA_OF_ONE_AXIS) and not self.spread_explains
        return self.differ_overall or along_one or bool(self.masked_by)

    @property
    def differ_along_axes_only(self) -> bool:
        return self.differ and not (self.differ_overall or self.masked_by)

    @property
    def differ_in_spread(self) -> bool:
        return self.spread_p is not None and self.spread_p < ALPHA

    @property
    def axes(self) -> tuple[int, ...]:
        """The axes, from 0, along which the groups differ; the clearest first."""
        order = np.argsort(-self.eta_squared, kind="stable")
        return tuple(order[self.axis_p[order] < ALPHA - TIE].tolist())

    @property
    def r2_by_chance(self) -> float:
        """The R² that random labels give on average."""
        return (len(self.sizes) - 1) / (sum(self.sizes) - 1)


def groupings_to_test(analysis: Analysis) -> tuple[str, ...]:
    """The columns of groups that neither shaped the axes nor were made from them."""
    added = added_columns(analysis.table).values()
    return tuple(
        name
        for name in analysis.groupings
        if name not in (*added, *analysis.settings.remove_effect)
    )


def compare_groups(analysis: Analysis, column: str) -> GroupTest:
    """Test whether the groups differ, over every component, by seeded shuffles of their labels.

    Parameters
    ----------
    analysis : Analysis
    column : str
        A column of groups outside the analysis. Rows without a value in it are passed over.

    Raises
    ------
    InputError
        If the column cannot be tested, with the reason.
    """
    cells, batches = _labels(analysis, column), batches_for(analysis, column)
    whole, names = partition_by(cells, analysis.axes.principal_scores(), batches=batches)
    if len(names) < 2:
        text = N_("The analysed rows have fewer than two groups in {column}.")
        raise refusal("one_group", text, column=column)
    if len(names) == len(whole.codes):
        text = N_(
            "Every row has a value of its own in {column}, so there are no groups to compare."
        )
        raise refusal("no_replicates", text, column=column)
    along = (
        whole
        if analysis.axes.rotation is None
        else partition_by(cells, analysis.scores(), batches=batches)[0]
    )
    max_rows = _max_sample_rows(whole, SHUFFLES)
    sample = whole.subsample(max_rows)
    spread_p, protected = _spread_p(sample), column in analysis.settings.covariates
    if protected:
        indices = partition_by(cells, np.arange(float(len(cells)))[:, None], batches=batches)[0]
        max_rows = max(MIN_SAMPLE_ROWS, MAX_CELLS_SHUFFLED // len(analysis.matrix.source.columns))
        tested = indices.subsample(max_rows)
        draws = protected_draws(analysis, column, tested)
        p = max(float(_permutation_p(draws[:1], [draws[1:]])[0]), tested.min_p)
        axis_p = np.full(along.points.shape[1], np.nan)
    else:
        tested, (p, axis_p) = sample, _position_p(sample, SHUFFLES)
        if along is not whole:
            axis_p = _position_p(along.subsample(max_rows), SHUFFLES)[1]
    test = GroupTest(
        column,
        names,
        tuple(whole.sizes.tolist()),
        _r2(whole),
        p,
        whole.min_p,
        along.eta_squared(along.between),
        axis_p,
        _spreads(whole),
        spread_p,
        spread_p is not None and spread_p < ALPHA and not _wild_bootstrap_rejects(sample),
        len(tested.codes),
        batches is not None,
        protected,
    )
    if test.differ or protected or not test.differ_in_spread or len(sample.sizes) < len(names):
        return test
    return replace(test, masked_by=tuple(names[group] for group in _masking_groups(sample)))


def compare_pairs(analysis: Analysis, test: GroupTest) -> pd.DataFrame | None:
    """Test each pair of groups on its own rows; None for two groups, or for more than twelve.

    Parameters
    ----------
    analysis : Analysis
    test : GroupTest
        Of the same analysis. If its groups differ only along some axes, pairs are compared there.

    Returns
    -------
    DataFrame
        `first`, `second`, `r2`, `p` with Holm's correction, `differ`, `too_few_rows` where no
        corrected p could be below 0.05, and `sampled` where p comes from a sample of the rows.
    """
    if test.protected or not 2 < len(test.names) <= MAX_GROUPS_PAIRED:
        return None
    if test.differ_along_axes_only:
        points = analysis.scores()[:, list(test.axes)]
    else:
        points = analysis.axes.principal_scores()
    batches = batches_for(analysis, test.column)
    whole, names = partition_by(_labels(analysis, test.column), points, batches=batches)
    pairs = list(combinations(range(len(names)), 2))
    shuffles = max(SHUFFLES, SHUFFLES_PER_PAIR * len(pairs))
    max_rows = _max_sample_rows(whole, shuffles * len(pairs))
    found = []
    for first, second in pairs:
        pair = whole.of_groups(np.array([first, second]))
        sample = pair.subsample(max_rows)
        p = _position_p(sample, shuffles)[0]
        if test.differ_in_spread and p < ALPHA:
            p = max(p, _wild_bootstrap_p(sample, shuffles)[0])
        found.append((names[first], names[second], _r2(pair), p, pair.min_p, sample is not pair))
    frame = pd.DataFrame(found, columns=["first", "second", "r2", "p", "least", "sampled"])
    frame["p"] = _holm(frame["p"].to_numpy())
    frame["differ"] = frame["p"] < ALPHA - TIE
    frame["too_few_rows"] = _holm(frame.pop("least").to_numpy()) >= ALPHA - TIE
    return frame


def why_untested(analysis: Analysis, column: str) -> Notice | None:
    """Return why a test of this `column` would be circular, or None if it would not."""
    if column == cluster_column(analysis):
        text = N_("Clusters are made to differ on these very scores, so they are never tested.")
    elif column in added_columns(analysis.table).values():
        text = N_("Groups that were picked from the picture differ on it, so they are not tested.")
    elif column in analysis.fit.preparation.categories:
        text = N_(
            "{column} helped to make the axes, so its groups are bound to differ on them. To test "
            "it, give it the role “Group”."
        )
    elif column in analysis.settings.remove_effect:
        text = N_("The effect of {column} was removed, so its groups are not tested.")
    else:
        return None
    return Notice("circular_test", text, {"column": column})


def _labels(analysis: Analysis, column: str) -> pd.Series:
    if reason := why_untested(analysis, column):
        raise InputError(reason)
    if column not in analysis.groupings:
        raise refusal("not_groups", N_("{column} is not a column of groups."), column=column)
    if analysis.model.effective_rows:
        text = N_(
            "Weighted rows cannot be shuffled between groups, so no test is made. The groups' "
            "centres and means are weighted; a test needs the survey's strata and clusters."
        )
        raise refusal("weighted_test", text)
    if reason := why_not_after_removal(analysis, column):
        raise InputError(reason)
    if analysis.lag_correlation:
        raise InputError(SERIAL_ROWS)
    return analysis.cells(column)


def _max_sample_rows(groups: Partition, shuffles: int) -> int:
    return max(
        MIN_SAMPLE_ROWS,
        int(MAX_OPERATIONS / shuffles / (groups.points.shape[1] + OPERATIONS_PER_LABEL)),
    )


def _r2(groups: Partition) -> float:
    return float(groups.eta_squared(groups.between) @ groups.total / (groups.total.sum() or 1))


def _position_p(groups: Partition, shuffles: int) -> tuple[float, Floats]:
    """Return p over the whole space, and for each axis against a shuffle's largest η²."""
    per_square = groups.eta_squared(groups.total) / np.where(groups.total > 0, groups.total, 1)
    overall, largest = [], []
    for labellings in groups.shuffles(shuffles):
        between = groups.between_of(groups.sums(labellings))
        overall.append(between.sum(axis=1))
        largest.append((between * per_square).max(axis=1))
    p = _permutation_p(groups.between.sum(keepdims=True), overall)[0]
    axis_p = _permutation_p(groups.between * per_square, largest)
    return max(float(p), groups.min_p), np.maximum(axis_p, groups.min_p)


def _permutation_p(observed: Floats, draws: list[Floats]) -> Floats:
    """Return the share of draws at least as large, counting the table as one of them."""
    ordered = np.sort(np.concatenate(draws))
    as_large = len(ordered) - np.searchsorted(ordered, observed * (1 - TIE))
    return np.asarray((as_large + 1) / (len(ordered) + 1))


def _spreads(groups: Partition) -> Floats:
    """Return each group's root mean square distance from its centre."""
    distances = groups.points - groups.centres[groups.codes]
    squares = np.bincount(groups.codes, (distances**2).sum(axis=1))
    return np.where(groups.sizes >= MIN_ROWS_FOR_SPREAD, np.sqrt(squares / groups.sizes), np.nan)


def _spread_p(groups: Partition) -> float | None:
    """Return p for unequal spreads, by shuffling the rows less their groups' centres."""
    large = np.flatnonzero(groups.sizes >= MIN_ROWS_FOR_SPREAD)
    if len(large) < 2:
        return None
    groups = groups.of_groups(large)
    residuals, degrees = groups.residuals(), groups.sizes - 1
    lengths = Partition((residuals.points**2).sum(axis=1, keepdims=True), groups.codes)
    if lengths.points.mean() <= TIE**2 * groups.total.sum():
        return None

    def unevenness(spreads: Floats) -> Floats:
        mean = np.average(spreads, axis=1, weights=degrees, keepdims=True)
        return np.asarray((spreads - mean) ** 2 @ degrees)

    draws = []
    for labellings in residuals.shuffles(SHUFFLES):
        of_centres = (residuals.sums(labellings) ** 2).sum(axis=2) / groups.sizes
        within = np.maximum(lengths.sums(labellings)[..., 0] - of_centres, 0)
        draws.append(unevenness(np.sqrt(within / degrees)))
    observed = unevenness(np.sqrt(lengths.centres.T))
    return max(float(_permutation_p(observed, draws)[0]), groups.min_p)


def _masking_groups(groups: Partition) -> list[int]:
    """Return the fewest of the widest groups without which the others differ; [] if none do."""
    widest_first = np.argsort(-np.nan_to_num(_spreads(groups)), kind="stable")
    for count in range(1, min(MAX_WIDE_GROUPS, len(widest_first) - 2) + 1):
        others = groups.of_groups(widest_first[count:])
        if all(
            find(others, SHUFFLES)[0] <= ALPHA_WITHOUT_WIDE
            for find in (_position_p, _wild_bootstrap_p)
        ):
            return list(widest_first[:count])
    return []


def _wild_bootstrap_rejects(groups: Partition) -> bool:
    overall, along_one = _wild_bootstrap_p(groups, SHUFFLES)
    return overall < ALPHA or along_one <= ALPHA_OF_ONE_AXIS


def _wild_bootstrap_p(groups: Partition, shuffles: int) -> tuple[float, float]:
    """Return p over the whole space and for the clearest axis, each group keeping its own spread.

    Shuffled labels take a small, scattered group for a shifted one.
    """
    residuals, random = groups.residuals(), np.random.default_rng(0)
    sizes, codes = groups.sizes[:, None], groups.codes
    weights = (1 - groups.sizes / len(codes)) / np.maximum(groups.sizes - 1, 1)
    squares = weights[codes] @ residuals.points**2
    floor = TIE**2 * groups.total.sum()

    def ratios(between: Floats, expected: Floats) -> tuple[Floats, Floats]:
        # Each draw is divided by its own spreads, or a small group would pass too often.
        expected = np.maximum(expected, floor)
        return between.sum(axis=1) / expected.sum(axis=1), (between / expected).max(axis=1)

    draws = []
    for labellings in residuals.shuffles(shuffles):
        signs = random.choice([-1.0, 1.0], labellings.shape)
        sums = residuals.sums(np.broadcast_to(codes, signs.shape), signs)
        draws.append(ratios(residuals.between_of(sums), squares - weights @ (sums**2 / sizes)))
    expected = weights[codes] @ (groups.points - groups.centres[codes]) ** 2
    observed = ratios(groups.between[None], expected[None])
    overall, along_one = (
        float(_permutation_p(found, [draw[part] for draw in draws])[0])
        for part, found in enumerate(observed)
    )
    return overall, along_one


def _holm(p: Floats) -> Floats:
    order = np.argsort(p, kind="stable")
    corrected = np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)
