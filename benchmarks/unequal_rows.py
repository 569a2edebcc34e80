"""Weighted rows and changes over time, beside the same steps in pandas and scikit-learn.

Both sides start from a table that has been read: `reading` times that part.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from benchmarks.timing import Comparison, compare, duration, print_table, verdict
from pca_core import Settings, analyze
from pca_core.tables import table_from_frame

COLUMNS = 20
SIZES = (2_000, 500_000)
YEARS = 20


def measurements(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 3)) @ random.normal(size=(3, COLUMNS))
    return pd.DataFrame(values + random.normal(size=values.shape)).add_prefix("item_")


def weights(rows: int) -> Comparison:
    frame = measurements(rows).assign(w=np.random.default_rng(1).lognormal(size=rows))
    read, settings = table_from_frame(frame), Settings(weights="w")

    def peer() -> object:
        table = frame.dropna()
        shares = table.pop("w").pipe(lambda column: column / column.sum())
        centred = table - shares @ table
        standard = centred / np.sqrt(shares @ centred**2)
        # scikit-learn takes no weights: the rows are scaled by their roots.
        return standard @ PCA().fit(standard.mul(np.sqrt(shares), axis=0)).components_.T

    return compare(lambda: analyze(read, settings).scores(), peer)


def changes(rows: int) -> Comparison:
    firms, years = np.divmod(np.arange(rows), YEARS)
    levels = 100 * np.exp(measurements(rows).groupby(firms).cumsum() / 50)
    panel = levels.assign(firm=[f"firm {firm}" for firm in firms], year=2000 + years)
    frame = panel.sample(frac=1, random_state=0, ignore_index=True)
    read = table_from_frame(frame)
    settings = Settings(changes="log", time="year", within=("firm",))

    def peer() -> object:
        table = frame.set_index(["firm", "year"]).sort_index()
        growth = np.log(table).groupby("firm").diff().dropna()
        return PCA().fit_transform((growth - growth.mean()) / growth.std())

    return compare(lambda: analyze(read, settings).scores(), peer)


CASES: dict[str, Callable[[int], Comparison]] = {
    "weights": weights,
    "log changes within firms": changes,
}


def rows() -> Iterator[list[str]]:
    for name, case in CASES.items():
        for size in SIZES:
            found = case(size)
            figures = [duration(found.ours), f"{found.ratio:.2f}", verdict(found.ratio, 1.0)]
            yield [f"{name}, {size:,} × {COLUMNS}", *figures]


if __name__ == "__main__":
    print_table("Rows that are not alike", ["case", "ours", "ratio", "aim"], rows())
