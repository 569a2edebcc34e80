import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard
from sklearn.decomposition import PCA

from pca_core.fitting.solving import fit
from pca_core.notices import InputError

# Rows, columns and rank.
TABLES = {
    "small": (60, 5, 5),
    "compiled": (200, 40, 40),
    "threaded": (900, 390, 390),
    "small, short rank": (60, 9, 3),
    "compiled, short rank": (200, 50, 20),
    "many columns, tiny rank": (200, 50, 2),
    "square": (12, 12, 11),
    "wide": (10, 300, 9),
    "wide, short rank": (30, 300, 4),
    "very wide": (24, 35_000, 23),
    "two rows": (2, 7, 1),
    "one column": (9, 1, 1),
}
seeded = settings(derandomize=True, deadline=None, max_examples=60)
either_scale = pytest.mark.parametrize("standardize", [True, False])
on_every_path = pytest.mark.parametrize("shape", [(40, 5), (80, 20), (6, 30), (20, 50)])


def table(rows, columns, rank=None, seed=0):
    rng = np.random.default_rng(seed)
    if rank is None:
        values = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    else:
        values = rng.normal(size=(rows, rank)) @ rng.normal(size=(rank, columns))
    return (values + rng.normal(size=columns)) * rng.uniform(1, 30, columns)


ANY_TABLE = st.builds(table, st.integers(3, 45), st.integers(1, 30), seed=st.integers(0, 2**32))


def assert_same_axes(model, other):
    assert_allclose(model.eigenvalues, other.eigenvalues, rtol=1e-7)
    assert_allclose(model.loadings, other.loadings, atol=1e-7)


@seeded
@given(ANY_TABLE, st.booleans())
def test_scores_are_uncorrelated_ordered_and_rebuild_the_table(values, standardize):
    model = fit(values, standardize)
    scores, identity = model.transform(values), np.eye(len(model.eigenvalues))
    assert len(identity) == min(len(values) - 1, values.shape[1])
    assert_allclose(model.inverse_transform(scores), values, atol=1e-8)
    assert_allclose(model.loadings.T @ model.loadings, identity, atol=1e-10)
    assert_allclose(np.cov((scores / np.sqrt(model.eigenvalues)).T), identity, atol=1e-7)
    assert (np.diff(model.eigenvalues) <= 0).all()
    assert model.explained.sum() == pytest.approx(1)


@seeded
@given(ANY_TABLE, st.booleans(), st.integers(0, 99))
def test_shuffling_rows_changes_nothing(values, standardize, seed):
    shuffled = np.random.default_rng(seed).permutation(values)
    assert_same_axes(fit(values, standardize), fit(shuffled, standardize))


@seeded
@given(ANY_TABLE, st.integers(0, 99))
def test_units_and_origins_change_nothing_when_standardized(values, seed):
    units = 10 ** np.random.default_rng(seed).uniform(-200, 200, values.shape[1])
    assert_same_axes(fit(values), fit((values + 273.15) * units))


@either_scale
@pytest.mark.parametrize("shape", TABLES.values(), ids=TABLES)
def test_agrees_with_scikit_learn_signs_included(shape, standardize):
    values, rank = table(*shape), shape[2]
    scaled = values / values.std(axis=0, ddof=1) if standardize else values
    peer = PCA(rank, svd_solver="full").fit(scaled)
    model = fit(values, standardize)
    assert_allclose(model.eigenvalues, peer.explained_variance_, rtol=1e-9)
    assert_allclose(model.explained, peer.explained_variance_ratio_, rtol=1e-9)
    if standardize and len(values) == 2:
        # Every loading ties, and scikit-learn leaves the sign to rounding.
        peer.components_ *= np.sign(peer.components_[0, 0])
    assert_allclose(model.loadings, peer.components_.T, atol=1e-8)
    assert_allclose(model.transform(values), peer.transform(scaled), atol=1e-7)


@pytest.mark.parametrize("seed", range(10))
def test_the_first_of_tied_loadings_is_positive(seed):
    values = table(30, 2, seed=seed)
    assert_allclose(fit(values).loadings[0], [0.5**0.5] * 2)
    mirrored = np.column_stack([values[:, 0], -values[:, 0] * 3.3, values[:, 0] / 7])
    assert_allclose(fit(mirrored).loadings[:, 0], np.array([1, -1, 1]) / 3**0.5)


@either_scale
def test_correlations_and_contributions(standardize):
    values = table(50, 4)
    model = fit(values, standardize)
    expected = np.corrcoef(values.T, model.transform(values).T)[:4, 4:]
    assert_allclose(model.correlations, expected, atol=1e-12)
    shares = expected**2 * (1 if standardize else values.var(axis=0)[:, None])
    assert_allclose(model.contributions, 100 * shares / shares.sum(axis=0), atol=1e-10)


