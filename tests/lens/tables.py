"""Tables for the tests of what people see, and their answers by LAPACK."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from pca_core import Settings, analyze, read_table
from pca_lens.paths import APP_ROOT

TRICKY_COLUMNS = [
    "**bold** ![x](x.png)",
    "<b>tag</b> <a href='x'>a</a>",
    "%{x} $a$ :smile:",
    "=1+1",
]
TRICKY_GROUPS = ["<i>one</i>", "[two](www.example.org)", "@SUM(A1)"]


def sample(name, **settings):
    return analyze(read_table(APP_ROOT / "data" / f"{name}.csv"), Settings(**settings))


def factors(rows=40, columns=5, seed=0, names=None):
    """Columns of very different sizes that share two factors."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 2)) @ rng.normal(size=(2, columns))
    values += 0.4 * rng.normal(size=values.shape)
    values = (values + 20) * 10.0 ** (np.arange(columns) % 3)
    return pd.DataFrame(values.round(4), columns=names or [f"m{i}" for i in range(columns)])


def labelled(rows=40, columns=5, seed=0):
    frame = factors(rows, columns, seed)
    frame.insert(0, "site", [("Huế", "Hà Nội", "Đà Lạt")[row % 3] for row in range(rows)])
    frame.insert(0, "name", [f"plot {row + 1}" for row in range(rows)])
    return frame


def tricky(rows=30):
    frame = factors(rows, 4, names=TRICKY_COLUMNS)
    frame.insert(0, "_kind_ `x`", [TRICKY_GROUPS[row % 3] for row in range(rows)])
    frame.insert(0, "name", [f"=2+{row} <u>%{{y}}</u>" for row in range(rows)])
    frame["# <s>flat</s> *x*"] = 7.0
    return frame


def csv_of(frame):
    return frame.to_csv(index=False).encode()


def shares(frame, standardize=True):
    numbers = frame.select_dtypes("number")
    values = np.linalg.eigvalsh(numbers.corr() if standardize else numbers.cov())[::-1]
    return values / values.sum()


def scores_of(frame, standardize=True):
    numbers = frame.select_dtypes("number")
    scaled = (numbers - numbers.mean()) / (numbers.std() if standardize else 1)
    return PCA(svd_solver="full").fit_transform(scaled)


def answer(frame, standardize=True, target=0.9):
    running = np.cumsum(shares(frame, standardize))
    kept = int(np.argmax(running >= target - 1e-12)) + 1
    verb = "keeps" if kept == 1 else "keep"
    return f"{kept} of {len(running)} components {verb} {running[kept - 1]:.1%} of the variance"
