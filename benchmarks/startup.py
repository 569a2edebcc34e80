"""Whole processes on a small CSV, beside a script with pandas and scikit-learn."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.timing import compare, duration, print_table
from pca_lens.paths import APP_ROOT

PEER = """
import sys
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

numbers = pd.read_csv(sys.argv[-1]).select_dtypes("number").dropna()
print(PCA().fit(StandardScaler().fit_transform(numbers)).explained_variance_ratio_)
"""
COMMAND = "from pca_lens.__main__ import run; raise SystemExit(run())"
CASES = {
    "`pca-lens fit`, numbers alone": (COMMAND, "apartments.csv"),
    "`pca-lens fit`, with groups and gaps": (COMMAND, "penguins.csv"),
    "`pca-lens fit`, more than 16 columns": (COMMAND, "questionnaire.csv"),
    "`import pca_core`": ("import pca_core", "apartments.csv"),
}


def run(code: str, sample: str, bytecode: str) -> None:
    # An installed package has its bytecode, even where this shell forbids writing any.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    command = [sys.executable, "-c", code, "fit", str(APP_ROOT / "data" / sample)]
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)


def rows() -> Iterator[tuple[str, ...]]:
    with TemporaryDirectory() as bytecode:
        for name, (code, sample) in CASES.items():
            case = compare(
                partial(run, code, sample, bytecode), partial(run, PEER, sample, bytecode)
            )
            yield name, duration(case.ours), duration(case.peer), f"{case.ratio:.2f}"


if __name__ == "__main__":
    print_table("A whole process", ("work", "ours", "the script", "ratio"), rows())