def test_a_target_is_met_by_at_least():
    model = fit(hadamard(16)[:, 1:11])  # ten components of 10% each
    assert [model.components_for(k / 10) for k in range(1, 11)] == list(range(1, 11))
    assert [model.components_for(share) for share in (1e-15, 0.800001, 0.999)] == [1, 9, 10]


def test_all_the_variance_is_every_real_component_and_no_null_one():
    assert fit(table(30, 3) * [1e12, 1, 1], standardize=False).components_for(1) == 3
    assert fit(table(30, 6, rank=2)).components_for(1) == 2


@pytest.mark.parametrize("share", [0, -1, 90, np.nan])
def test_an_impossible_target_is_refused(share):
    with pytest.raises(InputError, match="at most 1"):
        fit(table(9, 3)).components_for(share)


@either_scale
@on_every_path
def test_constant_columns_load_on_nothing(shape, standardize):
    values = table(*shape)
    noise = np.resize([0.3, 0.1 + 0.2], len(values))
    padded = np.column_stack([noise * 1e20, np.zeros(len(values)), values])
    model, plain = fit(padded, standardize), fit(values, standardize)
    assert not model.loadings[:2].any()
    assert not model.correlations[:2].any()
    assert_allclose(model.eigenvalues, plain.eigenvalues, rtol=1e-11)
    assert_allclose(model.transform(padded), plain.transform(values), atol=1e-9)


@on_every_path
@pytest.mark.parametrize("size", [1e-150, 1e-19, 1e150])
def test_tiny_and_huge_values_are_real(shape, size):
    values = table(*shape)
    model, plain = fit(values * size, standardize=False), fit(values, standardize=False)
    assert_allclose(model.eigenvalues / size**2, plain.eigenvalues, rtol=1e-11)
    assert_allclose(model.loadings, plain.loadings, atol=1e-10)


@on_every_path
def test_tiny_and_huge_columns_in_one_raw_table(shape):
    values = table(*shape)
    model = fit(values * np.r_[1e150, np.full(shape[1] - 1, 1e-19)], standardize=False)
    # PC1 is the huge column, and the rest is the PCA of what regression on it leaves.
    centred = values - values.mean(axis=0)
    huge, rest = centred[:, :1], centred[:, 1:]
    rest -= huge @ np.linalg.lstsq(huge, rest)[0]
    expected = np.linalg.svd(rest, compute_uv=False)[: shape[0] - 2] ** 2 / (shape[0] - 1)
    assert_allclose(
        model.eigenvalues, np.r_[huge.var(ddof=1) * 1e300, expected * 1e-38], rtol=1e-11
    )


@on_every_path
@pytest.mark.parametrize(
    "form",
    [
        lambda values: values.astype(np.uint8),
        lambda values: values.astype(np.int64),
        lambda values: values.astype(np.float32),
        lambda values: values.astype(np.longdouble),
        lambda values: values.astype(object),
        lambda values: values.tolist(),
        lambda values: np.repeat(values, 2, axis=1)[:, ::2],
        np.asfortranarray,
        pd.DataFrame,
        lambda values: pd.DataFrame(values).astype({0: "int16", 1: "Int64", 2: "double[pyarrow]"}),
    ],
)
def test_every_form_of_the_same_numbers_gives_the_same_model(shape, form):
    values = np.random.default_rng(0).integers(0, 256, shape).astype(float)
    model, expected = fit(form(values)), fit(values)
    assert_allclose(model.eigenvalues, expected.eigenvalues, rtol=1e-12)
    assert_allclose(model.transform(form(values)), expected.transform(values), atol=1e-10)


@either_scale
@on_every_path
@pytest.mark.parametrize("order", "CF")
def test_the_input_is_neither_changed_nor_kept(shape, order, standardize):
    values = np.array(table(*shape), order=order)
    model = fit(values, standardize)
    model.transform(values)
    assert_array_equal(values, table(*shape))
    assert not np.shares_memory(model.mean, values)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", [(40, 5), (4, 5)])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("where", [0, -1, slice(None)])
