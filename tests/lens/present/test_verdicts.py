"""Each sentence of the Diagnostics page, on a table where it could be false."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pca_core import Settings, analyze
from pca_core.diagnostics import (
    Stability,
    compare_groups,
    compare_pairs,
    explain_row,
    outlier_limits,
    outliers,
    outside_relations,
    profiles_by,
    with_clusters,
)
from pca_core.preparation import Block, Log, Normalize, Preparation, Step
from pca_lens.present import group_verdicts, verdicts
from pca_lens.present.charts.outliers import residual_chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.group_verdicts import group_answers
from pca_lens.present.translator import Translator
from tests.core.simulated import analysis_of, noise, plane, table_of
from tests.lens.tables import sample

ENGLISH = Translator()


def said_of(values, labels, **settings):
    analysis = analyze(table_of(values, g=("group", labels)), Settings(**settings))
    test = compare_groups(analysis, "g")
    said = group_verdicts.group_verdict(analysis.axes, test, ENGLISH)
    pairs = compare_pairs(analysis, test)
    return said if pairs is None else f"{said} {group_verdicts.pairs_verdict(pairs, ENGLISH)}"


def test_unrelated_labels_get_a_plain_no():
    said = said_of(noise(0, 60, 4), [*"ab" * 30])
    assert said.startswith("No: the groups in g")
    assert "along" not in said


def test_a_yes_gives_r2_and_names_the_axis_as_the_person_did():
    labels = np.arange(40) < 20
    values = noise(0, 40, 3) + 5 * labels[:, None]
    between = 10 * ((values[:20].mean(axis=0) - values[20:].mean(axis=0)) ** 2).sum()
    said = said_of(values, labels, standardize=False, axis_names=("Size",))
    r2 = between / (40 * values.var(axis=0).sum())
    assert said.startswith(f"Yes: the groups in g differ (R² = {r2:.1%}, p = 0.001).")
    assert "They differ along Size (" in said


def test_triplicates_are_told_that_no_p_could_be_small_enough():
    labels = np.arange(6) < 3
    said = said_of(noise(0, 6, 3) + 50 * labels[:, None], labels)
    assert said.startswith("There are too few rows to tell")
    assert "cannot be below 0.100" in said
    assert "Random labels would give an R² of about 20.0%" in said


def test_spread_is_not_called_position():
    values = noise(0, 48, 30)
    values[:6] *= 4
    said = said_of(values, ["loose"] * 6 + ["tight"] * 42)
    assert said.startswith("Not in position")
    assert "widest in loose, narrowest in tight" in said


@pytest.mark.parametrize(
    ("shifts", "rows", "ending"),
    [
        ([0, 5, 10], 10, "Every pair of groups differs."),
        ([0, 0, 5], 10, "A difference shows for every pair but a against b."),
        ([0, 0, 0, 5], 10, "A difference shows for a against d, b against d and c against d."),
        ([0, 5, 10], 3, "The groups are too small to be compared pair by pair."),
    ],
)
def test_pairs(shifts, rows, ending):
    values = noise(0, rows * len(shifts), 3) + np.repeat(shifts, rows)[:, None]
    assert said_of(values, np.repeat([*"abcd"][: len(shifts)], rows)).endswith(ending)


def test_an_outside_column_is_named_only_with_the_component_that_it_goes_with():
    values = noise(0, 50, 2) * [10, 1]
    idle = ("supplementary", noise(1, 50, 1)[:, 0])

    def said(**outside):
        analysis = analyze(table_of(values, **outside), Settings(standardize=False))
        return group_verdicts.relations_verdict(analysis.axes, outside_relations(analysis), ENGLISH)

    batch = ("group", values[:, 1] > 0)
    assert said(idle=idle, batch=batch) == "batch goes with PC2."
    assert said(idle=idle).startswith("None of these columns")


def test_a_profile_says_high_low_and_more_often_and_nothing_of_the_rest():
    side = np.repeat([1, 0, -1], 4)
    values = np.column_stack([side, -side, np.tile([1, -1], 6)])
    analysis = analyze(table_of(values, roof=("category", [*"tttttstsssss"])))
    profiles = profiles_by(analysis, pd.Series(-side))
    said = [
        group_verdicts.profile_sentence(analysis.axes.variables, profiles, at, ENGLISH)
        for at in (0, 1)
    ]
    assert said == [
        "4 rows: high in c0; low in c1; more often t in roof.",
        "4 rows: close to the mean in every column.",
    ]
    shown = {analysis.matrix.columns[at] for at in profiles.most_distinctive(9)}
    assert shown == {"c0", "c1", "c2", "roof: t"}


def test_a_row_with_a_rare_level_is_said_to_stand_out_in_that_column():
    table = table_of(noise(0, 40, 2), wall=("category", ["cement", *["mud", "brick", "mud"] * 13]))
    reasons = explain_row(analyze(table, Settings(variance=1)), 0)
    assert verdicts.row_verdict(reasons, ENGLISH) == "This row stands out most in wall."


def test_where_there_is_no_limit_the_true_reason_is_given():
    analysis = analysis_of(noise(0, 40, 60), variance=1)
    said = verdicts.outlier_verdict(
        outliers(analysis), 0.95, outlier_limits(analysis.axes), ENGLISH
    )
    assert said.startswith("The kept components fit each of the 40 rows exactly")


def test_the_last_resampled_component_is_not_cleared_of_a_neighbour_that_was_never_seen():
    stability = Stability(*np.zeros((4, 10)), close_pairs=(), draws=200)
    analysis = analysis_of(noise(0, 40, 15), keep=12)
    assert verdicts.stability_verdict(analysis.axes, stability, ENGLISH).startswith("Up to PC9,")


class Root(Step, frozen=True, eq=False, tag="root"):
    """Works cell by cell, and does not say how it is undone."""

    def apply(self, block):
        return block.with_numbers(np.sqrt(block.numbers))


@pytest.mark.parametrize(
    ("steps", "in_own_unit"),
    [
        ((), True),
        ((Log(),), True),
        ((Normalize("sum"),), False),
        ((Root(),), False),
        ((Root(), Log()), False),
    ],
)
def test_values_are_said_to_be_in_their_own_unit_only_if_they_come_back(steps, in_own_unit):
    values, columns = np.exp(noise(0, 10, 3)), ("a", "b", "c")
    preparation = Preparation(columns, steps=steps)
    prepared = preparation.apply(Block(values, columns, np.arange(10))).values
    assert np.allclose(preparation.invert(prepared, columns), values) == in_own_unit
    assert ("own unit" in verdicts.units_note(preparation, ENGLISH)) == in_own_unit


def test_a_report_speaks_of_groups_and_clusters_but_never_tests_the_clusters():
    analysis = analyze(table_of(noise(0, 40, 3), g=("group", [*"ab" * 20])))
    assert group_verdicts.group_answers(analysis, None, ENGLISH) == []
    for colour, start in ("g", "No: the groups in g"), ("Cluster", "No distinct clusters"):
        said = group_verdicts.group_answers(with_clusters(analysis, 2), colour, ENGLISH)
        assert said[0].startswith(start)
        assert said[-1].startswith("Cluster 2 · ")


def test_a_spike_shows_at_its_wavelength_even_with_a_value_beside_the_spectrum():
    frame = pd.DataFrame(plane(0, 60, 40, scatter=0.01), columns=map(str, range(900, 980, 2)))
    frame.loc[5, "950"] += 1
    frame.insert(0, "fat", frame["900"])
    analysis = analyze(frame, Settings(standardize=False, keep=2))
    line = residual_chart(analysis, 5, ChartStyle(ENGLISH)).figure.data[-1]
    assert line.x[line.y.argmax()] == 950
    assert residual_chart(analysis_of(noise(0, 20, 10), keep=2), 5, ChartStyle(ENGLISH)) is None


def test_a_large_unrelated_column_hides_no_component_from_the_noise_test():
    marks = pd.read_csv(Path(__file__).parents[2] / "fixtures/diagnostics/marks_one_unit.csv")
    assert marks.corr()["sport"].abs().nlargest(2).iloc[1] < 0.05
    analysis = analyze(marks, Settings(standardize=False))
    said = verdicts.noise_verdict(analysis, analysis.noise_levels(), ENGLISH)
    assert said.startswith("Above noise: PC2. No larger than unrelated columns")
    assert "could give: PC1." in said


def beside_a_wide_group(seed, shift):
    values = np.random.default_rng(seed).normal(size=(48, 4))
    values[:8] *= 12
    values[28:] += shift
    groups = ["wide"] * 8 + ["left"] * 20 + ["right"] * 20
    return analyze(pd.DataFrame(values).add_prefix("m").assign(kind=groups))


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_group_does_not_hide_that_the_others_differ(seed):
    verdict, pairs = group_answers(beside_a_wide_group(seed, 2), "kind", Translator())
    assert verdict.startswith("Yes")
    assert pairs == "A difference shows for left against right."
    assert not compare_groups(beside_a_wide_group(seed, 0), "kind").masked_by


def test_a_level_that_no_row_of_a_cluster_has_gets_a_share_of_exactly_zero():
    analysis = with_clusters(sample("penguins", categories=True, missing="drop"), 3)
    clusters, is_level = analysis.cells("Cluster"), analysis.axes.variables.is_level
    found = profiles_by(analysis, analysis.table.frame["Cluster"]).means[:, is_level]
    levels = pd.concat(
        [pd.get_dummies(analysis.cells(name)) for name in ("species", "island", "sex")], axis=1
    )
    expected = levels.groupby(clusters).mean().to_numpy()
    assert (expected == 0).any()
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=0)
