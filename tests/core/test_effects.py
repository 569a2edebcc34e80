"""Removing an effect: against limma's regression in R, and the tests that must allow for it."""

import io
import subprocess

import numpy as np
import pandas as pd
import pytest

from pca_core import InputError, ReadOptions, Settings, analyze, dump_model, load_model, project
from pca_core.diagnostics import before_removal, compare_groups, compare_pairs, outside_relations
from pca_core.offers import offers_from_axes
from pca_core.streaming import fit_stream
from tests.core.simulated import codes, noise, notice, plane, table_of

BATCH = np.repeat(["a", "b", "c"], 8)
ARM = np.array(list("xxxxxxyyxxyyyyyyxxxxyyyy"))
REMOVE = Settings(remove_effect=("batch",), protect=("arm",))
LIMMA = """
t <- read.csv(file("stdin")); x <- as.matrix(t[startsWith(names(t), "c")])
batch <- factor(t$batch); contrasts(batch) <- contr.sum(3)
effect <- cbind(model.matrix(~batch)[, -1], t$age - mean(t$age))
beta <- lm.wfit(cbind(model.matrix(~arm, t), effect), x, t$w)$coefficients[-(1:2), ]
write.csv(x - effect %*% beta, row.names = FALSE)
"""


def study(values=None, batch=BATCH, arm=ARM, **more):
    values = noise(0, len(batch), 5) if values is None else values
    shifts = 4 * noise(9, len(batch), values.shape[1])[pd.factorize(batch)[0]]
    return table_of(values + shifts, batch=("group", batch), arm=("group", arm), **more)


def refused(call, *arguments):
    with pytest.raises(InputError) as caught:
        call(*arguments)
    return caught.value.notice


@pytest.mark.parametrize("weights", [np.ones(24), np.linspace(1, 9, 24)])
def test_the_removal_is_limmas(weights, rscript):
    table = study(age=("measurement", 40 + 9 * noise(3, 24, 1)[:, 0]), w=("measurement", weights))
    settings = Settings(remove_effect=("batch", "age"), protect=("arm",), weights="w")
    csv = table.frame.to_csv(index=False)
    run = subprocess.run([rscript, "-e", LIMMA], input=csv, capture_output=True, text=True)
    expected = pd.read_csv(io.StringIO(run.stdout))
    np.testing.assert_allclose(analyze(table, settings).matrix.values, expected, atol=1e-10)


@pytest.mark.parametrize("cells", [("group", BATCH), ("measurement", np.repeat([1.0, 7, 2], 8))])
def test_with_nothing_protected_each_batch_is_centred(cells):
    table = table_of(noise(0, 24, 4), run=cells)
    values = table.frame.filter(like="c")
    means = values.groupby(BATCH).mean()
    found = analyze(table, Settings(remove_effect=("run",))).matrix.values
    np.testing.assert_allclose(found, values - means.loc[BATCH].to_numpy() + means.mean())


@pytest.mark.parametrize("arm", [np.repeat(["x", "y", "y"], 8), np.array([*ARM[:16], *"z" * 8])])
def test_an_effect_that_cannot_be_told_from_the_protected_column_is_refused(arm):
    table = study(arm=arm, sex=("group", list("fm") * 12))
    found = refused(analyze, table, Settings(remove_effect=("batch",), protect=("sex", "arm")))
    assert "effect of batch cannot be told apart from that of arm in" in found.text


def test_nested_effects_remove_the_finer_one():
    table = study(plate=("group", np.repeat(list("123456"), 4)))
    both, fine = (
        analyze(table, Settings(remove_effect=e)) for e in (("batch", "plate"), ("plate",))
    )
    np.testing.assert_allclose(both.model.eigenvalues, fine.model.eigenvalues)


def test_a_batch_for_each_row_is_refused():
    table = study(batch=np.arange(24).astype(str))
    assert refused(analyze, table, Settings(remove_effect=("batch",))).code == "effect_too_few_rows"


def test_rounding_does_not_become_a_column_or_a_component():
    values = noise(0, 24, 60)
    values[:, 2] = 0
    analysis = analyze(study(values), Settings(remove_effect=("batch",)))
    assert notice(analysis, "columns_explained").values["columns"] == ("c2",)
    assert analysis.axes.total == 24 - 3


def test_a_row_without_a_batch_is_left_out_and_one_without_a_group_is_kept():
    batch, arm = BATCH.astype(object), ARM.astype(object)
    batch[3] = arm[5] = None
    analysis = analyze(study(batch=batch, arm=arm), REMOVE)
    assert notice(analysis, "rows_without_effect").values["rows"] == ("4",)
    assert len(analysis.matrix.rows) == 23


def test_a_model_file_corrects_new_rows_of_known_batches_alone():
    analysis = analyze(table := study(), REMOVE)
    saved = load_model(dump_model(analysis.saved_model()))
    new = table.frame.drop(columns="arm").iloc[[20, 2, 9]].assign(batch=["c", "a", "new"])
    placed = project(saved, new)
    np.testing.assert_allclose(placed.frame[["PC1", "PC2"]], analysis.scores(2)[[20, 2]])
    assert "new_rows_refused" in codes(placed)
    assert refused(project, saved, new.drop(columns="batch")).values["columns"] == ("batch",)


