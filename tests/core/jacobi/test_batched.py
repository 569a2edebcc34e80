import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_core.jacobi import ConvergenceError, batched_eigh


@pytest.mark.parametrize("size", [1, 2, 5, 16])
def test_each_matrix_of_a_stack_is_solved_whatever_the_others_are(size):
    factors = np.random.default_rng(size).normal(size=(6, size, size))
    factors[0], factors[1], factors[2, 1:] = 0, np.eye(size), factors[2, 0]
    stack = factors.transpose(0, 2, 1) @ factors
    values, vectors = batched_eigh(stack)
    assert_allclose(values, np.linalg.eigvalsh(stack)[:, ::-1], atol=1e-10)
    assert_allclose(vectors * values[:, None] @ vectors.transpose(0, 2, 1), stack, atol=1e-9)


def test_nan_never_passes_for_convergence():
    with pytest.raises(ConvergenceError):
        batched_eigh(np.full((2, 3, 3), np.nan))
