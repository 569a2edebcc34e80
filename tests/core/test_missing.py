import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.preparation.imputation import choose_rank, fit_imputer
from tests.core.simulated import analysis_of, blocks, noise, plane, with_holes


def fill(values, rank):
    return fit_imputer(values, rank).fill(values)


def textbook_fill(values, rank):
    """Fill, decompose, shrink and repeat, with LAPACK's SVD and none of the shortcuts."""
    holes = np.isnan(values)
    spread = np.nanstd(values, axis=0)
    scaled = np.where(holes, np.nanmean(values, axis=0), values) / spread
    for _ in range(1500):
        mean = scaled.mean(axis=0)
        left, singular, right = np.linalg.svd(scaled - mean, full_matrices=False)
        noise_variance = np.mean(singular[rank : len(values) - 1] ** 2) / (1 - holes.mean())
        shrunk = singular[:rank] - noise_variance / singular[:rank]
        scaled[holes] = (left[:, :rank] * shrunk @ right[:rank] + mean)[holes]
    return scaled * spread


@pytest.mark.parametrize("shape", [(60, 6), (15, 30)])
def test_the_fill_is_the_fixed_point_of_regularised_iterative_pca(shape):
    values = with_holes(plane(1, *shape), 0.15)
    assert_allclose(fill(values, 2), textbook_fill(values, 2), atol=3e-3)


def test_measured_cells_are_kept_to_the_last_bit():
    values = with_holes(plane(0, 50, 6) * 1e-3 + 1e6, 0.2)
    measured = ~np.isnan(values)
    assert_array_equal(fill(values, 2)[measured], values[measured])


def test_rank_zero_gives_column_means():
    assert_allclose(fill(np.array([[1, np.nan], [3, 4], [np.nan, 8]]), 0), [[1, 6], [3, 4], [2, 8]])


def test_a_table_of_exact_rank_is_recovered():
    truth = plane(0, 60, 8, scatter=0)
    values = with_holes(truth, 0.1)
    least, most = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    within_reach = truth.clip(least - (most - least) / 4, most + (most - least) / 4)
    assert_allclose(analysis_of(values, missing="pca").matrix.values, within_reach, atol=0.02)


@pytest.mark.parametrize("shape", [(150, 10), (30_000, 10), (25, 3_000)])
def test_estimates_beat_column_means_on_tall_and_wide_tables(shape):
    truth = plane(2, *shape)
    values = with_holes(truth, 0.1)
    errors = [np.std(fill(values, rank) - truth) for rank in (choose_rank(values), 0)]
    assert errors[0] < 0.4 * errors[1]


def test_cross_validation_finds_factors_and_does_not_invent_them():
    assert sum(choose_rank(with_holes(noise(s, 60, 8), 0.2, s)) == 0 for s in range(20)) >= 17
    assert all(choose_rank(with_holes(blocks(s, 150, [4, 4, 4]), 0.1, s)) >= 3 for s in range(5))


def test_the_fill_is_repeatable_and_ignores_target_units_and_standardizing():
    values = with_holes(plane(3, 50, 5), 0.2)
    units = np.array([1e-9, 1, 1e3, -5, 1e12])
    usual = analysis_of(values, missing="pca").matrix
    other = analysis_of(values * units, missing="pca", variance=0.5, standardize=False).matrix
    assert other.fill_rank == usual.fill_rank > 0
    assert_allclose(other.values / units, usual.values, atol=1e-9)
    assert_array_equal(analysis_of(values, missing="pca").matrix.values, usual.values)


@pytest.mark.parametrize("shape", [(3, 2), (3, 3), (3, 40), (4, 2), (6, 3), (40, 2)])
def test_tiny_tables_with_ties_are_filled_with_finite_numbers(shape):
    for seed in range(15):
        values = with_holes(noise(seed, *shape).round(), 0.3, seed)
        assert np.isfinite(fill(values, choose_rank(values))).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_block_of_gaps_is_filled_with_plausible_values(seed):
    """Yield curves of a level, a slope and a bend, whose long end is missing in the early years."""
    random = np.random.default_rng(seed)
    maturity = np.linspace(0.1, 3, 30)
    shapes = [np.ones(30), *(np.exp(-rate * maturity) for rate in (1, 2, 4, 8))]
    walks = random.normal(size=(120, 5)).cumsum(axis=0) * [0.3, 0.15, 0.1, 0.05, 0.05]
    values = 8 + walks @ shapes + 0.002 * random.normal(size=(120, 30))
    values[:40, 8:] = np.nan
    reach = np.abs((fill(values, 5) - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    assert reach[np.isnan(values)].max() < 1.6 * reach[~np.isnan(values)].max()


def estimates(values, **settings):
    matrix = analysis_of(values, missing="pca", **settings).matrix
    assert matrix.fill_rank
    return matrix.values[matrix.filled]


def test_sizes_stay_positive_answers_on_their_scale_and_percentages_within_100():
    factors = blocks(1, 120, [6])
    tables = {
        (1e-9, np.inf): np.exp(1.5 * factors) * [1, 2, 3, 4, 5, 6]
        + [0, 0, 0, 0, 1, 1] * np.exp(factors),
        (1, 5): (3 + 3 * factors + noise(0, 120, 6) * [0, 0, 0, 1, 1, 1]).round().clip(1, 5),
        (0, 100): 100 / (1 + np.exp(-2 * factors - 1)),
    }
    for (low, high), values in tables.items():
        values[:, 0] = (
            values[:, 0]
            if high == np.inf
            else np.where(
                factors[:, 1] > -0.5,
                values[:, 0].max() - (high == 100) * np.arange(120) / 999,
                values[:, 0],
            )
        )
        holed = with_holes(values, 0.25)
        old, new = estimates(holed, as_of="0.2.0"), estimates(holed)
        assert ((old < low) | (old > high)).any()
        assert ((new >= low) & (new <= high)).all()


def test_signed_columns_are_filled_as_freely_as_before():
    values = with_holes(plane(1, 60, 6, 0.1), 0.15)
    assert_allclose(
        estimates(values),
        textbook_fill(values, analysis_of(values, missing="pca").matrix.fill_rank)[
            np.isnan(values)
        ],
        atol=0.05,
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_fill_is_the_same_whatever_the_order_of_the_rows(seed):
    values = with_holes(plane(seed, 30, 6, 1.5).round(1), 0.2, seed)
    order = np.random.default_rng(seed).permutation(30)
    one, other = (
        analysis_of(rows, missing="pca").matrix.values for rows in (values, values[order])
    )
    assert_allclose(one[order], other, atol=1e-9)


@pytest.mark.parametrize(("gaps", "columns"), [(12, 4), (16, 3)])
def test_empty_rows_go_before_columns_are_judged(gaps, columns):
    values = np.vstack([plane(0, 30, 4), np.full((14, 4), np.nan)])
    values[:gaps, 0] = np.nan
    assert analysis_of(values).matrix.values.shape == (30, columns)
    assert analysis_of(values, as_of="0.2.0").matrix.values.shape == (30, 3)
