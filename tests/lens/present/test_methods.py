from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pca_core
from pca_core import Settings, analyze, read_table
from pca_core.notices import Notice
from pca_lens.present import methods as wording
from pca_lens.present.methods import methods
from pca_lens.present.translator import Translator
from tests.lens.tables import csv_of, factors, sample

ENGLISH = Translator()


@pytest.mark.parametrize("name", ["apartments", "penguins", "wine"])
def test_an_ordinary_analysis_takes_under_150_words(name):
    assert len(methods(sample(name), ENGLISH).split()) < 150


def test_a_column_that_was_set_aside_is_told_once():
    said = methods(analyze(factors(30, 5), Settings(left_out_columns=("m3",))), ENGLISH)
    assert said.count("m3") == 1


def test_genes_are_counted_and_never_listed():
    counts = np.random.default_rng(0).negative_binomial(2, 0.01, (1500, 8))
    counts[:60] = 0
    frame = pd.DataFrame(counts).add_prefix("sample")
    frame.insert(0, "gene", [f"ENSG{index:011}" for index in range(len(frame))])
    said = methods(analyze(read_table(csv_of(frame))), ENGLISH)
    assert "ENSG" not in said
    assert "8 observations of 500 variables" in said
    assert len(said.split()) < 150


def test_what_was_left_out_is_told_by_reason_and_count():
    frame = factors(60, 20).assign(flat=1.5, w=np.linspace(1, 2, 60), year=[1990, 1991, 1992] * 20)
    frame = frame.astype({"m0": object})
    frame.loc[1, "m0"], frame.loc[2, "m1"], frame.loc[[4, 5, 7], "w"] = "broken", np.nan, 0
    logged = tuple(f"m{index}" for index in range(2, 17))
    settings = Settings(
        where=("year > 1990",), weights="w", missing="drop", log=logged, left_out_rows=(8,)
    )
    said = methods(analyze(read_table(csv_of(frame)), settings), ENGLISH)
    for fact in (
        "on 34 observations",
        "non-numeric entries (n = 1) were taken as missing",
        "Of 60 observations, 40 were selected (year > 1990).",
        "by choice (n = 1), for missing values (n = 2) and for a missing or zero weight (n = 3).",
        "Variables were excluded as constant or empty (n = 1).",
        "weighted by w;",
        "logarithm was taken of 15 variables.",
    ):
        assert fact in said
    assert "broken" not in said


def test_a_change_that_has_no_wording_of_its_own_is_quoted():
    values = {"columns": tuple(f"g{index}" for index in range(40))}
    notice = Notice("new", "Signs were dropped in {columns}.", values, level="changed")
    said = methods(replace(sample("wine"), notices=(notice,)), ENGLISH)
    assert "Signs were dropped in 40 variables." in said


def test_every_reworded_code_is_one_that_the_library_gives():
    source = "".join(path.read_text() for path in Path(pca_core.__file__).parent.rglob("*.py"))
    tables = wording.ROWS_EXCLUDED, wording.COLUMNS_EXCLUDED, wording.CELLS_CHANGED
    codes = {code for table in tables for codes in table.values() for code in codes}
    unknown = {c for c in (*codes, *wording.REWORDED, *wording.UNTOLD) if f'"{c}"' not in source}
    # A link gives the first, and the others are put together from their kind.
    assert unknown == {"from_link", "missing_empty_rows", "missing_sparse_rows"}
