from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import hadamard

from pca_core import InputError, Settings, analyze
from tests.core.questionnaire.answers import answers, coded

FRAME = answers(coded("A", 5), coded("B", 4), coded("C", 3))


def homes(axes):
    """The stem of each kept axis's strongest item."""
    return [axes.columns[at][0] for at in np.abs(axes.pattern[:, : axes.kept]).argmax(axis=0)]


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("rotate", [None, "varimax", "promax"])
@pytest.mark.parametrize("keep", [1, 3, 12])
def test_every_array_agrees_with_the_scores(rotate, standardize, keep):
    frame = FRAME * np.arange(1, 13)
    analysis = analyze(frame, Settings(standardize, keep=keep, rotate=rotate, flipped_axes=(1, 5)))
    axes, scores = analysis.axes, analysis.scores()
    centred = (frame - frame.mean()) / (frame.std() if standardize else 1)
    assert_allclose(scores @ axes.loadings.T, centred, atol=1e-8)
    assert_allclose(scores.std(axis=0, ddof=1), axes.spreads)
    together = np.corrcoef(frame.T, scores.T)
    assert_allclose(together[:12, 12:], axes.correlations, atol=1e-8)
    assert_allclose(together[12:, 12:][:keep, :keep], axes.intercorrelations, atol=1e-8)
    assert_allclose(analysis.transform(frame.head(3), 2), scores[:3, :2], atol=1e-8)


def test_kaisers_rule_goes_by_the_mean_when_not_standardized():
    frame = FRAME * np.arange(1, 13)
    eigenvalues = np.linalg.eigvalsh(frame.cov())
    assert analyze(frame, Settings(keep="kaiser")).kept == 3
    raw = analyze(frame, Settings(standardize=False, keep="kaiser"))
    assert raw.kept == (eigenvalues > eigenvalues.mean()).sum() < (eigenvalues > 1).sum()


def test_one_component_is_kept_when_none_meets_the_rule():
    cut = analyze(pd.DataFrame(hadamard(8)[:, 1:] * 1.5), Settings(keep="kaiser")).axes.retention
    assert (cut.kept, cut.passing) == (1, 0)


@pytest.mark.parametrize("rotate", ["varimax", "promax"])
def test_columns_of_wildly_different_sizes_can_be_rotated(rotate):
    frame = FRAME[["A1", "A2", "B1", "B2"]] * [1e9, 1, 1e-3, 1e-9]
    axes = analyze(frame, Settings(standardize=False, keep=4, rotate=rotate)).axes
    assert_allclose(np.corrcoef(frame.T, axes.scores().T)[:4, 4:], axes.correlations, atol=1e-6)


def test_too_many_to_rotate():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 60)))
    with pytest.raises(InputError, match="At most 50"):
        analyze(frame, Settings(keep=51, rotate="varimax")).scores()


def test_names_and_signs_follow_axes_that_change_places():
    frame = answers(coded("A", 7), coded("B", 6))
    settings = Settings(keep=2, rotate="varimax", axis_names=("a", "b"), flipped_axes=(1,))
    before = analyze(frame, settings).axes
    after = analyze(frame, replace(settings, left_out_columns=("A1", "A2"))).axes
    assert (homes(before), homes(after)) == (["A", "B"], ["B", "A"])
    assert after.names_like(before) == ("b", "a")
    assert after.flips_like(before) == (2,)


def test_a_name_survives_a_reversal_and_goes_with_its_axis():
    settings = Settings(keep=3, rotate="varimax", axis_names=("a", "b", "c"))
    before = analyze(FRAME, settings).axes
    turned = analyze(FRAME, replace(settings, reverse=("A1", "A2"))).axes
    without = analyze(FRAME, replace(settings, left_out_columns=tuple(coded("A", 5)))).axes
    assert turned.names_like(before) == ("a", "b", "c")
    assert without.names_like(before) == tuple(stem.lower() for stem in homes(without)[:2])


def test_a_flip_stays_with_an_axis_but_does_not_pass_to_a_new_one():
    settings = Settings(keep=3, flipped_axes=(1, 12))
    before = analyze(FRAME, settings).axes
    assert before.flips_like(before) == (1, 12)
    others = analyze(answers(coded("X", 6), coded("Y", 6)), settings).axes
    assert others.flips_like(before) == ()
