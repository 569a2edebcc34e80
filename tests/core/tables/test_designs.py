from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest

from pca_core.tables import read_table, rules_newer_than
from tests.core.tables.garden import lines

MIXTURE = [
    [100, 0, 0],
    [0, 100, 0],
    [0, 0, 100],
    [50, 50, 0],
    [50, 0, 50],
    [0, 50, 50],
    [33.33] * 3,
]


def left_out(values, last_name="last", **options):
    header = ["run", *(f"c{letter}" for letter in ascii_lowercase[: len(values[0])])]
    rows = [[f"r{at}", *row] for at, row in enumerate(values)]
    rows[-1][0] = last_name
    return list(read_table(lines([header, *rows]).encode(), **options).summary_rows)


def lattice(components):
    thirds = [shares for shares in product(range(4), repeat=components) if sum(shares) == 3]
    return np.array(thirds) * 100 / 3


def factorial(factors, centre_points, responses):
    coded = np.array([*product([-1, 1], repeat=factors), *[[0] * factors] * centre_points])
    natural = coded * [12.5, 0.75, 7.5, 0.15][:factors] + [62.5, 7.25, 17.5, 0.35][:factors]
    measured = np.random.default_rng(0).normal(60, 9, (len(coded), responses))
    return np.hstack([coded, natural, measured]).round(2)


@pytest.mark.parametrize("last_name", ["last", ""])
@pytest.mark.parametrize("responses", [0, 1, 2])
@pytest.mark.parametrize("centre_points", [1, 2, 5])
@pytest.mark.parametrize("factors", [2, 3, 4])
def test_centre_points_are_no_means(factors, centre_points, responses, last_name):
    assert left_out(factorial(factors, centre_points, responses), last_name) == []


def test_the_centroid_of_a_mixture_is_no_mean_but_in_an_older_link():
    assert left_out(MIXTURE) == []
    assert left_out(MIXTURE, without_rules=rules_newer_than("0.2.0")) == [6]


@pytest.mark.parametrize("components", [3, 4])
def test_under_a_mixture_two_responses_tell_a_mean_from_a_centroid(components):
    shares = lattice(components)
    blends = np.vstack([shares, shares.mean(axis=0)])
    rng = np.random.default_rng(0)
    measured = blends @ rng.uniform(0.1, 0.6, (components, 2)) + rng.normal(0, 2, (len(blends), 2))
    values = np.hstack([blends, measured]).round(1)
    assert left_out(values) == []
    values[-1] = values[:-1].mean(axis=0).round(1)
    assert left_out(values) == [len(shares)]


def test_a_centroid_stays_though_its_calculated_costs_are_the_means():
    shares = lattice(3)
    blends = np.vstack([shares, shares.mean(axis=0)])
    costs = blends @ np.random.default_rng(0).uniform(0.1, 0.6, (3, 3))
    assert left_out(np.hstack([blends.round(1), costs.round(3)])) == []


def test_a_centre_point_that_meets_one_mean_by_chance_stays_in_any_units():
    values = factorial(4, 1, 0)[:, 4:]
    measured = (values[:, 0] + np.random.default_rng(0).normal(0, 0.5, len(values))).round(2)
    measured[-1] = measured[:-1].mean()
    restated = np.outer(measured, [1, 0.775, 1.445]).round(2)
    restated[-1] = restated[:-1].mean(axis=0).round(2)
    assert left_out(np.hstack([values, restated])) == []


def test_the_centroid_of_additives_in_a_filler_stays():
    additives = np.vstack([5 * np.eye(3), 10 * np.eye(3), [2.5] * 3])
    blends = np.column_stack([additives, 100 - additives.sum(axis=1)])
    costs = blends @ [[1.53, 2.7], [1.41, 0.3], [4.17, 0.1], [0.8, 0.8]]
    assert left_out(np.hstack([blends, costs]).round(2)) == []


def test_replicated_centre_points_of_a_simulation_stay():
    values = factorial(4, 3, 0)
    coded, natural = values[:, :4], values[:, 4:]
    simulated = 698.61 + coded @ [31.7, 12.3, 5.9, 2.2] + 9.4 * coded[:, 0] * coded[:, 1]
    assert left_out(np.column_stack([natural, simulated]).round(2)) == []


def test_flags_with_equal_means_are_no_mixture():
    flags = (np.random.default_rng(0).random((20, 25)) < 0.4).astype(float)
    assert left_out(flags) == []
    assert left_out([*flags, flags.mean(axis=0).round(2)]) == [20]


def test_a_nameless_mean_of_the_responses_goes_from_a_design():
    values = factorial(3, 0, 3)
    assert left_out([*values, values.mean(axis=0).round(2)]) == [8]


@pytest.mark.parametrize("centre_points", [0, 3])
@pytest.mark.parametrize("factors", [2, 3, 4])
def test_the_only_row_without_a_label_goes_if_it_is_the_mean_of_one_response(
    factors, centre_points
):
    values = factorial(factors, centre_points, 1)
    assert left_out([*values, values.mean(axis=0).round(3)], "") == [len(values)]


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("replicates", [2, 3])
def test_a_twofold_dilution_in_replicate_has_no_subtotals(replicates, way):
    dose = np.repeat(100 / 2.0 ** np.arange(7), replicates)[::way]
    noise = np.random.default_rng(0).normal(1, [0, 0, 0.001, 0.02], (len(dose), 4))
    assert left_out((np.outer(dose, [1, 5.5506, 0.0214, 0.016]) * noise).round(4)) == []


def test_subtotals_of_two_replicates_go():
    pairs = np.random.default_rng(0).lognormal(3, 1, (6, 1, 3)).round(1) + np.c_[[0, 0.2]]
    values = np.concatenate([pairs, pairs.sum(axis=1, keepdims=True)], axis=1).reshape(-1, 3)
    assert left_out(values.round(1)) == list(range(2, 18, 3))
