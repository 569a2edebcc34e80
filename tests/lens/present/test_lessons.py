import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import lars_path
from sklearn.preprocessing import scale

from pca_core import Settings, analyze
from pca_core.notices import Phrasing, Share
from pca_core.teaching import compare_with_lasso, replay, with_unit_changed
from pca_lens.present import lessons
from pca_lens.present.translator import Translator
from tests.lens.tables import factors, sample

ENGLISH = Translator()


def test_the_key_to_pc1_counts_the_columns_that_were_analysed():
    analysis = analyze(factors(30, 4).assign(flat=1.5, also=2.5), Settings(log=True))
    said = lessons.weighted_sum_key(analysis.axes, analysis.matrix.preparation, ENGLISH)
    assert "all 4 columns that were analysed" in said
    assert "as prepared: log." in said


def test_variances_are_called_raw_only_when_they_are():
    frame = factors(30, 4)
    assert "raw" in lessons.variances_note(analyze(frame).matrix, ENGLISH)
    frame.iloc[3, 1] = np.nan
    said = lessons.variances_note(
        analyze(frame, Settings(log=True, missing="mean")).matrix, ENGLISH
    )
    assert ("raw" in said, "log and gaps filled" in said) == (False, True)


def test_a_changed_column_says_so_beside_its_old_unit():
    assert lessons.in_new_unit(["area (m²)", "b"], "area (m²)", -3, ENGLISH) == (
        "area (m²) ÷ 1000",
        "b",
    )


def test_a_logarithm_with_an_offset_is_not_said_to_ignore_units():
    plain, offset = (analyze(factors(), Settings(log=True, log_offset=it)) for it in (0, 5))
    assert "neither answer moves" in lessons.prepared_unit_note(plain.matrix, "m0", ENGLISH)
    assert "may move" in lessons.prepared_unit_note(offset.matrix, "m0", ENGLISH)


def test_the_rotations_of_some_columns_are_not_the_tables_answer():
    analysis = sample("wine")
    assert "not those of the whole table with its 13" in lessons.eigenvalues_note(
        analysis.axes, 6, ENGLISH
    )
    assert "sgn(0) = 1" in lessons.rotation_numbers(replay(analysis.axes, [0, 1]), 1, ENGLISH)


def test_a_lasso_of_no_columns_has_the_error_of_the_mean():
    frames = (pd.DataFrame(np.random.default_rng(seed).normal(size=(25, 5))) for seed in range(8))
    found = [compare_with_lasso(analyze(frame.add_prefix("m")), "m0") for frame in frames]
    empty = [it for it in found if len(it.droppable) == 4]
    assert len(empty) > 4
    assert all(it.lasso_error == it.baseline_error for it in empty)


@pytest.mark.parametrize("seed", range(3))
def test_the_first_to_go_is_the_last_to_enter_the_exact_path(seed):
    values = np.random.default_rng(seed).normal(size=(200, 4))
    frame = pd.DataFrame(values[:, 1:], columns=list("abc"))
    frame["y"] = frame @ np.roll([3, 1, 2], seed) + 0.1 * values[:, 0]
    last = lars_path(scale(frame[list("abc")]), scale(frame["y"]), method="lasso")[1][-1]
    said = lessons.droppable(compare_with_lasso(analyze(frame), "y"), "y", ENGLISH)
    assert f"drops {'abc'[last]} first" in said


def test_the_apartments_show_a_dropped_column_and_its_cost():
    analysis, price = sample("apartments"), "price (billion ₫)"
    frame = analysis.table.frame[list(analysis.matrix.columns)]
    others = frame.drop(columns=price)
    last = lars_path(scale(others), scale(frame[price]), method="lasso")[2].T
    comparison = compare_with_lasso(analysis, price)
    dropped, error = comparison.sparser
    assert set(dropped) == set(others.columns[last[(last == 0).any(axis=1)][-1] == 0])
    assert comparison.lasso_error < error < comparison.baseline_error
    assert lessons.error_table(comparison, ENGLISH)["Columns needed"].tolist() == [4, 3, 4, 0]


@pytest.mark.parametrize(
    ("share", "written"),
    [(0.9996, "99.96%"), (0.99999, "99.999%"), (1 - 1e-9, "99.9999%"), (1, "100.0%")],
)
def test_only_everything_is_a_hundred_percent(share, written):
    assert Phrasing().number(Share(share)) == written


def mixed(rows=200):
    """`y` follows `a` and one level of `kind`, and neither `b` nor `shift`."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=["a", "b", "y"])
    frame["kind"], frame["shift"] = (
        random.choice(list("pqrs"), rows),
        random.choice(["d", "n"], rows),
    )
    return frame.assign(y=0.5 * frame["y"] + frame["a"] + 3 * (frame["kind"] == "p"))


def test_with_categories_the_key_to_pc1_gives_the_scores_and_counts_the_tables_columns():
    frame = mixed()
    analysis, numbers = analyze(frame, Settings(categories=True)), frame[["a", "b", "y"]]
    said = lessons.weighted_sum_key(analysis.axes, analysis.matrix.preparation, ENGLISH)
    assert "divided by its standard deviation" in said
    assert ("√(p·n / (n − 1))" in said, "all 5 columns" in said) == (True, True)
    levels = pd.get_dummies(frame[["kind", "shift"]], dtype=float)
    levels = (levels - levels.mean()) / np.sqrt(levels.mean() * 200 / 199)
    as_said = np.hstack([(numbers - numbers.mean()) / numbers.std(), levels])
    np.testing.assert_allclose(as_said @ analysis.model.loadings[:, 0], analysis.scores()[:, 0])

    first = np.linalg.eigvalsh(np.cov(as_said.T))[-1] / (3 + 3 + 1)
    said = lessons.set_aside_note(analysis.axes, analysis.matrix.preparation, ENGLISH)
    assert f"sets aside kind and shift. With them, PC1 keeps {first:.1%}" in said
    plain = analyze(frame)
    assert not lessons.set_aside_note(plain.axes, plain.matrix.preparation, ENGLISH)


def test_a_category_is_dropped_whole_or_not_at_all():
    comparison = compare_with_lasso(analyze(mixed(), Settings(categories=True)), "y")
    assert "without 2 of 4 columns: b and shift." in lessons.droppable(comparison, "y", ENGLISH)
    assert lessons.error_table(comparison, ENGLISH)["Columns needed"].tolist() == [2, 4, 0]


def test_each_category_gives_one_eigenvalue_of_exactly_zero():
    found = replay(analyze(mixed(), Settings(categories=True)).axes, range(9))
    for values in (found.eigenvalues, found.lapack_eigenvalues):
        assert np.sign(values).tolist() == [1] * 7 + [0] * 2


@pytest.mark.parametrize(("kind", "factor"), [("difference", 1e6), ("log", 1)])
def test_a_new_unit_moves_differences_and_no_ratios(kind, factor):
    matrix = analyze(factors(), Settings(changes=kind)).matrix
    before, after = (with_unit_changed(matrix, "m0", unit).variances[0] for unit in (1, 1000))
    assert after == pytest.approx(factor * before)
