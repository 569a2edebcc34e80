from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pca_core import Settings, analyze, read_table
from pca_core.offers import offers, recipe_changes, recipe_in_force
from pca_core.preparation import RECIPES
from pca_core.tables import table_from_frame
from tests.core.simulated import blocks, codes, noise, notice, plane

RANDOM = np.random.default_rng(0)
CURVES = noise(0, 30, 60).cumsum(axis=1) + 30 * noise(1, 30, 1)
ANSWERS = pd.DataFrame((3 + blocks(0, 80, [4, 4])).round().clip(1, 5)).add_prefix("q")
PARTS = RANDOM.dirichlet([3, 4, 5, 6], 30)


def named(values, prefix="m"):
    return pd.DataFrame(values).add_prefix(prefix)


def along(start):
    return pd.DataFrame(CURVES, columns=[str(start + at) for at in range(60)])


FRAMES = {
    "spectra": along(850).assign(fat=noise(2, 30, 1)),
    "questionnaire": ANSWERS.assign(age=RANDOM.integers(18, 70, 80)),
    "gene counts": named(RANDOM.negative_binomial(2, 0.01, (6, 1500))),
    "species": named(RANDOM.poisson(4, (30, 20)) * (RANDOM.random((30, 20)) < 0.4)),
    "concentrations": named(np.exp(noise(0, 60, 30) + 2 * noise(1, 1, 30))),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_a_routine_is_offered_and_then_in_force(kind):
    table = table_from_frame(FRAMES[kind])
    assert analyze(table).settings == Settings()
    (offer,) = offers(table, Settings())
    settings = replace(Settings(), **offer.remedy.settings)
    assert (recipe_in_force(table, settings), offers(table, settings)) == (kind, ())
    assert set(analyze(table, settings).supplementary) == {"fat", "age"} & set(table.roles)
    assert replace(settings, **recipe_changes("measurements", table, settings)) == Settings()


@pytest.mark.parametrize(
    "frame",
    [
        named(plane(0, 50, 30) + 20),
        along(1960),
        pd.DataFrame(noise(0, 30, 60), columns=[str(at) for at in range(60)]),
        named((RANDOM.random((50, 15)) < 0.2) * 1.0).assign(size=noise(0, 50, 1)),
        named(np.exp(noise(0, 50, 6))),
        named(RANDOM.integers(1, 6, (50, 15))).mask(RANDOM.random((50, 15)) < 0.6),
        named(np.exp(noise(0, 50, 15) + 2)).mask(RANDOM.random((50, 15)) < 0.6),
    ],
    ids=["plain", "years", "numbered noise", "indicators", "a few skewed", "ratings", "gaps"],
)
def test_look_alikes_get_no_offer(frame):
    assert offers(table_from_frame(frame), Settings()) == ()


def test_species_left_blank_where_absent_give_the_result_of_their_zeros():
    counts = FRAMES["species"] * 3
    table = table_from_frame(counts.mask(counts == 0))
    (offer,) = offers(table, Settings())
    settings = replace(Settings(), **offer.remedy.settings)
    expected = np.sqrt(counts.div(counts.sum(axis=1), axis=0))
    assert np.allclose(analyze(table, settings).matrix.values, expected)
    assert recipe_in_force(table, settings) == "species"
    assert replace(settings, **recipe_changes("measurements", table, settings)) == Settings()


def test_a_few_undetected_values_do_not_make_the_first_component_of_concentrations():
    treated = np.arange(40) < 20
    levels = np.linspace(0, 10, 30) + 0.3 * noise(0, 40, 30)
    amounts = np.exp(levels + np.outer(treated, np.arange(30) % 4 == 0))
    amounts[[3, 25], 29] = 0
    analysis = analyze(named(amounts), RECIPES["concentrations"].settings)
    assert abs(np.corrcoef(analysis.axes.scores(1)[:, 0], treated)[0, 1]) > 0.9


def test_estimated_counts_are_offered_the_routine_for_genes_and_intensities_are_not():
    counts, blur = FRAMES["gene counts"], noise(0, 6, 1500) ** 2
    estimated = table_from_frame(counts + blur * (np.arange(1500) % 2))
    assert [it.code for it in offers(estimated, Settings())] == ["looks_like_gene_counts"]
    assert offers(table_from_frame(counts + blur), Settings()) == ()


def test_parts_of_a_whole_get_log_ratios_unless_they_have_zeros():
    with_zero = np.vstack([PARTS, [0, 0.5, 0.25, 0.25]])
    tables = (table_from_frame(named(100 * parts)) for parts in (PARTS, with_zero))
    assert [offers(it, Settings())[0].remedy.settings["normalize"] for it in tables] == [
        "clr",
        "hellinger",
    ]


@pytest.mark.parametrize(("categories", "offered"), [(2, False), (3, True)])
def test_categories_are_offered_when_they_outnumber_the_numbers(categories, offered):
    words = named(RANDOM.choice(["red", "green", "blue"], (30, categories)), "kind ")
    assert bool(offers(table_from_frame(words.join(named(noise(0, 30, 2)))), Settings())) == offered


def test_gene_counts_get_their_routine_unasked_with_an_undo():
    counts = FRAMES["gene counts"].T.add_prefix("sample")
    counts.index = pd.Index([f"ENSG{at:011}" for at in range(1500)], name="gene")
    table = read_table(counts.to_csv().encode())
    analysis = analyze(table)
    assert (analysis.settings, analysis.matrix.values.shape) == (
        RECIPES["gene counts"].settings,
        (6, 500),
    )
    undone = replace(analysis.settings, **notice(analysis, "recipe").remedy.settings)
    assert undone == Settings()
    assert "recipe" not in codes(analyze(table, undone))


def under_routine(kind, frame):
    table = table_from_frame(frame)
    return analyze(table, replace(Settings(), **recipe_changes(kind, table, Settings())))


def test_columns_that_are_no_species_stay_out_of_the_row_sums():
    counts, random = FRAMES["species"], np.random.default_rng(1)
    beside = {"acidity": random.uniform(4, 8, 30).round(1), "height": random.integers(200, 900, 30)}
    analysis = under_routine("species", counts.assign(**beside))
    assert analysis.supplementary == ("acidity", "height")
    assert np.allclose(analysis.matrix.values, np.sqrt(counts.div(counts.sum(axis=1), axis=0)))


@pytest.mark.parametrize(("least", "doubted"), [(1, False), (25, True)])
def test_a_species_at_every_site_stays_and_is_doubted_only_if_never_scarce(least, doubted):
    common = np.random.default_rng(1).permutation(np.linspace(least, 70, 30).round())
    analysis = under_routine("species", FRAMES["species"].assign(common=common))
    assert "common" in analysis.matrix.columns
    assert ("foreign_columns" in codes(analysis)) == doubted


def test_columns_that_are_no_compounds_are_set_aside_or_doubted():
    compounds = named(np.exp(0.3 * noise(0, 60, 30) + 2 * noise(1, 1, 30) + 0.7 * noise(2, 60, 1)))
    compounds["m3"] *= np.exp(1.5 * noise(3, 60, 1)[:, 0])
    compounds["m4"] = (1e5 * compounds["m4"]).round()
    plain = under_routine("concentrations", compounds)
    assert (plain.supplementary, "foreign_columns" in codes(plain)) == ((), False)
    beside = {
        "lived": np.random.default_rng(1).integers(20, 80, 60),
        "bmi": 25 + 3 * noise(4, 60, 1),
    }
    analysis = under_routine("concentrations", compounds.assign(**beside))
    assert analysis.supplementary == ("lived",)
    assert notice(analysis, "foreign_columns").values["columns"] == ("bmi",)


def test_cover_is_offered_the_species_routine_with_fewer_zeros_than_counts_need():
    random = np.random.default_rng(0)
    is_present = random.random((24, 40)) < np.linspace(0.15, 1, 40)
    cover = np.exp(random.normal(-1, 2, is_present.shape)).clip(0.02, 90).round(2)
    found = offers(table_from_frame(named(cover * is_present)), Settings())
    assert [offer.code for offer in found] == ["looks_like_species"]
    for other in (1000 * cover, random.uniform(0, 16, cover.shape).round(1)):
        assert offers(table_from_frame(named(other * is_present)), Settings()) == ()


@pytest.mark.parametrize(
    ("name", "start", "is_spectrum"),
    [
        *[(name, 1, False) for name in ("{} m", "{}M", "{} tháng", "{} cm", "{} (days)")],
        *[(name, 1, True) for name in ("{}", "X{}", "{} keV", "{} µm")],
        ("{} abs", 400, True),
    ],
)
def test_maturities_and_depths_are_no_spectrum(name, start, is_spectrum):
    frame = pd.DataFrame(CURVES, columns=[name.format(start + step) for step in range(60)])
    found = [offer.code for offer in offers(table_from_frame(frame), Settings())]
    assert ("looks_like_spectra" in found) == is_spectrum