def test_missing_and_infinite_values_are_refused_by_column(shape, bad, where):
    frame = pd.DataFrame(table(*shape), columns=list("abcde"))
    model = fit(frame)
    frame.iloc[where, 2] = bad
    for use in (fit, model.transform):
        with pytest.raises(InputError, match=r"infinite values in c\."):
            use(frame)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        ([[1, 2, 3]], "too_few_rows"),
        (np.empty((0, 3)), "too_few_rows"),
        (pd.DataFrame(), "too_few_rows"),
        (np.empty((3, 0)), "no_variance"),
        (np.full((5, 3), 0.1), "no_variance"),
        (np.full((3, 5), 0.1), "no_variance"),
        ([1, 2, 3], "not_numbers"),
        (pd.Series([1, 2, 3]), "not_numbers"),
        (np.ones((3, 3, 3)), "not_numbers"),
        (None, "not_numbers"),
        ([[1, 2], [3]], "not_numbers"),
        ([["1", "2"], ["3", "5"]], "not_numbers"),
        (np.eye(3) * 1j, "not_numbers"),
        (pd.DataFrame({"a": [1, 2, 4], "b": list("xyz")}), "text_columns"),
        (pd.DataFrame({"a": [1, 2], "b": list("xy")}), "text_columns"),
        (pd.DataFrame({"a": [1, 2, 4], "b": pd.date_range("2020", periods=3)}), "text_columns"),
        (pd.DataFrame({"a": [1, 2, 4], "b": [1, None, 3]}, dtype="Int64"), "not_finite"),
        (pd.DataFrame({"a": [1, 2], "b": [1, None]}, dtype="Int64"), "not_finite"),
        ([[1, 2], [None, 3], [4, 4]], "not_finite"),
        (np.ma.masked_equal([[1, 2], [-999, 3], [4, 4]], -999), "not_finite"),
        (table(9, 3) * 1e200, "out_of_range"),
        (table(3, 9) * 1e-200, "out_of_range"),
    ],
)
def test_unusable_input_is_refused(data, code):
    with pytest.raises(InputError) as refused:
        fit(data, standardize=False)
    assert refused.value.notice.code == code


def test_transform_matches_a_frames_columns_by_name():
    frame = pd.DataFrame(table(20, 3), columns=list("abc"))
    model = fit(frame)
    shuffled = frame[["c", "a", "b"]].assign(note="text")
    assert_allclose(model.transform(shuffled), model.transform(frame.to_numpy()), atol=1e-14)
    for unmatched in (frame.rename(columns={"b": "z"}), frame[["a", "b", "b", "c"]]):
        with pytest.raises(InputError, match=r"names: b\."):
            model.transform(unmatched)


def test_leading_components_leave_the_dropped_variance_as_error():
    values = table(30_000, 4)
    model = fit(values, standardize=False)
    error = values - model.inverse_transform(model.transform(values, components=2))
    assert error.var(axis=0, ddof=1).sum() == pytest.approx(model.eigenvalues[2:].sum())


def test_transform_refuses_shapes_that_do_not_fit():
    values = table(20, 3)
    model = fit(values)
    with pytest.raises(InputError, match="must be 3, as in the model, not 1"):
        model.transform(values[:, :1])
    for components in (4, -1, 0.9):
        with pytest.raises(InputError, match="up to 3"):
            model.transform(values, components)


def test_concurrent_fits_do_not_disturb_each_other():
    tables = [table(*shape, seed=s) for s in range(3) for shape in [(50, 5), (500, 390), (30, 90)]]
    with ThreadPoolExecutor(len(tables)) as visitors:
        models = list(visitors.map(fit, tables))
    for model, values in zip(models, tables, strict=True):
        assert_same_axes(model, fit(values))


@either_scale
@on_every_path
def test_no_lapack_eigensolver_is_behind_the_fit(shape, standardize, monkeypatch):
    for module in ("numpy.linalg", "scipy.linalg"):
        for name in ("eig", "eigh", "eigvals", "eigvalsh", "svd", "svdvals"):
            monkeypatch.setattr(f"{module}.{name}", lambda *_, **__: pytest.fail("used LAPACK"))
    values = table(*shape)
    total = shape[1] if standardize else values.var(axis=0, ddof=1).sum()
    assert fit(values, standardize).eigenvalues.sum() == pytest.approx(total)


@pytest.mark.parametrize("shape", [(9_000, 4), (700, 600), (40, 45), (40, 300)])
def test_progress_only_rises_and_can_stop_the_fit(shape):
    values, reported = table(*shape), []
    fit(values, progress=reported.append)
    assert len(reported) > 3
    assert reported == sorted(reported)
    assert 0 <= reported[0] < reported[-1] <= 1

    def stop(done):
        if done > reported[1]:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fit(values, progress=stop)


def test_a_small_fit_loads_no_compiler():
    script = (
        "import sys; from pca_core import fit; fit([[1, 2], [2, 1], [4, 4]]);"
        "sys.exit('numba' in sys.modules or 'sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
