import msgspec
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core import Schema, Settings, analyze, dump_model, load_model, read_table
from pca_core.diagnostics import profiles_by
from pca_core.tables import Variables

WAVELENGTHS = [f"{850 + 2 * step} nm" for step in range(30)]
YEARS = [str(year) for year in range(1990, 2020)]


@pytest.mark.parametrize(
    ("names", "positions", "is_spectrum"),
    [
        (WAVELENGTHS, range(850, 910, 2), True),
        (["fat", *WAVELENGTHS[::-1]], [np.nan, *range(908, 848, -2)], True),
        ([f"X{step},5" for step in range(20)], np.arange(20) + 0.5, True),
        (WAVELENGTHS[:8], range(850, 866, 2), False),
        (YEARS, range(1990, 2020), False),
    ],
)
def test_columns_on_an_axis_have_positions(names, positions, is_spectrum):
    variables = Variables.of(names)
    assert_array_equal(variables.positions, positions)
    assert variables.has_spectrum == is_spectrum


@pytest.mark.parametrize(
    "names",
    [
        list("314592687"),
        [f"gene{number}" for number in range(30)],
        WAVELENGTHS[:7],
        ["area", *YEARS],
        [*WAVELENGTHS, *(f"trait {number}" for number in range(30))],
    ],
)
def test_other_numbered_columns_have_none(names):
    assert not Variables.of(names).on_axis.any()


def plots():
    random = np.random.default_rng(0)
    lines = [
        f"{random.uniform(1, 9):.2f} kg,{random.uniform(1, 9):.2f},{soil},{wet}"
        for soil, wet in zip(
            ["clay", "loam", "sand"] * 8, ["yes", "no", "no", "no"] * 6, strict=True
        )
    ]
    return read_table("\n".join(["mass,depth,soil,wet", *lines]).encode())


def test_an_analysis_and_its_model_file_know_where_each_indicator_comes_from():
    analysis = analyze(plots(), Settings(categories=True))
    for axes in analysis.axes, load_model(dump_model(analysis.saved_model())).axes:
        variables = axes.variables
        assert tuple(variables.names) == axes.columns
        assert list(variables.sources) == ["mass", "depth", "soil", "soil", "soil", "wet", "wet"]
        assert list(variables.levels) == ["", "", "clay", "loam", "sand", "no", "yes"]
        assert list(variables.units) == ["kg", *[""] * 6]
        assert variables.names_where(variables.is_binary_level) == ("wet: no", "wet: yes")


def test_undoing_a_logarithm_leaves_the_share_of_a_level_alone():
    table = plots()
    analysis = analyze(table, Settings(categories=True, log=True))
    overall = profiles_by(analysis, pd.Series("all", table.frame.index)).overall
    geometric_means = np.exp(np.log(table.frame[["mass", "depth"]]).mean())
    assert_allclose(overall, [*geometric_means, 1 / 3, 1 / 3, 1 / 3, 0.75, 0.25])


def test_the_arrays_are_not_stored():
    schema = plots().schema
    assert len(schema.variables) == 4
    stored = msgspec.json.encode(schema)
    assert set(msgspec.json.decode(stored)) == {"columns", "reading"}
    assert msgspec.json.decode(stored, type=Schema).columns == schema.columns
