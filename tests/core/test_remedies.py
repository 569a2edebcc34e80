"""No remedy leads to a refusal."""

from dataclasses import replace

import numpy as np
import pytest

from pca_core import InputError, ReadOptions, Settings, analyze
from pca_core.offers import offers
from pca_core.preparation import cells_to_prepare
from pca_core.streaming import fit_stream
from tests.core.simulated import analysis_of, noise, notice, table_of, with_holes

COUNTS = np.random.default_rng(0).poisson(6, (24, 12)) + 1.0
EVERY_ROW_HAS_A_GAP = np.where(np.tile(np.eye(12), (2, 1)), np.nan, COUNTS)
SPECIES = COUNTS * (noise(0, 24, 12) > 0.2)
TABLES = {
    "no complete row": EVERY_ROW_HAS_A_GAP,
    "equal complete rows": np.vstack([EVERY_ROW_HAS_A_GAP, COUNTS[[0, 0]]]),
    "a zero beside a gap": np.vstack([COUNTS, [0, np.nan, *COUNTS[0, 2:]]]),
    "an empty site": np.vstack([SPECIES, np.zeros(12)]),
    "mostly gaps": with_holes(COUNTS, 0.6),
    "amounts with zeros": SPECIES / 7,
}
SETTINGS = [
    {},
    {"missing": "drop"},
    {"log": True},
    {"log": True, "replace_zeros": True},
    {"normalize": "hellinger"},
    {"normalize": "clr"},
    {"normalize": "ratios"},
]


@pytest.mark.parametrize("name", TABLES)
def test_every_remedy_of_a_notice_an_offer_or_a_refusal_gives_a_result(name):
    table, tried = table_of(TABLES[name]), 0
    for settings in (Settings(**chosen) for chosen in SETTINGS):
        try:
            notices = (*analyze(table, settings).notices, *offers(table, settings))
        except InputError as error:
            notices = (error.notice,)
        for remedy in filter(None, (said.remedy for said in notices)):
            tried += analyze(table, replace(settings, **remedy.settings)).kept > 0
    assert tried


def test_a_remedy_brings_what_else_it_needs_and_one_that_works_stays_as_it_is():
    for log, more in (True, {"replace_zeros": True}), (False, {}):
        said = notice(analysis_of(TABLES["a zero beside a gap"], log=log), "missing_rows_dropped")
        assert said.remedy.settings == {"missing": "pca", **more}


def test_a_stream_offers_only_what_a_stream_can_do(tmp_path):
    path = tmp_path / "counts.csv"
    table_of(EVERY_ROW_HAS_A_GAP + noise(0, 24, 12)).frame.to_csv(path, index=False)
    with pytest.raises(InputError, match=r"choose --missing mean\.$"):
        fit_stream([path], ReadOptions(), Settings())
    with pytest.raises(InputError) as refused:
        fit_stream([path], ReadOptions(), Settings(missing="drop"))
    settings = Settings(**refused.value.notice.remedy.settings)
    assert fit_stream([path], ReadOptions(), settings).model.rows == 24


@pytest.mark.parametrize("levels", [2, 100])
def test_levels_count_towards_the_limit_on_cells(levels, monkeypatch):
    monkeypatch.setattr("pca_core.tables.limits.MAX_CELLS", 20_000)
    table = table_of(
        noise(0, 500, 3), kind=("category", [f"k{row % levels}" for row in range(500)])
    )
    assert cells_to_prepare(table, Settings()) >= 500 * (3 + levels)
    if levels == 2:
        assert analyze(table).matrix.values.shape == (500, 5)
    else:
        with pytest.raises(InputError, match="500 rows and 103 columns"):
            analyze(table)
