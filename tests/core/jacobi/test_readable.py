import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.jacobi import ConvergenceError, jacobi_eigh, readable, rotations
from pca_core.notices import InputError

ENTRIES = st.floats(-1e6, 1e6, allow_subnormal=False) | st.integers(-2, 2).map(float)
SYMMETRIC = (
    st.integers(1, 8)
    .flatmap(lambda n: arrays(float, (n, n), elements=ENTRIES))
    .map(lambda a: a + a.T)
)
EXAMPLE = np.array([[4.0, 1, -2, 2], [1, 2, 0, 1], [-2, 0, 3, -2], [2, 1, -2, -1]])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(SYMMETRIC)
def test_any_symmetric_matrix_is_rebuilt_from_ordered_orthogonal_axes(matrix):
    values, vectors = jacobi_eigh(matrix)
    rounding = 1e-13 * np.abs(matrix).max()
    assert_allclose(vectors * values @ vectors.T, matrix, rtol=0, atol=rounding)
    assert_allclose(vectors.T @ vectors, np.eye(len(matrix)), atol=1e-14)
    assert (np.diff(values) <= 0).all()


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ([[-3]], [-3]),
        ([[0, 1], [1, 0]], [1, -1]),
        ([[0, 1, 0], [1, 0, 1], [0, 1, 0]], [2**0.5, 0, -(2**0.5)]),
        (np.zeros((3, 3)), [0, 0, 0]),
        (np.ones((20, 20)), [20] + [0] * 19),
        (np.diag([1, 3, 2]), [3, 2, 1]),
    ],
)
def test_known_eigenvalues(matrix, expected):
    assert_allclose(jacobi_eigh(matrix)[0], expected, atol=1e-13)


@pytest.mark.parametrize("size", [1e-300, 1e-160, 1e-19, 1e160, 1e306])
def test_magnitude_does_not_matter(size):
    expected = np.linalg.eigvalsh(EXAMPLE)[::-1]
    assert_allclose(jacobi_eigh(EXAMPLE * size)[0] / size, expected, rtol=1e-13)


def test_a_small_eigenvalue_survives_beside_a_huge_one():
    # The determinant is 0.75, and the larger eigenvalue is 1e150 to every digit.
    assert_allclose(jacobi_eigh([[1e150, 0.5], [0.5, 1e-150]])[0], [1e150, 0.75e-150], rtol=1e-15)


def test_equal_diagonal_entries_turn_by_a_positive_eighth():
    (step,) = rotations([[1, -0.5], [-0.5, 1]])
    assert step[:5] == (1, 0, 1, 0, 1)
    assert step.c == step.s == pytest.approx(0.5**0.5)


def test_each_step_removes_its_entry_and_the_last_is_the_answer():
    def off_diagonal(matrix):
        return 2 * (np.triu(matrix, 1) ** 2).sum()

    before = EXAMPLE
    for step in list(rotations(EXAMPLE)):
        removed = 2 * before[step.p, step.q] ** 2
        assert step.matrix[step.p, step.q] == 0
        assert off_diagonal(step.matrix) == pytest.approx(off_diagonal(before) - removed, abs=1e-13)
        before = step.matrix
    assert_array_equal(np.sort(before.diagonal())[::-1], jacobi_eigh(EXAMPLE)[0])


def test_rounding_between_the_triangles_is_accepted_and_the_input_kept():
    matrix = np.array([[1, 0.1 + 0.2], [0.3, 1]])
    assert_allclose(jacobi_eigh(matrix)[0], [1.3, 0.7])
    assert_array_equal(matrix, [[1, 0.1 + 0.2], [0.3, 1]])


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, 2], [3, 4]],
        [[1e-30, 2e-30], [3e-30, 4e-30]],
        [[1e20, 0, 0], [0, 1, 2], [0, 3, 4]],
        [[1, 2, 3], [2, 1, 3]],
        [1, 2],
        np.empty((0, 0)),
        [[1, np.nan], [np.nan, 1]],
        [[np.inf, 0], [0, 1]],
        np.full((2, 2), 1e308),
        [[1, 1j], [-1j, 1]],
        [["1", "0"], ["0", "1"]],
    ],
)
def test_other_input_is_refused(matrix):
    with pytest.raises(InputError, match="must be"):
        jacobi_eigh(matrix)


def test_running_out_of_sweeps_raises(monkeypatch):
    monkeypatch.setattr(readable, "MAX_SWEEPS", 2)
    with pytest.raises(ConvergenceError, match="2 sweeps"):
        jacobi_eigh(EXAMPLE)
