"""Links and a store of format 2 open whole. The expected numbers are those of R's prcomp."""

import json
import shutil
from urllib.parse import parse_qsl, urlsplit

import pytest

from pca_core import Settings, analyze
from pca_lens.choices import Choices, View
from pca_lens.choices.export import ExportView
from pca_lens.sharing.address import from_address
from pca_lens.sharing.links import open_link
from pca_lens.sharing.store import LinkStore
from scripts.browser import ROOT

FIXTURES = ROOT / "tests/fixtures/format-2"
LINKS = {
    kind: dict(parse_qsl(urlsplit(url).query))
    for kind, url in json.loads((FIXTURES / "links.json").read_text()).items()
}
EIGENVALUES = [3.1999703535354, 0.6663447905244, 0.0965836172608, 0.0371012386795]
CHOICES = Choices(
    settings=Settings(
        log=("m2",), keep=2, rotate="varimax", flipped_axes=(2,), axis_names=("cỡ",), as_of="0.2.0"
    ),
    view=View(colour="site", x=2, y=1, clusters=3),
    export=ExportView(89, labelled_rows=(3,)),
)


@pytest.mark.parametrize("kind", ["carried", "stored"])
def test_a_link_opens_with_its_table_its_notes_and_every_choice(kind, tmp_path):
    store = LinkStore(f"sqlite:///{shutil.copy(FIXTURES / 'links.sqlite', tmp_path)}")
    opened = open_link(LINKS[kind], store)
    assert (opened.name, opened.choices) == ("đất.csv", CHOICES)
    assert opened.table.row_names(range(4)) == ["2", "3", "5", "plot 6"]
    assert opened.table.frame["site"][0] == "Hà Nội"
    assert "3 rows of 20" in opened.table.notices[-1].text
    eigenvalues = analyze(opened.table, opened.choices.settings).model.eigenvalues
    assert eigenvalues == pytest.approx(EIGENVALUES, rel=1e-9)


def test_a_samples_address_opens_the_same_view():
    choices = Choices(settings=Settings(keep=2, as_of="0.2.0"), view=View(y=3))
    assert from_address(LINKS["sample"], "penguins", Choices()) == (choices, ())
