"""explore.html: what it holds, and how it opens again."""

import base64
import json
import re
import zlib
from itertools import permutations, product

import numpy as np
import pytest
from lxml import html

from pca_core import InputError, ReadOptions, Settings, analyze, read_table
from pca_lens import saved_page as saving
from pca_lens.choices import Views
from pca_lens.cli import main
from pca_lens.present.explorer import standalone
from pca_lens.present.translator import Translator
from pca_lens.saved_page import open_page, saved_page
from pca_lens.server.source import Source
from pca_lens.sharing.excerpt import Excerpt
from scripts.browser import ROOT
from tests.lens.tables import answer, csv_of, factors, labelled, shares

FRAME = labelled(40, 6)
STORED = (ROOT / "tests" / "fixtures" / "page-1" / "explore.html").read_bytes()


def page_of(frame=FRAME, settings=None, **view):
    analysis = analyze(read_table(csv_of(frame)), settings)
    views = Views().changed(colour="site" if "site" in frame else "", **view)
    return saved_page(Excerpt(analysis, views, {"site"}), "soil.csv", Translator())


def scene_of(page):
    packed = zlib.decompress(
        base64.b64decode(html.fromstring(page).get_element_by_id("scene").text)
    )
    return json.loads(packed[4 : 4 + int.from_bytes(packed[:4], "little")])


def offered(options):
    return re.findall(r'<option value="([^"]*)"', options)


@pytest.mark.parametrize(
    ("frame", "settings", "view"),
    [
        (FRAME, Settings(), {}),
        (FRAME, Settings(rotate="promax", keep=2), {"ellipses": True, "x": 6}),
        (factors(30, 14), Settings(keep="noise"), {"noise_line": True, "row_labels": True}),
        (FRAME, Settings(), {"clusters": 3, "pairs": True}),
        (factors(30, 2), Settings(), {}),
    ],
)
def test_every_choice_on_offer_has_its_parts(frame, settings, view):
    scene = scene_of(page_of(frame, settings, **view))
    parts = scene["parts"]
    for index, scaling in product(scene["index"].values(), ("true", "false")):
        stem, choices = index["fits"][scaling], index["choices"]
        fit, colours = parts[f"{stem}|fit"], offered(index["html"]["colours"])
        assert {choices["colour"], "", "m1"} <= set(colours)
        wanted = {f"{fit['rows']}|colour|{colour}" for colour in colours}
        wanted |= {f"{fit['rows']}|rows", f"{fit['rows']}|names"}
        wanted |= {f"{stem}|noise"} if choices["noise_line"] else set()
        for line in filter(None, [*fit["targets"].values(), fit["rule"]]):
            kept = parts[f"{stem}|kept|{line['kept']}"]
            axes = offered(parts[f"{kept['axes']}|options"])
            assert {str(choices["x"]), str(choices["y"])} <= set(axes)
            wanted |= {f"{kept['axes']}|{axis}" for axis in (*axes, *range(1, kept["pairs"] + 1))}
            planes = ["pairs", *map(",".join, [*permutations(axes, 2), *permutations(axes, 3)])]
            for colour in {"", choices["colour"] * choices["ellipses"]}:
                wanted |= {f"{kept['planes']}|{plane}|{colour}" for plane in planes}
            wanted.add(kept["loadings"])
        assert wanted - parts.keys() == set()


def test_a_small_table_gives_a_small_page_with_both_scalings():
    page = page_of()
    assert len(page) < 2_500_000
    scene = scene_of(page)
    for scaling, stem in scene["index"]["wide"]["fits"].items():
        kept = scene["parts"][f"{stem}|fit"]["targets"]["97"]["kept"]
        headline = scene["parts"][f"{stem}|kept|{kept}"]["headline"]
        assert headline == answer(FRAME, scaling == "true", 0.97)


def test_what_a_link_withholds_is_in_neither_scene_nor_payload():
    frame = FRAME.assign(remark=[f"secret remark number {row}" for row in range(40)])
    frame.loc[7, "site"] = "secret site"
    page = page_of(frame, Settings(left_out_rows=(7,)))
    held = json.dumps(scene_of(page)) + open_page(page).table.frame.to_csv()
    assert "m5" in held
    assert re.findall("secret|remark|plot [0-9]", held) == []


