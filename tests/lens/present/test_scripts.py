"""Both scripts are run, and must give our numbers and signs from the table as it was read."""

import io
import subprocess
import sys
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore

from pca_core import Settings, analyze
from pca_core.preparation import AnyStep
from pca_core.settings import ChangeKind, Normalization
from pca_lens.choices import Views
from pca_lens.present.exports.files import Exports
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.exports.scripts import input_name
from pca_lens.present.translator import Translator
from tests.lens.tables import TRICKY_COLUMNS, factors, labelled, tricky


def with_holes(frame):
    frame.iloc[::4, -2] = np.nan
    frame.iloc[1::5, -4] = np.nan
    return frame


def named_oddly():
    frame = with_holes(labelled(40, 6))
    frame.loc[:1, "name"] = ["NA", "plot 3"]
    return frame


def spectra():
    frame = factors(20, 24, names=[str(400 + 2 * at) for at in range(24)])
    frame.iloc[3, 7] = frame.iloc[5, 0] = np.nan
    return frame


def counts():
    frame = pd.DataFrame(np.random.default_rng(1).negative_binomial(2, 0.05, (9, 60)))
    return frame.add_prefix("g").assign(never=0)


def answers():
    noisy = factors(80, 8, seed=2).rank(pct=True) + factors(80, 8, seed=5).rank(pct=True)
    return np.ceil(2.5 * noisy)


def with_levels(numbers):
    frame = labelled(30, 3).iloc[:, : 2 + numbers]
    frame["owns"], frame["kind"] = (
        ["yes", "no", "Yes", "no", "yes", "no"] * 5,
        ["b", "NA x", "B", "=a", "é"] * 6,
    )
    frame.loc[4, "site"] = np.nan
    return frame


def weighed(frame):
    return frame.assign(w=np.random.default_rng(0).lognormal(size=len(frame)))


def in_batches():
    frame = with_holes(labelled(36, 6))
    frame["batch"], frame["arm"] = list("abc") * 12, ["NA x"] * 14 + ["=b"] * 21 + [None]
    return frame.assign(age=np.linspace(20, 61, 36) ** 1.1, flat=[1.5, 2.25, 7.0] * 12)


CASES = {
    "batches": (in_batches(), {"remove_effect": ("batch", "age"), "protect": ("arm",), "top": 4}),
    "weighted batches": (in_batches(), {"remove_effect": ("batch",), "weights": "age"}),
    "robust": (labelled().assign(m0=lambda it: it.m0.mask(it.index < 3, 1e4)), {"robust": True}),
    "standardized": (tricky(), {}),
    "raw": (labelled(), {"standardize": False}),
    "wide": (factors(6, 20), {}),
    "tied signs": (factors(14, 2, seed=3), {}),
    "two rows": (factors(2, 3), {}),
    "estimated": (named_oddly(), {"log": ("m0",), "left_out_rows": (4,), "missing": "pca"}),
    "bounded": (with_holes(np.exp(2 * factors(40, 6).apply(zscore))), {"missing": "pca"}),
    "some zeros": (counts() % 9, {"log": ("g1", "g2"), "replace_zeros": True}),
    "means": (named_oddly(), {"missing": "mean", "pareto": True, "log": True}),
    "counts": (
        counts(),
        {"normalize": "ratios", "log": True, "log_offset": 10, "top": 20, "standardize": False},
    ),
    "undetected": (
        with_holes(counts() / 7).assign(never=0),
        {"replace_zeros": True, "normalize": "pqn", "log": True, "missing": "mean"},
    ),
    "absent": (counts().mask(counts() < 30), {"missing": "zero", "normalize": "hellinger"}),
    "derivative": (spectra(), {"normalize": "snv", "smooth": (7, 3, 2), "missing": "mean"}),
    "smoothed": (spectra(), {"smooth": (5, 2, 0), "missing": "mean", "standardize": False}),
    "flattened": (factors(20, 4).assign(m1=lambda it: it.m0 + it.m2 + it.m3), {"normalize": "sum"}),
    "varimax": (answers(), {"reverse": ("m1",), "keep": 4, "rotate": "varimax"}),
    "promax": (answers(), {"keep": 3, "rotate": "promax", "flipped_axes": (2,)}),
    "mixed": (with_levels(3), {"categories": True}),
    "categories alone": (with_levels(0), {"categories": True, "keep": 2}),
    "weighted": (weighed(factors(12, 20)), {"weights": "w", "keep": 3, "rotate": "varimax"}),
    "weighted fill": (weighed(named_oddly()), {"weights": "w", "missing": "pca", "top": 4}),
    "weighted means": (weighed(named_oddly()), {"weights": "w", "missing": "mean", "pareto": True}),
    "weighted levels": (weighed(with_levels(3)), {"weights": "w", "categories": True}),
    **{
        f"{kind} changes": (
            weighed(with_levels(3)).assign(year=2020 - np.arange(30)),
            {
                "changes": kind,
                "time": "year",
                "weights": "w",
                "categories": True,
                "missing": "mean",
            },
        )
        for kind in get_args(ChangeKind)
    },
    **{
        method: (with_holes(factors(16, 7)), {"normalize": method, "missing": "mean"})
        for method in set(get_args(Normalization)) - {"snv", "sum"}
    },
}


