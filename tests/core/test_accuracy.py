import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.accuracy import CASES, SHAPES, awkward_table, collinear_table, exact_eigenvalues
from pca_core import Settings
from pca_core.fitting import Triangle
from pca_core.fitting.moments import Moments
from pca_core.fitting.solving import fit, fit_moments
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions

on_every_path = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


@on_every_path
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
@pytest.mark.parametrize("standardize", [False, True])
def test_every_eigenvalue_matches_mpmath(shape, case, standardize):
    values = awkward_table(shape, *case, seed=11)
    model = fit(values, standardize)
    assert_allclose(model.eigenvalues, exact_eigenvalues(values, standardize), rtol=1e-12)
    assert_allclose(model.loadings.T @ model.loadings, np.eye(len(model.eigenvalues)), atol=1e-12)


@on_every_path
@pytest.mark.parametrize("size", [1e6, 1e12])
def test_three_giant_columns_drown_no_small_eigenvalue(shape, size):
    values = awkward_table(shape, 1, 0, seed=12)
    values[:, [1, 4, 6]] *= size
    assert_allclose(fit(values, False).eigenvalues, exact_eigenvalues(values), rtol=1e-12)


@on_every_path
def test_noise_from_big_collinear_columns_passes_for_no_eigenvalue(shape):
    values = awkward_table(shape, 1, 0, seed=13)
    values[:, :2] = np.round(values[:, :2] * 1e9)
    values[:, 2] = values[:, 0] + values[:, 1]
    rank = min(shape[0], shape[1]) - 1
    assert_allclose(fit(values, False).eigenvalues, exact_eigenvalues(values)[:rank], rtol=1e-11)


@on_every_path
def test_merged_moments_far_from_zero_match_mpmath(shape):
    values = awkward_table(shape, 1, 1e9, seed=14)
    moments = Moments.of(values[:5]).merge(Moments.of(values[5:]))
    assert_allclose(fit_moments(moments, False).eigenvalues, exact_eigenvalues(values), rtol=1e-12)


@pytest.mark.parametrize("shape", [(200, 8), (300, 70), (12, 40), (40, 90)])
def test_the_smallest_scores_are_as_accurate_as_the_largest(shape):
    values = awkward_table(shape, 1, 0, seed=16)
    values[:, ::9] *= 1e12
    model = fit(values, standardize=False)
    whitened = model.transform(values) / np.sqrt(model.eigenvalues)
    assert_allclose(np.cov(whitened.T), np.eye(len(model.eigenvalues)), atol=1e-10)


@pytest.mark.parametrize("rows", [300, 3_000, 100_000])
@pytest.mark.parametrize("kinds", [2, 3, 5])
@pytest.mark.parametrize("arrange", [np.asarray, np.sort])
def test_rounding_in_indicator_columns_adds_up_to_no_component(rows, kinds, arrange):
    rng = np.random.default_rng(17)
    for _ in range(5):
        values = np.eye(kinds)[arrange(np.arange(rows) % kinds)] * rng.uniform(0.1, 30, kinds)
        assert len(fit(values).eigenvalues) == kinds - 1


def test_a_faint_but_real_component_is_kept():
    values = awkward_table((5_000, 3), 1, 0, seed=18)
    values[:, 2] = values[:, 0] + 1e-5 * values[:, 2]
    assert_allclose(
        fit(values).eigenvalues, exact_eigenvalues(values, standardize=True), rtol=1e-10
    )


def test_nearly_repeated_rows_of_a_wide_table_keep_the_loadings_orthogonal():
    values = awkward_table((12, 40), 1, 0, seed=15)
    values[1] = values[0] + 1e-5 * values[1]
    model = fit(values)
    assert_allclose(model.eigenvalues, exact_eigenvalues(values, standardize=True), rtol=1e-9)
    assert_allclose(model.loadings.T @ model.loadings, np.eye(11), atol=1e-13)


EVERY_ROUTE = [(60, 8), (60, 20), (12, 12), (20, 21), (12, 40), (20, 50)]


@pytest.mark.parametrize("shape", EVERY_ROUTE)
@pytest.mark.parametrize("condition", [1e4, 1e7, 1e10])
@pytest.mark.parametrize(("standardize", "span"), [(True, 1), (False, 1), (False, 1e8)])
def test_collinear_tables_lose_no_more_digits_than_an_svd(shape, condition, standardize, span):
    values = collinear_table(shape, condition, seed=19) * np.geomspace(1, span, shape[1])
    model = fit(values, standardize)
    assert_allclose(
        model.eigenvalues, exact_eigenvalues(values, standardize), rtol=1e-15 * condition
    )
    assert_allclose(model.loadings.T @ model.loadings, np.eye(len(model.eigenvalues)), atol=1e-12)
    whitened = model.transform(values) / np.sqrt(model.eigenvalues)
    assert_allclose(np.cov(whitened.T), np.eye(len(model.eigenvalues)), atol=1e-13 * condition)


@pytest.mark.parametrize("shape", EVERY_ROUTE)
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    "stored",
    [
        lambda values: values,
        lambda values: values + 1e6,
        lambda values: values * np.geomspace(1, 1e9, values.shape[1]),
        lambda values: np.char.mod("%.15g", values + 10).astype(float),
        lambda values: values.astype(np.float32),
    ],
    ids=["plain", "far from zero", "uneven units", "15 digits", "single precision"],
)
def test_the_rounding_of_dependent_columns_is_no_component(shape, standardize, stored):
    rng = np.random.default_rng(20)
    values = rng.normal(size=(shape[0], 5)) @ rng.normal(size=(5, shape[1]))
    assert len(fit(stored(values), standardize).eigenvalues) == 5


def test_a_stream_of_collinear_files_is_as_accurate(tmp_path):
    values = collinear_table((300, 6), 1e9, seed=21)
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path, part in zip(paths, np.split(values, [100]), strict=True):
        np.savetxt(path, part, "%.17g", ",", header="a,b,c,d,e,f", comments="")
    model = fit_stream(paths, ReadOptions(), Settings()).model
    assert_allclose(model.eigenvalues, exact_eigenvalues(values, standardize=True), rtol=1e-6)


def test_a_well_conditioned_table_is_read_once(monkeypatch):
    monkeypatch.setattr(Triangle, "of", lambda *_, **__: pytest.fail("read again"))
    assert len(fit(awkward_table((500, 30), 1e6, 1e3, seed=22), False).eigenvalues) == 30
