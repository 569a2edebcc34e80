"""Simulated answers."""

import numpy as np
import pandas as pd


def answers(*scales, rows=200, seed=0, top=5):
    """Each argument lists the names of the items that measure one thing."""
    rng, columns = np.random.default_rng(seed), {}
    for names in scales:
        opinion = rng.normal(size=rows)
        for name in names:
            answer = (1 + top) / 2 + top / 5 * (0.9 * opinion + 0.6 * rng.normal(size=rows))
            columns[name] = np.clip(answer.round(), 1, top)
    return pd.DataFrame(columns)


def coded(stem, count=4):
    return [f"{stem}{number}" for number in range(1, count + 1)]