def analysed(case):
    frame, settings = CASES[case]
    return analyze(frame, Settings(**settings))


def test_the_cases_use_every_step():
    used = {type(step) for case in CASES for step in analysed(case).fit.preparation.steps}
    assert used == set(get_args(AnyStep))
    assert analysed("estimated").matrix.fill_rank > 0


def run_python(folders):
    """In one process, since importing scikit-learn takes longer than any script."""
    code = "import os, runpy, sys\nfor it in sys.argv[1:]: os.chdir(it); "
    code += "runpy.run_path('reproduce.py')"
    return subprocess.run([sys.executable, "-c", code, *folders], capture_output=True, text=True)


def run_r(program, folders):
    code = "for (it in commandArgs(TRUE)) { setwd(it); source('reproduce.R', new.env()) }"
    return subprocess.run([program, "-e", code, *folders], capture_output=True, text=True)


@pytest.mark.parametrize(("language", "script"), [("python", "reproduce.py"), ("r", "reproduce.R")])
def test_scripts_redo_every_step_and_write_the_results(language, script, tmp_path, request):
    made = {}
    for at, case in enumerate(CASES):
        analysis, words = analysed(case), Translator("vi" if at % 2 else "en")
        made[case] = exports = Exports(Gallery(analysis, Views(), words), "table")
        (tmp_path / case).mkdir()
        for name in (script, input_name(analysis)):
            (tmp_path / case / name).write_bytes(exports.make(name))
        assert not any(name.encode() in exports.make(script) for name in TRICKY_COLUMNS)
    folders = [tmp_path / case for case in CASES]
    if language == "r":
        run = run_r(request.getfixturevalue("rscript"), folders)
    else:
        run = run_python(folders)
    assert (run.returncode, run.stderr) == (0, "")

    for case, exports in made.items():
        axes = exports.gallery.analysis.axes
        for name in ("scores", "loadings", "pattern"):
            theirs = pd.read_csv(tmp_path / case / f"{language}-{name}.csv", index_col=0)
            ours = axes.pattern[:, : axes.exported]
            if name != "pattern":
                ours = pd.read_csv(io.BytesIO(exports.make(f"{name}.csv")))[theirs.columns]
            if name == "scores":  # The scripts have only the regular rows.
                ours = ours.drop(exports.gallery.analysis.matrix.odd_rows)
            np.testing.assert_allclose(theirs, ours, atol=1e-7, err_msg=f"{case}: {name}")


def test_the_scripts_start_from_the_cells_as_they_were_read():
    exports = Exports(Gallery(analysed("means"), Views(), Translator()), "table")
    found = pd.read_csv(io.BytesIO(exports.make("before-steps.csv")), index_col=0)
    np.testing.assert_array_equal(found, named_oddly().select_dtypes("number"))
