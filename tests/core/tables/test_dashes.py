import numpy as np
import pytest

from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, read_table
from tests.core.tables.garden import codes, lines, measured, notice

RANDOM = np.random.default_rng(0)
GAPS = RANDOM.random((60, 4)) < 0.15
RATES = RANDOM.gamma(1.2, 0.5, (60, 4)).round(1)
COUNTS = RANDOM.poisson([0.9, 2, 3, 5], (60, 4)) * 1.0
TONNES = (RANDOM.exponential(60, (60, 4)) * ~GAPS).round()


def written(values, dashes, dash="-"):
    cells = np.where(dashes, dash, np.char.mod("%g", values))
    return lines([["site", *"abcd"], *([f"s{n}", *row] for n, row in enumerate(cells))]).encode()


@pytest.mark.parametrize("values", [RATES, COUNTS, TONNES])
@pytest.mark.parametrize("dash", ["-", "–", "—", " - "])
def test_a_dash_in_place_of_every_zero_is_zero_until_undone(values, dash):
    data = written(values, values == 0, dash)
    table = read_table(data)
    np.testing.assert_array_equal(measured(table), values)
    assert notice(table, "dashes_zero").values["count"] == (values == 0).sum()
    undone = read_table(data, **notice(table, "dashes_zero").remedy.reading)
    np.testing.assert_array_equal(np.isnan(measured(undone)), values == 0)


@pytest.mark.parametrize(
    "values",
    [
        RANDOM.normal(50, 9, (60, 4)).round(1),
        RANDOM.integers(1, 6, (60, 4)) * 1.0,
        RANDOM.integers(1, 11, (60, 4)) * 1.0,
        RANDOM.lognormal(8, 1.5, (60, 4)).round(),
        RANDOM.normal(0, 1, (60, 4)).round(1),
        RANDOM.poisson(1, (60, 4)) * 0.5,
    ],
    ids=["far from zero", "five points", "ten points", "skewed", "signed", "zeros are written"],
)
def test_other_dashes_are_missing_and_zero_is_offered(values):
    data = written(values, GAPS)
    table = read_table(data)
    np.testing.assert_array_equal(measured(table), np.where(GAPS, np.nan, values))
    zeros = read_table(data, **notice(table, "dashes_missing").remedy.reading)
    np.testing.assert_array_equal(measured(zeros), np.where(GAPS, 0, values))
    assert "dashes_missing" not in codes(zeros)


def test_other_marks_stay_missing_and_a_lone_dash_needs_no_notice():
    assert np.isnan(measured(read_table(written(RATES, RATES == 0, "NA")))).any()
    assert not read_table(written(RATES + 20, np.arange(240).reshape(60, 4) == 9)).notices


def test_new_rows_and_streams_read_dashes_as_the_table_did(tmp_path):
    (path := tmp_path / "rates.csv").write_bytes(written(RATES, RATES == 0))
    table, later = read_table(path), written(np.full((2, 4), 1.5), np.eye(2, 4, dtype=bool))
    np.testing.assert_array_equal(
        measured(read_table(later, schema=table.schema)), 1.5 - 1.5 * np.eye(2, 4)
    )
    streamed = fit_stream([path], ReadOptions(), Settings())
    assert streamed.notices[0] == table.notices[0]
    np.testing.assert_allclose(streamed.model.mean, RATES.mean(axis=0))
