import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core import Settings, analyze
from pca_core.axes import count_above
from pca_core.diagnostics import components_above_noise
from pca_core.preparation import resampling_is_quick, shuffles
from pca_core.preparation.imputation import fit_imputer
from tests.core.simulated import analysis_of, blocks, noise, plane, table_of, with_holes


def spread_out(seed, rows, columns, span):
    return noise(seed, rows, columns) * np.geomspace(1, span, columns)


def with_categories(values, codes):
    outside = {
        f"k{at}": ("category", [f"level {it}" for it in column])
        for at, column in enumerate(codes.T)
    }
    return analyze(table_of(values, **outside), Settings())


def marks(seed):
    """One column that varies most and relates to nothing, and four that share a factor."""
    values = np.hstack([16 * noise(seed + 1_000, 200, 1), 5.6 * blocks(seed, 200, [4])])
    return analysis_of(values, standardize=False)


UNEQUAL = {
    "raw": lambda seed: analysis_of(spread_out(seed, 60, 6, 10), standardize=False),
    "raw, equal": lambda seed: analysis_of(noise(seed, 60, 6), standardize=False),
    "raw, skewed": lambda seed: analysis_of(np.exp(spread_out(seed, 60, 6, 2)), standardize=False),
    "raw, wide": lambda seed: analysis_of(spread_out(seed, 12, 100, 100), standardize=False),
    "Pareto": lambda seed: analysis_of(spread_out(seed, 40, 8, 100), pareto=True),
    "top": lambda seed: analysis_of(spread_out(seed, 10, 300, 3), standardize=False, top=40),
    "categories": lambda seed: with_categories(
        noise(seed, 60, 2), np.random.default_rng([seed, 2]).integers([2, 4], size=(60, 2))
    ),
}


@pytest.mark.parametrize("shape", [(60, 5), (20, 100)])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_pure_noise_has_no_component_above_noise(shape, missing):
    tables = (with_holes(noise(seed, *shape), missing, seed) for seed in range(40))
    counts = [components_above_noise(analysis_of(values, missing="pca")) for values in tables]
    assert counts.count(0) >= 36


def test_a_fill_of_too_high_a_rank_does_not_pass_for_structure(monkeypatch):
    monkeypatch.setattr("pca_core.preparation.steps.fill.choose_rank", lambda values: 2)
    tables = [with_holes(noise(seed, 60, 6), 0.2, seed) for seed in range(8)]
    aware = [components_above_noise(analysis_of(values, missing="pca")) for values in tables]
    unaware = [
        components_above_noise(analysis_of(fit_imputer(values, 2).fill(values)))
        for values in tables
    ]
    assert np.count_nonzero(aware) <= 2 < np.count_nonzero(unaware)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_three_equal_factors_give_three(missing):
    for seed in range(3):
        values = with_holes(blocks(seed, 100, [4, 4, 4]), missing, seed)
        assert components_above_noise(analysis_of(values)) == 3


def test_two_columns_level_is_the_critical_correlation():
    # λ₁ = 1 + |r|, and r is about normal with variance 1/n.
    assert analysis_of(noise(0, 400, 2)).noise_levels()[0] == pytest.approx(
        1 + 1.96 / 20, abs=0.025
    )


def test_levels_are_seeded_ignore_the_target_and_report_progress():
    analysis, reported = analysis_of(noise(0, 20, 4)), []
    levels = analysis.noise_levels(reported.append)
    assert_array_equal(levels, analysis_of(noise(0, 20, 4), variance=0.5).noise_levels())
    assert reported == sorted(reported)
    assert reported[-1] == 1


def test_counting_stops_at_the_first_component_that_fails():
    assert count_above(np.array([3.0, 1.0, 0.9]), np.array([2.0, 1.5, 0.5])) == 1


def test_two_rows_are_never_above_noise():
    assert components_above_noise(analysis_of(noise(0, 2, 7))) == 0


@pytest.mark.parametrize(
    ("shape", "quick"), [((178, 13), True), ((100_000, 10), False), ((24, 35_000), False)]
)
def test_only_small_tables_are_resampled_unasked(shape, quick):
    assert resampling_is_quick(analysis_of(noise(0, *shape)).matrix) is quick


