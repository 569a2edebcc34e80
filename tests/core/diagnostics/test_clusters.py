import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

from pca_core.analysis import analyze
from pca_core.diagnostics import (
    cluster_column,
    dendrogram,
    profiles_by,
    suggested_clusters,
    ward_tree,
    with_clusters,
)
from pca_core.notices import InputError
from pca_core.tables import read_table
from scripts.browser import ROOT
from tests.core.simulated import analysis_of, noise, plane, table_of


def blobs(count, rows, columns, apart):
    centres = apart * np.linalg.qr(noise(1, columns, count)).Q.T / np.sqrt(2)
    return np.repeat(centres, rows, axis=0) + noise(0, count * rows, columns)


def suggestion(analysis):
    return suggested_clusters(analysis, ward_tree(analysis))


def test_clusters_are_those_of_r_whatever_the_rotation(rscript, tmp_path):
    values = plane(0, 60, 6, scatter=1)
    np.savetxt(tmp_path / "x.txt", values)
    script = (
        'x <- prcomp(read.table("x.txt"), scale. = TRUE)$x[, 1:3];'
        'cat(cutree(hclust(dist(x), "ward.D2"), 5))'
    )
    theirs = subprocess.check_output([rscript, "-e", script], cwd=tmp_path, text=True).split()
    ours = ward_tree(analysis_of(values, keep=3, rotate="promax")).cut(5)
    assert adjusted_rand_score(theirs, ours) == 1


def test_a_centre_weighs_as_much_as_the_rows_that_it_stands_for(monkeypatch):
    monkeypatch.setattr("pca_core.diagnostics.clusters.MAX_ROWS", 50)
    monkeypatch.setattr("pca_core.diagnostics.clusters.CENTRES", 40)
    values = np.repeat(noise(0, 25, 3), np.arange(1, 26), axis=0)
    tree = ward_tree(analysis_of(values, standardize=False, variance=1))
    reference = hierarchy.ward(values)
    assert (tree.is_of_centres, tree.leaves) == (True, 25)
    assert_allclose(tree.merges[:, 2], reference[-24:, 2])
    assert adjusted_rand_score(hierarchy.fcluster(reference, 6, "maxclust"), tree.cut(6)) == 1


def test_a_long_table_keeps_its_small_far_cluster():
    values = np.vstack([blobs(2, 12_000, 3, 12), noise(2, 8, 3) + 400])
    tree = ward_tree(analysis_of(values, standardize=False, variance=1))
    assert np.bincount(tree.cut(3)).tolist() == [12_000, 12_000, 8]


def test_the_column_lines_up_with_the_table_and_takes_no_name_away():
    values = np.array([0, 99, 10, 10.1, 0.1, 10.2])[:, None] * [1, 2]
    table = table_of(values, Cluster=("group", "mine"))
    analysis = analyze(table, analysis_of(values, left_out_rows=(1,)).settings)
    clustered = with_clusters(with_clusters(analysis, 3), 2)
    assert cluster_column(clustered) == "Cluster (2)"
    assert clustered.table.frame["Cluster (2)"].fillna("-").tolist() == [*"2-1121"]
    assert list(clustered.table.roles) == [*table.frame, "Cluster (2)"]


@pytest.mark.parametrize("count", [0, 1, 4])
def test_equal_rows_are_never_parted(count):
    with pytest.raises(InputError, match="from 2 to 3 clusters"):
        with_clusters(analysis_of(np.tile(noise(0, 3, 2), (5, 1))), count)


@pytest.mark.parametrize(
    "values",
    [
        *(noise(seed, rows, 4) for seed, rows in enumerate([8, 30, 300, 1_500])),
        noise(0, 16, 200),
        plane(0, 200, 6),
        np.exp(noise(0, 300, 1) + 0.3 * noise(1, 300, 4)),
        np.linspace(0, 1, 200)[:, None] + 0.02 * noise(0, 200, 3),
        np.vstack([noise(0, 50, 3), [40, 40, 40]]),
    ],
)
def test_one_cloud_has_no_distinct_clusters_be_it_round_long_skewed_or_flat(values):
    assert suggestion(analysis_of(values)) == 1


@pytest.mark.parametrize("shape", [(2, 50, 4, 8), (3, 4, 200, 20), (5, 20, 8, 8), (8, 10, 8, 12)])
def test_planted_clusters_are_counted(shape):
    assert suggestion(analysis_of(blobs(*shape))) == shape[0]


def test_the_wines_have_as_many_clusters_as_cultivars():
    assert suggestion(analyze(read_table(ROOT / "data/wine.csv"))) == 3


def test_categories_and_tiny_tables_are_not_judged():
    assert suggestion(analyze(table_of(noise(0, 40, 2), k=("category", [*"ab" * 20])))) is None
    assert suggestion(analysis_of(noise(0, 5, 2))) is None


def test_profiles_are_group_means_in_standard_scores_and_in_own_units():
    values, labels = np.exp(plane(0, 30, 4)), pd.Series([*"abc" * 10])
    found = profiles_by(analysis_of(values, log=True), labels)
    assert_allclose(found.deviations[1], stats.zscore(np.log(values), ddof=1)[1::3].mean(axis=0))
    assert_allclose(found.means[1], stats.gmean(values[1::3]))


def test_the_dendrogram_has_scipys_order_and_heights_and_each_cluster_its_own_tips():
    tree = ward_tree(analysis_of(plane(0, 20, 4)))
    drawing = dendrogram(tree, 3, max_tips=20)
    assert drawing.rows.tolist() == hierarchy.leaves_list(tree.merges).tolist()
    assert np.nanmax(drawing.paths[None][:, 1]) == tree.merges[-1, 2]
    for cluster in range(3):
        x, y = drawing.paths[cluster].T
        tips = drawing.rows[x[y == 0].astype(int)]
        assert sorted(tips) == np.flatnonzero(tree.cut(3) == cluster).tolist()
    assert dendrogram(tree, None, max_tips=8).rows is None
