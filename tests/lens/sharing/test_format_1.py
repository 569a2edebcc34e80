"""Links and a store of format 1 open whole. The expected numbers are those of R's prcomp."""

import json
import shutil
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from pca_core import InputError, ReadOptions, Settings, analyze, read_table
from pca_lens.choices import Choices, View
from pca_lens.sharing.links import open_link
from pca_lens.sharing.store import LinkStore, Receipt
from scripts.browser import ROOT
from tests.lens.explorer import headline
from tests.lens.web.test_app import app_with

FIXTURES = ROOT / "tests/fixtures/format-1"
LINKS = {
    kind: dict(parse_qsl(urlsplit(url).query))
    for kind, url in json.loads((FIXTURES / "links.json").read_text()).items()
}
BEFORE_NEW_RULES = json.loads((FIXTURES / "links-before-new-rules.json").read_text())
"""Links to tables that are read otherwise today, with what release 0.1.0 showed for them."""
TOTAL_BY_HAND = BEFORE_NEW_RULES.pop("sums_and_means_in_one_row.csv")
CHOICES = Choices(
    ReadOptions(
        separator=";", decimal=",", header_row=2, encoding="utf-8", transpose=False,
        roles={"m3": "supplementary"}, missing_codes=False, totals="none",
    ),
    Settings(standardize=False, variance=0.8, missing="drop", log=("độ ẩm",), left_out_rows=(0, 7)),
).changed(
    colour="site", x=2, y=3, z=1, three_d=True, arrows=True, row_labels=True, ellipses=True,
    noise_line=True, loadings="correlations", question="rows", level=0.99, picked_row=5,
    interval_component=2, chart="scree", first_column="m1", second_column="m2", angle=30,
    flipped=True, unit_column="m1", unit_power=3, jacobi_columns=("m1", "m2"), step=2,
    as_of="0.2.0", target="m2", stretch=True, outline="prediction",
)  # fmt: skip


@pytest.fixture
def store(tmp_path):
    return LinkStore(f"sqlite:///{shutil.copy(FIXTURES / 'links.sqlite', tmp_path)}")


@pytest.mark.parametrize(
    ("kind", "eigenvalues"),
    [
        ("carried", [18983.5430401, 80.6778997359, 0.000918532703886]),
        ("stored", [19134.8256614, 90.4738776465, 0.0007712582864]),
    ],
)
def test_a_link_opens_with_its_table_and_every_choice(store, kind, eigenvalues):
    opened = open_link(LINKS[kind], store)
    reading = replace(opened.choices.reading, without_rules=())
    assert (opened.name, replace(opened.choices, reading=reading)) == ("đất.csv", CHOICES)
    analysis = analyze(read_table(opened.data, **vars(opened.choices.reading)), CHOICES.settings)
    assert analysis.model.eigenvalues == pytest.approx(eigenvalues, rel=1e-9)


def test_the_store_takes_new_links_and_its_old_keys_still_delete(store):
    assert store.get(store.put(b"new", "me").id) == b"new"
    store.delete(Receipt(LINKS["stored"]["link"], LINKS["stored"]["delete"]))
    with pytest.raises(InputError, match="deleted"):
        open_link(LINKS["stored"], store)


def test_a_samples_address_opens_the_same_view():
    app = app_with(**LINKS["sample"])
    assert headline(app) == "3 of 4 components keep 99.996% of the variance"
    assert app.session_state["visit"].choices == Choices(
        settings=Settings(False, 0.99, "drop", ("body mass (g)",), (0, 1), as_of="0.2.0"),
        view=View(
            colour="island",
            y=3,
            stretch=True,
            arrows=False,
            outline="prediction",
            loadings="loadings",
        ),
    )


@pytest.mark.parametrize("name", BEFORE_NEW_RULES)
def test_no_newer_rule_changes_what_its_sender_saw(name, store):
    seen = BEFORE_NEW_RULES[name]
    opened = open_link({"table": seen["table"]}, store)
    table = read_table(opened.data, **vars(opened.choices.reading))
    analysis = analyze(table, opened.choices.settings)
    assert [len(analysis.matrix.rows), len(analysis.matrix.columns)] == seen["shape"]
    assert analysis.model.eigenvalues[0] == pytest.approx(seen["first"], rel=1e-9)


def test_a_total_that_its_sender_left_out_by_hand_stays_out():
    shown = app_with(table=TOTAL_BY_HAND["table"]).session_state["visit"].results.anchor.analysis
    assert shown.model.eigenvalues[0] == pytest.approx(TOTAL_BY_HAND["first"], rel=1e-9)
