import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from pca_core import Settings, analyze, read_table
from pca_core.fitting import fit
from scripts import make_samples


def sample(name):
    return pd.read_csv(make_samples.DATA / f"{name}.csv")


def percentages(shares):
    return [f"{share:.1%}" for share in shares]


def test_standardized_apartments_give_the_reference_figures():
    model = fit(sample("apartments").set_index("apartment"))
    assert percentages(model.explained) == ["58.2%", "22.4%", "17.4%", "2.0%", "0.0%"]
    assert model.loadings[:, 0].round(3).tolist() == [0.567, 0.557, -0.112, 0.574, -0.164]
    assert [model.components_for(share) for share in (0.8, 0.9, 0.95)] == [2, 3, 3]
    assert percentages(model.cumulative)[2] == "98.0%"


def test_raw_apartments_are_taken_over_by_area():
    model = fit(sample("apartments").set_index("apartment"), standardize=False)
    assert percentages(model.explained)[0] == "97.9%"
    assert model.loadings[0, 0] > 0.99


def test_apartments_are_plausible():
    table = sample("apartments").set_index("apartment")
    assert list(table) == [
        "area (m²)",
        "rooms",
        "distance to centre (km)",
        "price (billion ₫)",
        "floor",
    ]
    assert table.index.nunique() == len(table) == 120
    assert list(table.select_dtypes("integer")) == ["rooms", "floor"]
    assert (table > 0).all(axis=None)


def test_penguins_and_wine_agree_with_r():
    # prcomp(x, scale. = TRUE)$sdev^2
    penguins = fit(sample("penguins").iloc[:, 2:6].dropna())
    assert penguins.rows == 342
    assert_allclose(
        penguins.eigenvalues, [2.753755124, 0.772516754, 0.365235906, 0.108492216], rtol=1e-7
    )
    wine = fit(sample("wine").drop(columns="cultivar"))
    assert_allclose(wine.eigenvalues[:3], [4.705850253, 2.496973733, 1.446071970], rtol=1e-7)


def test_the_script_writes_the_saved_files(tmp_path):
    make_samples.main(tmp_path)
    for name in (path.stem for path in make_samples.DATA.glob("*.csv")):
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / f"{name}.csv"), sample(name))


def follows(scores, values):
    return abs(np.corrcoef(scores, values)[0, 1])


def test_protein_shows_in_the_spectra_once_scatter_is_removed():
    table = sample("spectra")
    spectra = table.filter(regex=r"^\d+$")
    raw, snv = (
        analyze(spectra, Settings(standardize=False, normalize=way)).scores(1)[:, 0]
        for way in (None, "snv")
    )
    assert follows(raw, table["protein (%)"]) < 0.4
    assert follows(snv, table["protein (%)"]) > 0.9


def test_the_counts_show_treatment_and_then_batch():
    scores = analyze(read_table(make_samples.DATA / "counts.csv")).scores(2)
    sheet = sample("counts_samples")
    assert follows(scores[:, 0], sheet["treatment"] == "treated") > 0.95
    assert follows(scores[:, 1], sheet["batch"] == "B") > 0.95