def test_rows_keep_the_senders_numbers_and_are_called_rows():
    parts = scene_of(page_of(FRAME, Settings(left_out_rows=(1,))))["parts"]
    names = {tuple(part[:2]) for key, part in parts.items() if key.endswith("|names")}
    assert names == {("Row 1", "Row 3")}


def test_it_opens_again_with_every_choice():
    settings = Settings(standardize=False, variance=0.97, log=("m1",), flipped_axes=(2,))
    source, choices = Source("explore.html", page_of(FRAME, settings, x=3, ellipses=True)).opened()
    assert (source.name, choices.settings) == ("soil.csv", settings)
    assert (choices.view.x, choices.view.ellipses, choices.view.colour) == (3, True, "site")
    assert source.read(ReadOptions()).frame.equals(FRAME.drop(columns="name"))


@pytest.mark.parametrize("data", [STORED, b"\xef\xbb\xbf" + STORED.replace(b"\n", b"\r\n")])
def test_a_page_of_format_1_still_opens(data):
    opened = open_page(data)
    analysis = analyze(opened.table, opened.choices.settings)
    np.testing.assert_allclose(analysis.model.explained, shares(FRAME, standardize=False))
    assert (opened.name, opened.choices.view.y, analysis.kept) == ("soil.csv", 3, 2)


START = STORED.index(b'data-format="1">') + len(b'data-format="1">')


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (STORED[: START + 300], "cut short or damaged"),
        (STORED[: START + 300] + b"AAAA" + STORED[START + 304 :], "cut short or damaged"),
        (STORED[: START + 300] + STORED[START + 301 :], "cut short or damaged"),
        (STORED.replace(b'data-format="1"', b'data-format="2"'), "newer version"),
        (STORED[:START] + base64.b64encode(b"PL\xff") + STORED[START + 4 :], "newer version"),
    ],
    ids=["cut", "changed", "shifted", "newer page", "newer payload"],
)
def test_a_damaged_or_newer_page_says_so(data, message):
    source, choices = Source("explore.html", data).opened()
    assert choices is None
    with pytest.raises(InputError, match=message):
        source.read(ReadOptions())


def test_any_other_web_page_is_read_as_a_table():
    data = f"<!doctype html><script>let a</script>{FRAME.to_html(index=False)}".encode()
    source, choices = Source("explore.html", data).opened()
    assert choices is None
    assert list(source.read(ReadOptions()).frame) == list(FRAME)


def test_too_many_cells_are_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(saving, "MAX_SAVED_CELLS", 279)
    monkeypatch.setattr(saving, "pack", None)
    with pytest.raises(InputError, match="up to 279 cells, and this table has 280"):
        page_of()


def test_rotated_axes_count_their_rows_for_each_number_kept(monkeypatch):
    monkeypatch.setattr(standalone, "MAX_POINTS", 40)
    assert page_of()
    with pytest.raises(InputError, match="fewer on rotated axes"):
        page_of(settings=Settings(rotate="varimax"))


def test_the_slider_ends_where_too_many_axes_would_be_rotated(monkeypatch):
    monkeypatch.setattr("pca_lens.present.explorer.scene.MAX_ROTATED", 2)
    page = scene_of(page_of(settings=Settings(rotate="varimax", variance=0.6)))["index"]["wide"]
    last = int(100 * min(shares(FRAME, scaling)[:2].sum() for scaling in (True, False)))
    assert html.fromstring(page["html"]["page"]).xpath("//*[@name='target']/@max") == [str(last)]


def test_the_command_writes_it_or_says_why_not(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("pca_lens.cli.exporting.draw_locally", lambda *arguments: {})
    (tmp_path / "soil.csv").write_bytes(csv_of(FRAME))
    command = ["fit", str(tmp_path / "soil.csv"), "--lang", "vi", "--out", str(tmp_path / "out")]
    assert main(command) == 0
    page = (tmp_path / "out" / "explore.html").read_bytes()
    assert html.fromstring(page).get("lang") == "vi"
    assert list(open_page(page).table.frame) == list(FRAME)[1:]

    monkeypatch.setattr(saving, "MAX_SAVED_CELLS", 100)
    assert main(command) == 0
    assert "explore.html" in capsys.readouterr().err
    assert not (tmp_path / "out" / "explore.html").exists()
