"""A field's routine beside the same work in pandas, SciPy and scikit-learn."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter
from sklearn.decomposition import PCA

from benchmarks.timing import Comparison, compare, duration, print_table, verdict
from pca_core import Settings, analyze
from pca_core.sample_sheet import read_with_sheet

GENES, SAMPLES = 64_000, 8
SPECTRA, POINTS = 500, 20_000


def gene_counts() -> Comparison:
    """Simulate gene counts. Half of the genes are never counted, as in a real run."""
    random, names = np.random.default_rng(0), [f"SRR{index}" for index in range(SAMPLES)]
    levels = np.exp(random.normal(3, 3, (GENES, 1))) * (random.random((GENES, 1)) < 0.5)
    counts = random.poisson(levels * random.gamma(10, 0.1, (GENES, SAMPLES)))
    genes = pd.Index([f"ENSG{index:011}" for index in range(GENES)], name="gene")
    data = pd.DataFrame(counts, genes, names).to_csv().encode()
    sheet = pd.DataFrame({"id": names, "dose": ["no", "yes"] * 4}).to_csv(index=False).encode()

    def peer() -> object:
        table = pd.read_csv(io.BytesIO(data), index_col=0).T
        logs = np.log(table.loc[:, (table > 0).all()])
        values = np.log(table.div(np.exp((logs - logs.mean()).median(axis=1)), axis=0) + 10)
        scores = PCA().fit_transform(values[values.var().nlargest(500).index])
        return pd.DataFrame(scores, table.index).join(pd.read_csv(io.BytesIO(sheet), index_col=0))

    return compare(lambda: analyze(read_with_sheet(data, sheet)).scores(), peer)


def spectra() -> Comparison:
    values = np.random.default_rng(0).normal(size=(SPECTRA, POINTS)).cumsum(axis=1)
    frame = pd.DataFrame(values, columns=[str(400 + index) for index in range(POINTS)])
    settings = Settings(standardize=False, normalize="snv", smooth=(11, 2, 1))

    def peer() -> object:
        snv = frame.sub(frame.mean(axis=1), axis=0).div(frame.std(axis=1), axis=0)
        return PCA().fit_transform(savgol_filter(snv, 11, 2, 1))

    return compare(lambda: analyze(frame, settings).scores(), peer)


def rows() -> Iterator[list[str]]:
    for name, case, aim in (
        (f"{GENES:,} genes × {SAMPLES} samples, from two CSV files", gene_counts, 1.5),
        (f"{SPECTRA} × {POINTS:,} spectra, SNV and a derivative", spectra, 1.0),
    ):
        found = case()
        yield [name, duration(found.ours), f"{found.ratio:.2f}", verdict(found.ratio, aim)]


if __name__ == "__main__":
    print_table("A field's routine", ["case", "ours", "ratio", "aim"], rows())
