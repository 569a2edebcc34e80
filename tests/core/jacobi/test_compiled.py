import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard

from pca_core.jacobi import ConvergenceError, compiled, jacobi_eigh
from pca_core.jacobi.compiled import factor_eigh
from pca_core.jacobi.kernels import kernel


def assert_decomposes(factor):
    values, vectors = factor_eigh(factor)
    assert_allclose(values, np.linalg.svd(factor, compute_uv=False) ** 2, rtol=1e-10)
    assert_allclose(vectors * values @ vectors.T, factor.T @ factor, atol=1e-13 * values[0])
    assert_allclose(vectors.T @ vectors, np.eye(len(factor)), atol=2e-14)
    assert (np.diff(values) <= 0).all()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 24), st.integers(0, 2**32))
def test_the_two_solvers_agree(size, seed):
    factor = np.random.default_rng(seed).normal(size=(size, size)) + 2 * size**0.5 * np.eye(size)
    values, vectors = factor_eigh(factor)
    expected_values, expected_vectors = jacobi_eigh(factor.T @ factor)
    assert_allclose(values, expected_values, rtol=1e-12)
    assert_allclose(np.abs(vectors.T @ expected_vectors), np.eye(size), atol=1e-10)


@pytest.mark.parametrize("height", [17, 31, 32, 33, 40, 65, 100, 383, 384, 385, 411])
def test_every_pair_is_met_whatever_the_padding_tiles_and_threads(height):
    assert_decomposes(np.random.default_rng(height).normal(size=(height, height + 11)))


@pytest.mark.parametrize("gap", [0, 1e-15, 1e-12, 1e-8, 1e-4])
def test_repeated_and_clustered_eigenvalues_converge(gap):
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.normal(size=(96, 96))).Q for _ in range(2))
    assert_decomposes(left * (np.repeat([5, 1, 0.1], 32) + gap * rng.normal(size=96)) @ right)


def test_rows_of_equal_length_that_are_partly_orthogonal():
    factor = hadamard(32).astype(float)
    factor[20] = (factor[20] + factor[3]) / 2**0.5
    assert_decomposes(factor)


@pytest.mark.parametrize("size", [1e-150, 1e150])
def test_magnitude_does_not_matter(size):
    factor = np.random.default_rng(0).normal(size=(20, 30))
    expected = np.linalg.svd(factor, compute_uv=False) ** 2
    assert_allclose(factor_eigh(factor * size)[0] / size**2, expected, rtol=1e-13)


def test_threads_give_the_same_bits_every_time():
    factor = np.random.default_rng(0).normal(size=(compiled.THREADED_FROM, 500))
    assert_array_equal(factor_eigh(factor)[1], factor_eigh(factor)[1])


def test_running_out_of_sweeps_raises(monkeypatch):
    monkeypatch.setattr(compiled, "MAX_SWEEPS", 2)
    with pytest.raises(ConvergenceError, match="2 sweeps"):
        factor_eigh(np.random.default_rng(0).normal(size=(20, 20)))


def test_nan_never_passes_for_convergence():
    factor = np.eye(20)
    factor[3, 4] = np.nan
    with pytest.raises(ConvergenceError):
        factor_eigh(factor)


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    def double(number):
        return 2 * number

    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])
    assert kernel(double)(21) == 42


@pytest.mark.parametrize("span", [1, 1e3, 1e9])
def test_first_sweeps_in_single_precision_cost_no_digits(span):
    rng, size = np.random.default_rng(0), compiled.SINGLE_FROM
    singular = np.geomspace(span, 1, size)
    mixing = np.linalg.qr(np.eye(size) + 1e-3 * rng.normal(size=(size, size)) / span).Q
    factor = mixing * singular @ np.linalg.qr(rng.normal(size=(size, size))).Q
    assert_allclose(factor_eigh(factor)[0], singular**2, rtol=1e-13)


def test_rows_that_single_precision_cannot_tell_apart_still_converge():
    factor = np.random.default_rng(0).normal(size=(compiled.SINGLE_FROM, 400))
    factor[1] = factor[0] + 1e-9 * factor[1]
    assert_allclose(factor_eigh(factor)[0], np.linalg.svd(factor).S ** 2, rtol=1e-4)
