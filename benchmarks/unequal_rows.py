"""Rows that are not alike, beside the same steps in pandas and scikit-learn."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from sklearn.covariance import MinCovDet
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from benchmarks.timing import Comparison, compare, duration, print_table, verdict
from pca_core import Settings, analyze
from pca_core.diagnostics import watch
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


def removal(rows: int) -> Comparison:
    batches, arms = np.random.default_rng(1).integers([[12], [3]], size=(2, rows))
    labels = {"batch": [f"run {run}" for run in batches], "arm": np.array(list("abc"))[arms]}
    frame = measurements(rows).add(batches + arms, axis=0).assign(**labels)
    read = table_from_frame(frame)
    settings = Settings(remove_effect=("batch",), protect=("arm",))

    def peer() -> object:
        table = frame.dropna()
        effect, kept = (pd.get_dummies(table.pop(name), drop_first=True) for name in labels)
        slopes = LinearRegression().fit(np.hstack([effect, kept]), table).coef_
        rest = table - effect.to_numpy(float) @ slopes[:, : effect.shape[1]].T
        return PCA().fit_transform((rest - rest.mean()) / rest.std())

    return compare(lambda: analyze(read, settings).scores(), peer)


def robust(rows: int) -> Comparison:
    frame = measurements(rows).add(20 * (np.arange(rows) % 10 == 0), axis=0)
    read = table_from_frame(frame)

    def peer() -> object:
        table = frame.dropna()
        regular = table[MinCovDet(random_state=0).fit(table).support_]
        standard = (table - regular.mean()) / regular.std()
        return PCA().fit(standard.loc[regular.index]).transform(standard)

    return compare(lambda: analyze(read, Settings(robust=True)).scores(), peer)


def watching(rows: int) -> Comparison:
    table, is_later = measurements(rows), np.arange(rows) >= rows // 2
    table.iloc[-rows // 4 :, 0] += 9
    frame = table.assign(period=np.where(is_later, "later", "good"))
    read = table_from_frame(frame)
    settings = Settings(where=("period = good",), keep=3)

    def squares(fitted: pd.DataFrame, others: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        mean, spread = fitted.mean(), fitted.std()
        pca, standard = PCA(3).fit((fitted - mean) / spread), (others - mean) / spread
        scores = pca.transform(standard)
        off = (standard - pca.inverse_transform(scores)) ** 2
        t2 = scores**2 @ (1 / pca.explained_variance_)
        return pd.DataFrame({"t2": t2, "q": off.sum(axis=1)}), off

    def peer() -> object:
        table = frame.dropna()
        reference = table[table.pop("period") == "good"]
        distances, off = squares(reference, table)
        usual = distances.loc[reference.index]
        if len(reference) < 200 * COLUMNS:  # As in ours, a short reference is cross-validated.
            parts = np.array_split(reference.index, 10)
            usual = pd.concat(squares(reference.drop(part), table.loc[part])[0] for part in parts)
        start = ((distances > usual.quantile(0.99)).any(axis=1).rolling(8).sum() == 8).idxmax() - 7
        return off.loc[start : start + 7].sum().nlargest(3)

    return compare(lambda: watch(analyze(read, settings)), peer)


CASES: dict[str, Callable[[int], Comparison]] = {
    "weights": weights,
    "log changes within firms": changes,
    "12 batches removed": removal,
    "robust fit, beside MinCovDet": robust,
    "watching": watching,
}
MAX_ROWS: dict[object, int] = {robust: 10_000}
"""MinCovDet takes minutes on more."""


def rows() -> Iterator[list[str]]:
    for name, case in CASES.items():
        for size in (min(size, MAX_ROWS.get(case, size)) for size in SIZES):
            found = case(size)
            figures = [duration(found.ours), f"{found.ratio:.2f}", verdict(found.ratio, 1.0)]
            yield [f"{name}, {size:,} × {COLUMNS}", *figures]


if __name__ == "__main__":
    print_table("Rows that are not alike", ["case", "ours", "ratio", "aim"], rows())
