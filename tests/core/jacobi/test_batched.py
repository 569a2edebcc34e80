import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.accuracy import awkward_table, exact_eigenvalues
from pca_core import fit
from pca_core.jacobi import ConvergenceError, batched_eigh, single_fit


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


@pytest.mark.parametrize(
    ("shape", "span"), [((150, 24), 1), ((150, 24), 1e12), ((150, 20), 1e40), ((20, 70), 1e6)]
)
def test_a_single_fit_keeps_every_digit(shape, span):
    values = awkward_table(shape, span, offset=0, seed=0)
    with single_fit():
        model = fit(values, standardize=False)
    np.testing.assert_allclose(model.eigenvalues, exact_eigenvalues(values), rtol=3e-14)
    scores = model.transform(values) / np.sqrt(model.eigenvalues)
    np.testing.assert_allclose(np.cov(scores.T), np.eye(len(model.eigenvalues)), atol=1e-9)


@pytest.mark.parametrize(("shape", "loads_numba"), [((90, 64), False), ((90, 65), True)])
def test_an_analysis_of_up_to_64_columns_loads_no_compiler(shape, loads_numba):
    script = (
        "import sys, numpy, pca_core;"
        f"pca_core.analyze(numpy.random.default_rng(0).normal(size={shape}));"
        "print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"%r" % loads_numba]
