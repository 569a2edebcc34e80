import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.analysis import analyze
from pca_core.diagnostics import column_correlations, outside_relations
from pca_core.settings import Settings
from tests.core.simulated import analysis_of, noise, plane, table_of

VALUES = plane(0, 31, 4)


def test_numbers_get_a_correlation_and_groups_eta_squared_on_the_rows_that_have_them():
    age = np.append(VALUES[:30, 0] + noise(1, 30, 1)[:, 0], np.nan)
    table = table_of(VALUES, age=("supplementary", age), site=("group", [*"abc" * 10, None]))
    analysis = analyze(table, Settings(left_out_rows=(0, 1, 2)))
    found, pc2 = outside_relations(analysis, 2), analysis.scores()[:27, 1]
    assert found.columns.tolist() == ["kind", "PC1", "PC2"]
    assert found.kind.to_dict() == {"age": "correlation", "site": "eta_squared"}
    assert found.PC2["age"] == pytest.approx(stats.pearsonr(age[3:30], pc2).statistic)
    f = stats.f_oneway(*pc2.reshape(9, 3).T).statistic
    assert found.PC2["site"] == pytest.approx(2 * f / (2 * f + 24))


def test_meaningless_columns_are_skipped():
    table = table_of(
        VALUES,
        same=("group", "a"),
        nearly_unique=("group", [f"g{row % 25}" for row in range(31)]),
        flat=("supplementary", 1.0),
        blank=("supplementary", np.nan),
    )
    found = outside_relations(analyze(table), 9)
    assert found.shape == (0, 5)


def test_hundreds_of_groups_are_fine():
    group = np.arange(3_000) % 300
    table = table_of(noise(0, 300, 3)[group], batch=("group", group.astype(str)))
    assert outside_relations(analyze(table), 1).PC1["batch"] == pytest.approx(1)


def test_column_correlations_match_numpy_when_raw_too():
    found = column_correlations(analysis_of(VALUES, standardize=False), [3, 0, 1])
    assert_allclose(found, np.corrcoef(VALUES.T[[3, 0, 1]]))
