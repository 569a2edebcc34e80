"""Print the simulated levels quoted in the manual: python -m tests.core.diagnostics.levels"""

import sys

import numpy as np
import pandas as pd

from pca_core.analysis import analyze
from pca_core.diagnostics import (
    bootstrap,
    compare_groups,
    components_above_noise,
    outliers,
    outline,
    suggested_clusters,
    ward_tree,
)
from pca_core.fitted import dump_model, load_model, project
from tests.core.diagnostics.test_noise import UNEQUAL, marks
from tests.core.diagnostics.test_outlines import SHAPE, inside
from tests.core.simulated import analysis_of, blocks, noise, plane, table_of, with_holes

TARGETS = 0.5, 0.7, 0.8, 0.9, 0.95


def seeds(count):
    """None of these is used by a test."""
    return range(10_000, 10_000 + count)


def report(name, shares):
    ends = np.unique([np.min(shares), np.max(shares)])
    print(f"{name}:", " to ".join(f"{share:.1%}" for share in ends), flush=True)


def fitted_rows():
    for rows, columns, tables in (15, 6, 500), (200, 8, 100), (30, 200, 200), (12, 2_000, 300):
        rates = []
        for make in noise, plane:
            analyses = [analysis_of(make(seed, rows, columns)) for seed in seeds(tables)]
            for target in TARGETS:
                found = (outliers(analysis.with_variance(target)) for analysis in analyses)
                if with_q := [frame for frame in found if frame.q.any()]:
                    rates.append(pd.concat(with_q)[["t2_beyond", "q_beyond"]].mean())
        for name, shares in pd.DataFrame(rates).items():
            report(f"{name}, {rows} × {columns}", shares)


def planted_row():
    caught = []
    for seed in seeds(300):
        values = plane(seed, 12, 6, scatter=0.1)
        values[5] += 10 * noise(seed + 1_000, 1, 6)[0]
        found = (outliers(analysis_of(values, variance=target)).loc[5] for target in TARGETS)
        caught.append([row.t2_beyond or row.q_beyond for row in found])
    report("planted row caught", np.mean(caught, axis=0))


def components():
    for shape in (60, 5), (20, 100):
        for missing in 0, 0.2:
            tables = (with_holes(noise(seed, *shape), missing, seed) for seed in seeds(300))
            none = [components_above_noise(analysis_of(v, missing="pca")) == 0 for v in tables]
            report(f"noise has none, {shape}, {missing:.0%} missing", np.mean(none))
    counts = [components_above_noise(analysis_of(blocks(s, 100, [4, 4, 4]))) for s in seeds(100)]
    report("three factors give three", counts.count(3) / len(counts))


def unequal_columns():
    for name, make in UNEQUAL.items():
        found = [make(seed).above_noise() for seed in seeds(300)]
        report(f"noise has none, {name}", found.count(()) / len(found))
    found = [marks(seed).above_noise() for seed in seeds(300)]
    report("a factor behind a large column is found alone", found.count((1,)) / len(found))


def intervals():
    truth = np.array([1, 1, 1, 0]) / np.sqrt(3)
    for rows in 20, 100:
        found = [bootstrap(analysis_of(blocks(seed, rows, [3, 1]))) for seed in seeds(300)]
        shares = [f.share_low[0] <= 0.65 <= f.share_high[0] for f in found]
        loadings = [(f.loading_low[:, 0] <= truth) & (truth <= f.loading_high[:, 0]) for f in found]
        report(f"share covered, {rows} rows", np.mean(shares))
        report(f"loadings covered, {rows} rows", np.mean(loadings))
    pairs = [bootstrap(analysis_of(blocks(seed, 200, [2, 2]))).close_pairs for seed in seeds(300)]
    report("equal factors called close", np.mean([(0, 1) in close for close in pairs]))
    for rows in 3, 5, 30:
        groups = (noise(seed, rows + 50, 2) @ SHAPE for seed in seeds(5_000))
        report(
            f"ellipse, {rows} rows",
            np.mean([inside(outline(g[:rows], "prediction"), g[rows:]) for g in groups]),
        )


def new_rows():
    for rows, columns, missing in (15, 6, 0), (200, 8, 0), (30, 200, 0), (30, 100, 0.1):
        rates = []
        for make in noise, plane:
            flags = []
            for seed in seeds(100):
                values = make(seed, rows + 200, columns)
                analysis = analysis_of(with_holes(values[:rows], missing, seed), missing="pca")
                models = (
                    load_model(dump_model(analysis.with_variance(t).saved_model()))
                    for t in (0.6, 0.9)
                )
                new = table_of(values[rows:])
                flags.append([project(saved, new).frame.unlike.mean() for saved in models])
            rates.append(np.mean(flags, axis=0))
        report(f"new rows flagged, {rows} × {columns}, {missing:.0%} filled", rates)


def groups():
    def tests(sizes, columns, first_spread=1):
        labels = np.repeat(np.arange(len(sizes)), sizes)
        for seed in seeds(1_000):
            values = noise(seed, len(labels), columns) * np.where(labels, 1, first_spread)[:, None]
            yield compare_groups(analyze(table_of(values, g=("group", labels))), "g")

    for sizes, columns in ((20, 20, 20), 5), ((5, 5), 200), ((8, 40), 5):
        found = [(test.differ, test.differ_in_spread) for test in tests(sizes, columns)]
        for name, share in zip(("position", "spread"), np.mean(found, axis=0), strict=True):
            report(f"random labels differ in {name}, {sizes} × {columns}", share)
    found = [(test.p < 0.05, test.differ) for test in tests((8, 40), 5, first_spread=3)]
    for name, share in zip(("p alone", "the answer"), np.mean(found, axis=0), strict=True):
        report(f"a small, scattered group is called shifted by {name}", share)


def clusters():
    clouds = {
        "round": (1, lambda random: random.normal(size=(100, 4))),
        "skewed": (1, lambda random: random.lognormal(size=(100, 4))),
        "flat": (1, lambda random: random.random((100, 2))),
        "three": (
            3,
            lambda random: random.normal(size=(90, 3)) + np.tile(4.25 * np.eye(3), (30, 1)),
        ),
    }
    for name, (count, draw) in clouds.items():
        analyses = (analysis_of(draw(np.random.default_rng(seed))) for seed in seeds(300))
        right = [suggested_clusters(it, ward_tree(it)) == count for it in analyses]
        report(f"the number of clusters is right, {name}", np.mean(right))


if __name__ == "__main__":
    for simulation in (
        fitted_rows,
        planted_row,
        components,
        unequal_columns,
        intervals,
        new_rows,
        groups,
        clusters,
    ):
        if simulation.__name__ in sys.argv[1:] or not sys.argv[1:]:
            simulation()