def test_the_picture_before_is_the_plain_analysis():
    before = before_removal(analyze(study(), Settings(remove_effect=("batch",), top=3)))
    np.testing.assert_allclose(before.scores(), analyze(study(), Settings(top=3)).scores())


@pytest.mark.parametrize("setting", [{"remove_effect": ("batch",)}, {"robust": True}])
def test_a_stream_refuses_by_name(setting, tmp_path):
    study().frame.to_csv(path := tmp_path / "table.csv", index=False)
    text = refused(fit_stream, [path], ReadOptions(), Settings(**setting)).text
    assert "--" + next(iter(setting)).replace("_", "-") in text


def test_a_protected_grouping_is_not_found_in_noise(monkeypatch):
    """Here the removal puts a difference into noise, which a plain shuffle then always finds."""
    monkeypatch.setattr("pca_core.diagnostics.removal.SHUFFLES", 39)
    batch, arm = np.repeat(["a", "b"], 8), np.array(list("xxxxxxxyxyyyyyyy"))
    fits = [analyze(study(noise(seed, 16, 40), batch, arm), REMOVE) for seed in range(20)]
    p = np.array([compare_groups(analysis, "arm").p for analysis in fits])
    plain = table_of(fits[0].matrix.values, arm=("group", arm))
    assert compare_groups(analyze(plain), "arm").p < 0.01
    assert (p < 0.05).sum() <= 2
    assert 0.3 < p.mean() < 0.7


def test_a_real_difference_survives_and_is_the_only_thing_tested():
    analysis = analyze(study(noise(0, 24, 5) + 3 * (ARM == "x")[:, None]), REMOVE)
    test = compare_groups(analysis, "arm")
    assert (test.differ, test.p, test.axes) == (True, 1 / 200, ())
    assert compare_pairs(analysis, test) is None
    assert outside_relations(analysis) == ()


def test_pairs_of_rows_allow_only_their_own_swaps():
    batch, arm = np.repeat(list("abcd"), 2), np.array(list("xy" * 4))
    table = study(noise(0, 8, 30) + 5 * (arm == "x")[:, None], batch, arm)
    assert compare_groups(analyze(table, REMOVE), "arm").min_p == pytest.approx(2 / 2**4)


def test_an_unprotected_grouping_and_the_noise_line_keep_their_level():
    batch, arm = np.repeat(np.arange(8), 2).astype(str), np.array(list("xy" * 8))
    settings = Settings(remove_effect=("batch",), standardize=False)
    fits = [analyze(study(noise(seed, 16, 30), batch, arm), settings) for seed in range(8)]
    assert sum(compare_groups(analysis, "arm").differ for analysis in fits) <= 2
    assert sum(bool(analysis.above_noise()) for analysis in fits) <= 2


@pytest.mark.parametrize(
    ("column", "effect", "reason"),
    [
        ("batch", "batch", "was removed"),
        ("site", "batch", "does not vary"),
        ("arm", "age", "numeric"),
    ],
)
def test_a_test_that_cannot_be_fair_is_withheld(column, effect, reason):
    more = {
        "age": ("measurement", np.linspace(1, 2, 24)),
        "site": ("group", ["n"] * 8 + ["s"] * 16),
    }
    analysis = analyze(study(**more), Settings(remove_effect=(effect,), protect=("arm",)))
    assert reason in refused(compare_groups, analysis, column).text


def offered(name, labels, other=ARM, shift=6):
    values = plane(0, 24, 8) + shift * noise(1, 3, 8)[np.repeat(range(3), 8)]
    table = table_of(values, **{name: ("group", np.repeat(labels, 8)), "arm": ("group", other)})
    return offers_from_axes(analyze(table))


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("SeqRun", ["old", "new", "last"]),
        ("Serie", ["S1", "S2", "S3"]),
        ("Ngày", ["1/3", "2/3", "9/3"]),
    ],
)
def test_a_batch_is_offered_with_the_design_protected(name, labels):
    (offer,) = offered(name, labels)
    assert offer.remedy.settings == {"remove_effect": (name,), "protect": ("arm",)}
    assert len(offer.text) < 130


def test_the_offer_tells_the_batchs_share():
    table = study()
    values = table.frame.filter(regex="^c")
    first = pd.Series(np.linalg.svd((values - values.mean()) / values.std())[0][:, 0])
    share = first.groupby(BATCH).transform("mean").var() / first.var()
    assert f"batch explains {share:.1%} of PC1" in offers_from_axes(analyze(table))[0].text


def test_look_alikes_of_a_batch_get_no_offer():
    assert not offered("species", ["cat", "dog", "hen"])
    assert not offered("dose", ["1", "2", "3"])
    assert not offered("treatment", ["T1", "T2", "T3"], other=["x"] * 24)
    assert not offered("batch", ["a", "b", "c"], shift=0)
    assert not offered("batch", ["a", "b", "c"], other=np.repeat(["cat", "dog", "hen"], 8))
    assert not offered("batch", ["a", "b", "c"], other=np.repeat(["drug", "drug", "none"], 8))
    assert not offered("wave", ["w1", "w2", "w3"], other=list("abcdefgh") * 3)
