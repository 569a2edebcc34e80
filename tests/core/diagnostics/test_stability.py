import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.diagnostics import bootstrap
from pca_core.fitting import decompose_draws
from pca_core.notices import InputError
from pca_core.preparation import resamples
from tests.core.diagnostics.test_noise import with_categories
from tests.core.simulated import analysis_of, blocks, noise, plane, with_holes


@pytest.mark.parametrize("rows", [12, 100])
def test_intervals_cover_the_true_share_and_loadings(rows):
    # Within a block the correlation is 0.8, so a block of three has λ = 2.6 and loadings 1/√3.
    truth = np.array([1, 1, 1, 0]) / np.sqrt(3)
    analyses = [analysis_of(blocks(seed, rows, [3, 1])) for seed in range(60)]
    results = [bootstrap(analysis) for analysis in analyses]
    shares = [found.share_low[0] <= 2.6 / 4 <= found.share_high[0] for found in results]
    loadings = [(f.loading_low[:, 0] <= truth) & (truth <= f.loading_high[:, 0]) for f in results]
    assert np.mean(shares) >= 0.9
    assert 0.91 <= np.mean(loadings) <= 0.99
    needed = 2 * 1.96 * np.std([analysis.model.explained[0] for analysis in analyses])
    assert np.median([found.share_high[0] - found.share_low[0] for found in results]) < 1.6 * needed


def test_signs_are_aligned_where_the_sign_rule_would_flip_them():
    found = bootstrap(analysis_of(blocks(0, 200, [4]) * [1, -1, 1, -1]))
    assert (found.loading_high - found.loading_low)[:, 0].max() < 0.1


def test_equal_factors_are_close_and_unequal_ones_are_not():
    equal = [bootstrap(analysis_of(blocks(seed, 200, [2, 2]))).close_pairs for seed in range(20)]
    assert sum((0, 1) in pairs for pairs in equal) >= 17
    assert all((1, 2) not in pairs for pairs in equal)
    assert (0, 1) not in bootstrap(analysis_of(blocks(0, 200, [4, 2]))).close_pairs


def test_filled_cells_do_not_count_as_evidence():
    values = blocks(0, 100, [3])
    values[30:, 0] = np.nan
    aware = analysis_of(values, missing="pca")
    widths = [
        (found.share_high - found.share_low)[0]
        for found in (bootstrap(aware), bootstrap(analysis_of(aware.matrix.values)))
    ]
    assert widths[0] > 1.1 * widths[1]


@pytest.mark.parametrize(
    "values", [plane(0, 12, 300), np.eye(8)[:, :2], with_holes(plane(0, 9, 4), 0.3)]
)
def test_intervals_hold_the_estimate_on_wide_sparse_and_gappy_tables(values):
    analysis = analysis_of(values, missing="pca")
    found, model = bootstrap(analysis), analysis.model
    shares, loadings = model.explained[:10], model.loadings[:, :10]
    assert ((found.share_low <= shares) & (shares <= found.share_high)).all()
    assert ((found.loading_low <= loadings) & (loadings <= found.loading_high)).all()


def test_draws_are_seeded_and_ignore_the_target():
    analysis, reported = analysis_of(plane(0, 20, 3)), []
    first, second = bootstrap(analysis, reported.append), bootstrap(analysis.with_variance(0.5))
    assert_array_equal(first.loading_low, second.loading_low)
    assert (len(reported), reported[-1]) == (first.draws, 1)


def test_three_rows_get_a_sentence():
    with pytest.raises(InputError, match="there are 3"):
        bootstrap(analysis_of(noise(0, 3, 4)))


@pytest.mark.parametrize("shape", [(50, 7), (50, 20), (12, 60), (40, 90), (200, 5_000)])
@pytest.mark.parametrize(
    ("settings", "giant"),
    [({}, 1), ({"standardize": False}, 1), ({"standardize": False}, 1e9), ({"pareto": True}, 1)],
)
def test_a_draw_has_the_components_of_an_svd_of_its_rows(shape, settings, giant):
    values = plane(0, *shape) * np.r_[giant, np.linspace(1, 3, shape[1] - 1)]
    table, _ = next(resamples(analysis_of(values, **settings).matrix))
    (draw,) = decompose_draws([table], 1, None)
    rows = values[np.random.default_rng(0).integers(shape[0], size=shape[0])]
    power = 0.5 if "pareto" in settings else settings.get("standardize", 1)
    prepared = (rows - rows.mean(axis=0)) / rows.std(axis=0, ddof=1) ** power
    _, singular, axes = np.linalg.svd(prepared, full_matrices=False)
    shares = draw.eigenvalues / draw.eigenvalues.sum()
    assert_allclose(shares[:4], singular[:4] ** 2 / (singular**2).sum(), rtol=1e-3)
    assert_allclose(np.abs(axes[:2] @ draw.loadings(np.arange(2))), np.eye(2), atol=1e-4)
    assert_allclose(np.abs(draw.overlap(axes[:2].T)[:, :2]), np.eye(2), atol=1e-4)


def test_draws_that_choose_other_columns_or_lack_a_level_are_matched_by_name():
    values = np.hstack([0.9 * noise(1, 60, 30), 3 * blocks(0, 60, [4])])
    analysis = analysis_of(values, standardize=False, top=8)
    found = bootstrap(analysis)
    assert analysis.matrix.columns[-4:] == ("c30", "c31", "c32", "c33")
    assert (found.loading_low[-4:, 0] > 0.35).all()
    assert (found.loading_high[-4:, 0] < 0.65).all()

    values = blocks(0, 60, [3])
    found = bootstrap(with_categories(values, (np.arange(60) == 0)[:, None]))
    assert (found.loading_low[:3, 0] > 0.4).all()
