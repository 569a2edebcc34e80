"""One table of trees with gaps: its link of format 2 keeps the fill that its sender saw."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from pca_core import analyze
from pca_lens.sharing.links import open_link
from scripts.browser import ROOT

FIXTURES = ROOT / "tests/fixtures/format-3"


def analysis_at(url):
    opened = open_link(dict(parse_qsl(urlsplit(url).query)), None)
    return analyze(opened.table, opened.choices.settings)


def test_a_link_of_format_3_has_only_possible_sizes():
    matrix = analysis_at(json.loads((FIXTURES / "links.json").read_text())["carried"]).matrix
    assert matrix.filled.any()
    assert matrix.values.min() > 0


def test_a_link_of_format_2_shows_what_release_0_2_0_showed():
    stored = json.loads((FIXTURES / "same-table-in-format-2.json").read_text())
    analysis = analysis_at(stored["url"])
    assert analysis.model.eigenvalues == pytest.approx(stored["eigenvalues"], rel=1e-9)
    assert analysis.matrix.values.min() < 0
