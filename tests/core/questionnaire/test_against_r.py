"""The routine on psych's own personality items, beside R."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import Settings, analyze, read_table
from pca_core.questionnaire import (
    further_results,
    items_of,
    reliabilities,
    scale_means,
    scales_of,
    suitability,
)

BACKGROUND = ("gender", "education", "age")
KEYED_THE_OTHER_WAY = ("A1", "C4", "C5", "E1", "E2", "O2", "O5")
SCRIPT = """
library(psych)
save <- function(name, value) write.table(value, name, row.names = FALSE, col.names = FALSE)
write.csv(bfi, "bfi.csv", row.names = FALSE, na = "")
x <- na.omit(bfi[1:25])
save("kmo", c(KMO(x)$MSA, KMO(x)$MSAi))
save("bartlett", unlist(cortest.bartlett(cor(x[1:30, 21:25]), 30)))
plain <- principal(x, 5, rotate = "none")
save("communalities", plain$communality)
V <- unclass(varimax(unclass(plain$loadings), eps = 1e-14)$loadings)
save("varimax", V)
save("varimax_scores", scale(x) %*% solve(cor(x), V))
# SPSS's promax. R's own makes its target without normalizing the rows.
L <- qr.solve(V, sign(V) * abs(V / sqrt(rowSums(V^2)))^4)
Q <- L %*% diag(sqrt(diag(solve(crossprod(L)))))
save("promax", V %*% Q)
save("phi", solve(crossprod(Q)))
save("promax_scores", scale(x) %*% solve(cor(x), V %*% Q %*% solve(crossprod(Q))))
raw <- prcomp(x)
save("raw", unclass(varimax(raw$rotation[, 1:5] %*% diag(raw$sdev[1:5]), eps = 1e-14)$loadings))
x[c("E1", "E2")] <- 7 - x[c("E1", "E2")]
found <- psych::alpha(x[11:15])
save("alpha", found$total$raw_alpha)
save("items", cbind(found$item.stats$r.drop, found$alpha.drop$raw_alpha))
rest <- rowSums(x[11:15]) - x[11:15]
save("rest", cbind(colMeans(rest), sapply(rest, var)))
save("means", found$scores)
"""


@pytest.fixture(scope="module")
def folder(rscript, tmp_path_factory):
    folder = tmp_path_factory.mktemp("psych")
    subprocess.run([rscript, "-"], input=SCRIPT, text=True, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def r(folder):
    return lambda name: np.loadtxt(folder / name)


@pytest.fixture(scope="module")
def bfi(folder):
    table = read_table(folder / "bfi.csv")
    return lambda **settings: analyze(
        table, Settings(left_out_columns=BACKGROUND, missing="drop", **settings)
    )


def arrangement(theirs, ours):
    """The signed permutation that puts R's axes in our order."""
    cosines = (theirs / np.linalg.norm(theirs, axis=0)).T @ (ours / np.linalg.norm(ours, axis=0))
    return np.sign(cosines) * (np.abs(cosines) > 0.99)


def test_items_leave_out_the_background_even_where_it_is_on_a_short_scale(bfi):
    assert items_of(bfi().table) == tuple(f"{s}{n}" for s in "ACENO" for n in range(1, 6))


@pytest.mark.parametrize("standardize", [True, False])
def test_kmo(bfi, r, standardize):
    found = suitability(bfi(standardize=standardize))
    assert_allclose([found.kmo, *found.item_kmo], r("kmo"), rtol=1e-9)


def test_bartlett(folder, r):
    few = pd.read_csv(folder / "bfi.csv").iloc[:, :25].dropna().iloc[:30, 20:]
    found = further_results(analyze(few))["bartlett"]
    assert_allclose([found["chi2"], found["p"], found["df"]], r("bartlett"), rtol=1e-9)


@pytest.mark.parametrize("method", ["varimax", "promax"])
def test_rotation(bfi, r, method):
    axes = bfi(keep=5, rotate=method).axes
    order = arrangement(r(method), axes.pattern[:, :5])
    phi = order.T @ r("phi") @ order if method == "promax" else np.eye(5)
    structure = r(method) @ order @ phi
    assert_allclose(axes.pattern[:, :5], r(method) @ order, atol=1e-5)
    assert_allclose(axes.correlations[:, :5], structure, atol=1e-5)
    assert_allclose(axes.intercorrelations, phi, atol=1e-5)
    assert_allclose(axes.variances[:5], (structure**2).sum(axis=0), atol=1e-4)
    assert_allclose(axes.communalities, r("communalities"), atol=1e-9)
    assert_allclose(axes.scores(5) / axes.spreads[:5], r(f"{method}_scores") @ order, atol=1e-4)
    assert (np.diff(axes.variances[:5]) < 0).all()


def test_rotation_of_unstandardized_columns(bfi, r):
    axes = bfi(keep=5, rotate="varimax", standardize=False).axes
    ours = (axes.loadings * axes.spreads)[:, :5]
    assert_allclose(ours, r("raw") @ arrangement(r("raw"), ours), atol=1e-5)


def test_reliability_and_scale_means(bfi, r):
    analysis = bfi(reverse=KEYED_THE_OTHER_WAY)
    found = reliabilities(analysis, scales_of(analysis))[2]
    assert_allclose(found.alpha, r("alpha"), rtol=1e-10)
    assert_allclose(np.c_[found.item_total, found.alpha_without], r("items"), rtol=1e-10)
    assert_allclose(np.c_[found.mean_without, found.variance_without], r("rest"), rtol=1e-10)
    assert_allclose(scale_means(analysis)["E"], r("means"), rtol=1e-10)


def test_the_published_key_is_found_and_then_nothing_more(bfi):
    def opposed(analysis):
        return sum((it.opposed for it in reliabilities(analysis, scales_of(analysis))), ())

    assert opposed(bfi()) == KEYED_THE_OTHER_WAY
    assert opposed(bfi(reverse=KEYED_THE_OTHER_WAY)) == ()
