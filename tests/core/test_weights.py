"""Sampling weights, against R's cov.wt and against rows that are repeated."""

import re
import subprocess

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose

from pca_core import InputError, Moments, Settings, analyze, fit, read_table
from pca_core.diagnostics import (
    centre,
    column_correlations,
    compare_groups,
    describe_selection,
    level_centres,
    outline,
    outside_relations,
    profiles_by,
    row_contributions,
    row_index,
    supplementary_correlations,
    ward_tree,
)
from pca_core.fitted import dump_model, load_model, project
from pca_core.offers import offers
from pca_core.questionnaire import Scale, reliabilities
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions

WEIGHTED = Settings(weights="w")


def survey(rows=60, columns=4, seed=0):
    """Whole weights, so that repeating each row is a reference for all but the divisor."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 1)) + random.normal(size=(rows, columns)) + 10
    frame = pd.DataFrame(values * np.arange(1, columns + 1)).add_prefix("m")
    weights = random.integers(1, 4, rows) + 5 * (values[:, 0] > 10)
    return frame.assign(w=weights, region=random.choice(["north", "south", "east"], rows))


def repeated(frame):
    return frame.loc[frame.index.repeat(frame.w)].drop(columns="w").reset_index(drop=True)


def refusal(table, settings=WEIGHTED):
    with pytest.raises(InputError) as caught:
        analyze(table, settings)
    return caught.value.notice


@pytest.mark.parametrize("shape", [(60, 4), (12, 30)])
def test_the_fit_is_that_of_cov_wt(shape, rscript, tmp_path):
    frame = survey(*shape).drop(columns="region").assign(w=lambda table: table.w**1.5)
    frame.to_csv(tmp_path / "survey.csv", index=False)
    code = (
        "d <- read.csv('survey.csv'); m <- cov.wt(d[-ncol(d)], d$w, cor = TRUE);"
        "cat(format(c(m$center, eigen(m$cov)$values, eigen(m$cor)$values), digits = 17))"
    )
    said = subprocess.run([rscript, "-e", code], cwd=tmp_path, capture_output=True, check=True)
    mean, *spectra = np.array(said.stdout.split(), float).reshape(3, -1)
    for standardize, expected in zip((False, True), spectra, strict=True):
        model = analyze(frame, Settings(standardize, weights="w")).model
        assert_allclose(model.mean, mean, rtol=1e-12)
        assert_allclose(model.eigenvalues, expected[: min(shape[0] - 1, shape[1])], rtol=1e-9)


def test_nearly_collinear_columns_keep_their_digits():
    frame = survey()
    values = frame[["m0", "m1"]].assign(near=frame.m0 + frame.m1 + 1e-7 * frame.m2).to_numpy()
    shares = frame.w.to_numpy() / frame.w.sum()
    rows = (values - shares @ values) * np.sqrt(shares / (1 - shares @ shares))[:, None]
    expected = np.linalg.svd(rows, compute_uv=False) ** 2
    assert_allclose(fit(values, False, weights=frame.w).eigenvalues, expected, rtol=1e-5)


def test_equal_weights_give_the_plain_result_and_its_tests():
    frame = survey().assign(w=2.5)
    weighted, plain = analyze(frame, WEIGHTED), analyze(frame.drop(columns="w"))
    assert_allclose(weighted.scores(), plain.scores(), atol=1e-12)
    assert compare_groups(weighted, "region").p == compare_groups(plain, "region").p


def test_weighted_moments_merge_and_subtract():
    values, weights = survey().iloc[:, :4].to_numpy(), survey().w.to_numpy(float)
    first, rest = (Moments.of(values[at], weights=weights[at]) for at in np.split(np.r_[:60], [7]))
    for moments, rows in (
        (first.merge(rest), np.r_[:60]),
        (first.merge(rest).without(first), np.r_[7:60]),
    ):
        expected = np.cov(values[rows].T, aweights=weights[rows])
        assert_allclose(moments.correlation * np.outer(moments.spread, moments.spread), expected)


@pytest.mark.parametrize(
    "more", [{"missing": "mean"}, {"categories": True}, {"pareto": True}, {"top": 2}]
)
def test_the_steps_weigh_a_row_like_its_copies(more):
    frame = survey()
    if "missing" in more:
        frame.loc[::5, "m1"] = np.nan
    if "top" in more:
        # Only the light rows make this column the most variable.
        frame["m0"] += 12 * (frame.w == 1) * (-1) ** np.arange(60)
        assert "m0" in analyze(frame.drop(columns="w"), Settings(**more)).matrix.columns
    ours = analyze(frame, Settings(weights="w", **more))
    theirs = analyze(repeated(frame), Settings(**more))
    assert ours.matrix.columns == theirs.matrix.columns
    assert_allclose(ours.model.explained, theirs.model.explained, atol=1e-12)


def test_the_fill_follows_the_heavy_rows():
    random = np.random.default_rng(0)
    base, is_heavy = random.normal(size=400), np.arange(400) < 100
    frame = pd.DataFrame(base[:, None] + 0.1 * random.normal(size=(400, 5))).add_prefix("m")
    frame["m4"] *= np.where(is_heavy, 1, 0.2)
    holed = frame.assign(w=np.where(is_heavy, 1000, 1), m4=frame.m4.mask(frame.index < 15))
    filled = analyze(holed, Settings(weights="w", missing="pca")).matrix.values[:15, 4]
    assert np.abs(filled - frame.m4[:15]).mean() < 0.15


def test_means_and_correlations_weigh_a_row_like_its_copies():
    frame, aside = survey(), {"left_out_columns": ("m3",)}
    ours, theirs = (
        analyze(frame, Settings(weights="w", **aside)),
        analyze(repeated(frame), Settings(**aside)),
    )
    assert ours.supplementary == ("m3",)
    for measure in (
        lambda analysis: profiles_by(analysis, analysis.table.frame.region).means,
        lambda analysis: supplementary_correlations(analysis, 2),
        lambda analysis: column_correlations(analysis.axes, [0, 1, 2]),
        lambda analysis: outside_relations(analysis)[-1].measure,
    ):
        assert_allclose(measure(ours), measure(theirs), atol=1e-10)
    copies = row_contributions(theirs, 2).groupby(frame.index.repeat(frame.w)).sum()
    assert_allclose(row_contributions(ours, 2), copies)
    clusters = ward_tree(ours).cut(4).repeat(frame.w)
    assert len(set(zip(clusters, ward_tree(theirs).cut(4), strict=True))) == 4
    alphas = (
        reliabilities(each, [Scale("all", ("m0", "m1", "m2"))])[0].alpha for each in (ours, theirs)
    )
    assert_allclose(*alphas)


def test_centres_and_selections_are_weighted():
    frame = survey()
    analysis, north = analyze(frame, WEIGHTED), (frame.region == "north").to_numpy()
    means = [np.average(frame.m0[side], weights=frame.w[side]) for side in (north, ~north)]
    expected = (means[0] - means[1]) / np.sqrt(np.cov(frame.m0, aweights=frame.w))
    assert_allclose(describe_selection(analysis, np.flatnonzero(north)).differences["m0"], expected)
    points, weights = frame[["m0", "m1"]].to_numpy(), frame.w.to_numpy(float)
    middle = repeated(frame)[["m0", "m1"]].mean()
    assert_allclose(centre(points, weights), middle)
    assert_allclose(outline(points, "confidence", weights=weights)[:-1].mean(axis=0), middle)
    mixed = analyze(frame, Settings(weights="w", categories=True))
    expected = np.average(mixed.scores(2)[north], axis=0, weights=weights[north])
    assert_allclose(level_centres(mixed, 2).loc["region", "north"], expected)


def test_fifths_are_cut_at_weighted_quantiles():
    frame = survey(500)
    index = row_index(analyze(frame, WEIGHTED))
    cuts = np.quantile(index["index"], [0.2, 0.4, 0.6, 0.8], weights=frame.w, method="inverted_cdf")
    assert (index.fifth == np.searchsorted(cuts, index["index"]) + 1).all()
    assert_allclose(np.cov(index["index"], aweights=frame.w), 1)


def test_a_test_of_weighted_groups_is_withheld():
    with pytest.raises(InputError, match="Weighted rows cannot be shuffled"):
        compare_groups(analyze(survey(), WEIGHTED), "region")


def test_noise_seldom_rises_where_the_heavy_rows_are_the_extreme_ones():
    random, risen = np.random.default_rng(0), 0
    for _ in range(100):
        frame = pd.DataFrame(random.normal(size=(150, 4))).add_prefix("m")
        frame["w"] = np.exp(frame.m0)
        risen += bool(analyze(frame, WEIGHTED).above_noise())
    assert risen <= 7  # One row can hold a tenth of the weight here.
    assert analyze(survey(200), WEIGHTED).above_noise() == (0,)


def test_rows_without_a_weight_are_left_out_and_still_placed():
    frame = survey().astype({"w": float})
    frame.loc[[2, 8], "w"] = np.nan, 0
    analysis = analyze(frame, WEIGHTED)
    notice = next(notice for notice in analysis.notices if notice.code == "rows_without_weight")
    assert notice.values["rows"] == ("3", "9")
    assert_allclose(analysis.scores(), analyze(frame.drop([2, 8]), WEIGHTED).scores())
    assert analysis.left_out_rows()[0].tolist() == [2, 8]


@pytest.mark.parametrize("cell", ["-2", "heavy"])
@pytest.mark.parametrize("role", ["measurement", "group"])
def test_a_bad_weight_is_refused_by_its_row(cell, role, tmp_path):
    frame = survey().astype(str)
    frame.loc[:20, "m0"] = "lost"
    frame.loc[41, "w"] = cell
    frame.to_csv(path := tmp_path / "survey.csv", index=False)
    notice = refusal(read_table(path, roles={"w": role}))
    assert (notice.code, notice.values["rows"]) == ("bad_weights", ("42",))
    with pytest.raises(InputError, match="row 42 in w"):
        fit_stream([path], ReadOptions(roles={"w": role}), WEIGHTED)


def test_an_spss_file_is_weighted_as_it_says(tmp_path):
    frame = survey().astype({"w": float})
    frame.insert(0, "note", [f"{row} " + "long text " * 30 for row in range(60)])
    labels, gaps = {"m0": "A label of odd length"}, {"m1": [{"lo": 900, "hi": 999}]}
    pyreadstat.write_sav(
        frame, path := tmp_path / "survey.sav", column_labels=labels, missing_ranges=gaps
    )
    assert analyze(read_table(path)).settings.weights is None
    # The writer cannot weight cases. Every variable record ends its formats with its short name.
    data = bytearray(path.read_bytes())
    records = re.findall(rb"(?s)\x02\0\0\0.{4}[\0\x01]\0\0\0.{12}(.{8})", data[176:])
    data[76:80] = (records.index(b"W       ") + 1).to_bytes(4, "little")
    analysis = analyze(read_table(bytes(data)))
    assert_allclose(analysis.model.mean, np.average(frame.iloc[:, 1:5], axis=0, weights=frame.w))
    notice = next(notice for notice in analysis.notices if notice.code == "rows_weighted")
    assert notice.remedy.settings == {"weights": None}


def test_weights_that_are_all_zero_are_refused():
    assert refusal(survey().assign(w=0)).code == "no_weights"


def test_an_unknown_column_is_refused_with_a_way_out():
    notice = refusal(survey(), Settings(weights="pw"))
    assert (notice.code, notice.remedy.settings) == ("unknown_columns", {"weights": None})


def test_a_stream_of_two_files_agrees_with_the_formula(tmp_path):
    frame = survey(300).astype({"w": float})
    frame.loc[5, "w"] = frame.loc[::7, "m2"] = np.nan
    paths = [tmp_path / "first.csv", tmp_path / "second.csv"]
    frame[:100].to_csv(paths[0], index=False), frame[100:].to_csv(paths[1], index=False)
    streamed = fit_stream(paths, ReadOptions(), Settings(False, missing="mean", weights="w"))
    used, known = frame.drop(5), frame.dropna()
    values = used.iloc[:, :4].fillna(np.average(known.m2, weights=known.w))
    expected = np.linalg.eigvalsh(np.cov(values.T, aweights=used.w))[::-1]
    assert_allclose(streamed.model.eigenvalues, expected)
    assert streamed.saved_model().limits.t2 > 0


def test_a_saved_model_places_rows_that_have_no_weight():
    frame = survey()
    analysis = analyze(frame, Settings(weights="w", categories=True, keep=2))
    saved = load_model(dump_model(analysis.saved_model()))
    assert saved.fit.preparation.weights == "w"
    assert_allclose(project(saved, frame.drop(columns="w")).frame.iloc[:, :2], analysis.scores(2))


def offered(**columns):
    frame = survey(400).drop(columns="w").assign(**columns)
    found = offers(read_table(frame.to_csv(index=False).encode()), Settings())
    return [offer.remedy.settings for offer in found if offer.code == "looks_like_weights"]


RANDOM = np.random.default_rng(0)
STRATA = np.repeat(np.arange(5), [70, 90, 130, 47, 63])
SKEWED, BODIES = RANDOM.lognormal(0, 0.6, 400), RANDOM.normal(75, 14, 400)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("k7", SKEWED / SKEWED.mean()),
        ("he so", (np.array([5003, 911, 20011, 4507, 1303]) / np.bincount(STRATA))[STRATA]),
        ("Quyền số", np.array([44.21, 20.36, 15.1, 71.93, 8.47])[STRATA]),
        ("WTINT", (9000 * SKEWED).round(3)),
    ],
)
def test_sampling_weights_are_offered(name, values):
    assert offered(**{name: values}) == [{"weights": name}]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("weight", BODIES.round()),
        ("weight", BODIES),
        ("weight_kg", (2 * BODIES).round(-1) * 0.45359237),
        ("wt", (900 * SKEWED).round()),
        ("wtuc", np.append(5 * BODIES[1:], 3000)),
        ("ratio", SKEWED),
        ("regional income", RANDOM.uniform(10, 90, 5)[STRATA]),
    ],
)
def test_look_alikes_are_not_offered(name, values):
    assert offered(**{name: values}) == []
