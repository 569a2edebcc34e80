"""Seeded tables whose true structure is known."""

import numpy as np
import pandas as pd

from pca_core.analysis import analyze
from pca_core.settings import Settings
from pca_core.tables import Table


def table_of(values, **outside):
    """Measurements c0, c1…, and other columns given as name=(role, cells)."""
    frame = pd.DataFrame(values, dtype=float).add_prefix("c")
    roles = dict.fromkeys(frame, "measurement")
    for name, (role, cells) in outside.items():
        frame[name], roles[name] = cells, role
    return Table.of(frame, roles)


def analysis_of(values, **settings):
    return analyze(table_of(values), Settings(**settings))


def noise(seed, rows, columns):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def plane(seed, rows, columns, scatter=0.3):
    """Normal rows near a random plane."""
    random = np.random.default_rng(seed)
    signal = random.normal(size=(rows, 2)) @ random.normal(size=(2, columns))
    return signal + scatter * random.normal(size=(rows, columns))


def blocks(seed, rows, sizes):
    """Independent factors, each on its own columns."""
    random = np.random.default_rng(seed)
    factors = np.repeat(random.normal(size=(rows, len(sizes))), sizes, axis=1)
    return factors + 0.5 * random.normal(size=factors.shape)


def with_holes(values, share, seed=0):
    return np.where(np.random.default_rng([seed, 1]).random(values.shape) < share, np.nan, values)


def notice(result, code):
    (found,) = [notice for notice in result.notices if notice.code == code]
    return found


def codes(result):
    return [notice.code for notice in result.notices]
