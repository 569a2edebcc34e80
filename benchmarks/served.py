"""What the benchmarks of the running app share."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from scripts.browser import Server


def simulated_table(rows: int, seed: int = 0, columns: int = 10) -> pd.DataFrame:
    """Simulate three factors and noise, in columns of different sizes, and a column of groups."""
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(rows, 3)) @ generator.normal(size=(3, columns))
    values = (values + 0.4 * generator.normal(size=values.shape)) * np.linspace(1, 3, columns)
    frame = pd.DataFrame(values.round(6)).add_prefix("m")
    frame["site"] = generator.choice(["north", "south", "east"], rows)
    return frame


def megabytes(server: Server, measure: str = "VmRSS") -> float:
    """Return the server's resident memory now, or with VmHWM at its peak. Linux only."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(rf"{measure}:\s+(\d+) kB", status)[0]) / 1024
