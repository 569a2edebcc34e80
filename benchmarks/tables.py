"""Simulated tables that several benchmarks use."""

import numpy as np
import pandas as pd


def simulated_table(rows: int, seed: int = 0, columns: int = 10) -> pd.DataFrame:
    """Simulate three factors and noise, in columns of different sizes, and a column of groups."""
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(rows, 3)) @ generator.normal(size=(3, columns))
    values = (values + 0.4 * generator.normal(size=values.shape)) * np.linspace(1, 3, columns)
    frame = pd.DataFrame(values.round(6)).add_prefix("m")
    frame["site"] = generator.choice(["north", "south", "east"], rows)
    return frame


def untidy(rows: int, columns: int) -> pd.DataFrame:
    """Return measurements with a few gaps, beside names, times, groups and weights."""
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 3)) @ random.normal(size=(3, columns))
    values = (values + random.normal(30, 1, values.shape)).round(3)
    values[random.random(values.shape) < 0.005] = np.nan
    about = {
        "name": [f"S{row:07}" for row in range(rows)],
        "taken": pd.date_range("2020", periods=rows, freq="37min").strftime("%d/%m/%Y %H:%M"),
        "site": random.choice(["north", "south", "east", "west"], rows),
        "batch": random.choice([f"run {run}" for run in range(12)], rows),
        "weight": random.lognormal(size=rows).round(3),
    }
    return pd.DataFrame(about).join(pd.DataFrame(values).add_prefix("assay_"))