@pytest.mark.parametrize("make", UNEQUAL.values(), ids=UNEQUAL)
def test_unrelated_columns_stay_noise_however_they_are_weighed(make):
    assert sum(make(seed).above_noise() == () for seed in range(20)) >= 17


def test_a_factor_behind_a_large_unrelated_column_is_found_and_kept():
    analysis = marks(0)
    assert analysis.above_noise() == (1,)
    assert components_above_noise(analysis) == 2
    assert analysis.with_settings(Settings(standardize=False, keep="noise")).kept == 2


def test_columns_that_a_factor_pushes_down_a_rank_do_not_rise_with_it():
    values = np.hstack([3 * blocks(0, 300, [12]), noise(1, 300, 3) * [8, 6, 4.5]])
    assert analysis_of(values, standardize=False).above_noise() == (0,)


def test_a_large_column_that_others_follow_is_real():
    values = blocks(0, 100, [4]) * [1e3, 1, 1, 1]
    assert analysis_of(values, standardize=False).above_noise() == (0,)


def test_a_few_changing_columns_are_found_in_a_wide_raw_table():
    values = noise(0, 8, 2_000)
    values[:4, :20] += 12
    assert analysis_of(values, standardize=False).above_noise() == (0,)


def test_categories_that_go_with_a_number_are_one_component():
    found = []
    for seed in range(10):
        values = noise(seed, 120, 2)
        codes = np.column_stack([values[:, 0] > 0, np.arange(120) % 3])
        found.append(components_above_noise(with_categories(values, codes)))
    assert min(found) == 1
    assert found.count(1) >= 8


def test_the_compiled_shuffle_is_even_and_keeps_each_columns_values(monkeypatch):
    monkeypatch.setattr("pca_core.preparation.resampling.COMPILED_SHUFFLE_FROM", 0)
    matrix = analysis_of(np.tile([[0.0], [1], [3]], 6_000), standardize=False).matrix
    orders, counts = np.unique(next(shuffles(matrix)).T, axis=0, return_counts=True)
    assert_allclose(np.sort(orders) * 2**0.5, np.tile([-4 / 3, -1 / 3, 5 / 3], (6, 1)))
    assert_allclose(counts, 1_000, atol=100)


@pytest.mark.parametrize("shape", [(50, 7), (50, 20), (9, 40), (20, 40)])
def test_levels_are_the_percentiles_of_lapacks_eigenvalues(shape):
    analysis = analysis_of(plane(0, *shape))
    drawn = [np.linalg.eigvalsh(np.corrcoef(it.T))[::-1] for it in shuffles(analysis.matrix)]
    expected = np.quantile(drawn, 0.95, axis=0, method="weibull")[: shape[0] - 1]
    assert_allclose(analysis.noise_levels(), expected, rtol=1e-9)


@pytest.fixture
def drawn(monkeypatch):
    """Treats every table as slow to shuffle, and lists the shuffles that are made."""
    made = []

    def counted(matrix):
        for table in shuffles(matrix):
            made.append(table.shape)
            yield table

    monkeypatch.setattr("pca_core.axes.noise.resampling_is_quick", lambda matrix: False)
    monkeypatch.setattr("pca_core.axes.noise.shuffles", counted)
    return made


@pytest.mark.parametrize("standardize", [True, False])
def test_shuffling_stops_once_every_verdict_is_clear(drawn, standardize):
    analysis, reported = analysis_of(blocks(0, 100, [8, 8, 8]), standardize=standardize), []
    assert analysis.above_noise(analysis.noise_levels(reported.append)) == (0, 1, 2)
    assert (len(drawn), reported[-1]) == (19, 1)


def test_stopping_early_gives_the_verdict_of_all_the_shuffles(drawn):
    counts = []
    for seed in range(12):
        values = noise(seed, 60, 20) + 0.03 * seed * noise(seed + 50, 60, 1)
        analysis = analysis_of(values)
        every = [np.linalg.eigvalsh(np.corrcoef(one.T))[::-1] for one in shuffles(analysis.matrix)]
        levels = np.quantile(every, 0.95, axis=0, method="weibull")
        assert len(analysis.above_noise()) == count_above(analysis.model.eigenvalues, levels)
        counts.append(len(drawn))
        drawn.clear()
    assert (min(counts), max(counts)) == (19, 100)
