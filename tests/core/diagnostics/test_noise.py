import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pca_core.axes import count_above
from pca_core.diagnostics import components_above_noise
from pca_core.preparation import resampling_is_quick
from pca_core.preparation.missing import learn
from tests.core.simulated import analysis_of, blocks, noise, with_holes


@pytest.mark.parametrize("shape", [(60, 5), (20, 100)])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_pure_noise_has_no_component_above_noise(shape, missing):
    tables = (with_holes(noise(seed, *shape), missing, seed) for seed in range(40))
    counts = [components_above_noise(analysis_of(values, missing="pca")) for values in tables]
    assert counts.count(0) >= 36


def test_a_fill_of_too_high_a_rank_does_not_pass_for_structure(monkeypatch):
    monkeypatch.setattr("pca_core.preparation.steps.fill.choose_rank", lambda values: 2)
    tables = [with_holes(noise(seed, 60, 6), 0.2, seed) for seed in range(8)]
    aware = [components_above_noise(analysis_of(values, missing="pca")) for values in tables]
    unaware = [
        components_above_noise(analysis_of(learn(values, 2).fill(values))) for values in tables
    ]
    assert np.count_nonzero(aware) <= 2 < np.count_nonzero(unaware)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_three_equal_factors_give_three(missing):
    for seed in range(3):
        values = with_holes(blocks(seed, 100, [4, 4, 4]), missing, seed)
        assert components_above_noise(analysis_of(values)) == 3


def test_two_columns_level_is_the_critical_correlation():
    # λ₁ = 1 + |r|, and r is about normal with variance 1/n.
    assert analysis_of(noise(0, 400, 2)).noise_levels()[0] == pytest.approx(
        1 + 1.96 / 20, abs=0.025
    )


def test_levels_are_seeded_ignore_the_target_and_report_progress():
    analysis, reported = analysis_of(noise(0, 20, 4)), []
    levels = analysis.noise_levels(reported.append)
    assert_array_equal(levels, analysis_of(noise(0, 20, 4), variance=0.5).noise_levels())
    assert reported == sorted(reported)
    assert reported[-1] == 1


def test_counting_stops_at_the_first_component_that_fails():
    assert count_above(np.array([3.0, 1.0, 0.9]), np.array([2.0, 1.5, 0.5])) == 1


def test_two_rows_are_never_above_noise():
    assert components_above_noise(analysis_of(noise(0, 2, 7))) == 0


@pytest.mark.parametrize(
    ("shape", "quick"), [((178, 13), True), ((100_000, 10), False), ((24, 35_000), False)]
)
def test_only_small_tables_are_resampled_unasked(shape, quick):
    assert resampling_is_quick(analysis_of(noise(0, *shape)).matrix) is quick
