"""Time and memory of clustering 100,000 rows: python -m benchmarks.clusters"""

import tracemalloc
from collections.abc import Callable

import pandas as pd
from scipy.cluster.hierarchy import ward
from sklearn.cluster import KMeans

from benchmarks.fit import table
from benchmarks.timing import compare, duration, print_table, verdict
from pca_core import analyze
from pca_core.diagnostics import with_clusters

ROWS = 100_000


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def measured(columns: int) -> list[str]:
    frame = pd.DataFrame(table(ROWS, columns)).add_prefix("m")
    analysis = analyze(frame)
    times = compare(
        lambda: with_clusters(analysis, 4),
        lambda: ward(KMeans(500, max_iter=10).fit(analysis.scores(analysis.kept)).cluster_centers_),
    )
    ours = peak_megabytes(lambda: with_clusters(analysis, 4))
    fitting = peak_megabytes(lambda: analyze(frame))
    return [
        f"{ROWS:,} × {columns}",
        *(duration(times.ours), duration(times.peer), f"{times.ratio:.2f}"),
        *(f"{ours:.0f} MB", f"{fitting:.0f} MB", verdict(ours / fitting, 1)),
    ]


if __name__ == "__main__":
    header = ["Table", "Ours", "k-means and Ward", "Ratio", "Peak", "Peak of analyze", "Target"]
    print_table("Four clusters", header, map(measured, (20, 100)))
