"""One rule for all that is passed on: marked values in withheld columns and rows are in none."""

import base64
import io
import re
import zipfile
import zlib

import numpy as np
import pytest

from pca_core import Settings, analyze, read_table
from pca_core.diagnostics import with_clusters
from pca_lens.choices import Views
from pca_lens.choices.export import ExportView
from pca_lens.present.exports.files import ARCHIVE, Exports
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.methods import methods
from pca_lens.present.outgoing import contents, excerpt_of, snapshot_of
from pca_lens.present.translator import Translator
from pca_lens.saved_page import saved_page
from pca_lens.sharing.links import create_link
from pca_lens.sharing.payload import pack, unpack
from tests.lens.tables import csv_of, labelled

MARK, NUMBER, ROWS = "zqmark", 73519.0625, 40
OWN_DATA = {
    *("scores.csv", "table-with-scores.csv", "rebuilt.csv"),
    *("clean.csv", "before-steps.csv", "results.xlsx"),
}
"""Every other file, also one that is added later, counts as passed on."""
ENGLISH = Translator()
WHO = (f"name != {MARK} 30", f"email != {MARK}31@example.org", f"tutor != {MARK}t1@example.org")


def planted(**settings):
    """Rows 3, 8 and 13 stay behind, as does every column but `site` and the five measured."""
    frame = labelled(ROWS).astype({"m2": object})
    frame["name"] = [f"{MARK} {row}" for row in range(ROWS)]
    frame["email"] = [f"{MARK}{row}@example.org" for row in range(ROWS)]
    frame["ward"] = [f"{MARK}-a", f"{MARK}-b"] * (ROWS // 2)
    frame["tutor"] = [f"{MARK}t{row % 4}@example.org" for row in range(ROWS)]
    frame["seen"] = [f"1987-11-{row % 28 + 1:02}" for row in range(ROWS)]
    frame["pay"] = NUMBER + np.arange(ROWS) ** 2 % 7
    frame.loc[2, ["site", "m0"]] = f"{MARK} site", NUMBER
    frame.loc[7, "m2"] = f"{MARK} word"
    frame.loc[12, "m1"] = np.nan
    frame.loc[20, "m3"] *= 30
    settings = {"left_out_columns": ("pay",)} | settings
    chosen = Settings(left_out_rows=(2,), missing="drop", **settings)
    return analyze(read_table(csv_of(frame)), chosen)


def decoded(data):
    """The bytes, and all that is packed inside them."""
    yield data
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in set(archive.namelist()) - OWN_DATA:
                yield from decoded(archive.read(name))
    elif data.startswith(b"PL"):
        yield zlib.decompress(data[3:])
        yield csv_of(unpack(data).table.frame)
    elif data.startswith((b"\x1f\x8b", b"\x78\x9c", b"\x78\xda")):
        yield from decoded(zlib.decompress(data, 47))
    else:
        for text in re.findall(rb"[=>\"]((?:UEw|H4sI|eJ|eN)[\w+/-]{200,})", data):
            yield from decoded(base64.urlsafe_b64decode(text + b"=="))


def marks_in(data):
    found = re.compile(rf"{MARK}[ -]?\w*|1987-11|7351\d\.06|73,5(?:19|2[0-3])".encode())
    return {mark.decode() for part in decoded(data) for mark in found.findall(part)}


def passed_on(analysis, views):
    gallery = Gallery(analysis, views, ENGLISH)
    exports, excerpt = Exports(gallery, "mine.csv"), excerpt_of(analysis, views)
    snapshot = snapshot_of(excerpt, "mine.csv", ENGLISH)
    return {
        "payload": pack(snapshot),
        "address": create_link(snapshot, "http://localhost/", None, "me", carry=True).url.encode(),
        "explore.html": saved_page(excerpt, "mine.csv", ENGLISH),
        "methods": methods(gallery.analysis, ENGLISH).encode(),
        ARCHIVE: exports.make(ARCHIVE),
        **{name: exports.make(name) for name in set(exports.names) - OWN_DATA},
        **{
            name: repr(gallery.figure(name)).encode() + str(gallery.figure(name).json).encode()
            for name in gallery.names
        },
    }


def leaks(analysis, views):
    return {
        name: found
        for name, data in passed_on(analysis, views).items()
        if (found := marks_in(data))
    }


@pytest.mark.parametrize(
    ("settings", "view"),
    [
        ({"keep": 3}, {"three_d": True, "label": "email", "picked_row": 20, "clusters": 3}),
        ({"keep": 1, "normalize": "sum", "where": WHO}, {"colour": ""}),
        (
            {"rotate": "varimax", "categories": True, "left_out_columns": ("pay", "ward", "tutor")},
            {"question": "groups"},
        ),
    ],
)
def test_nothing_that_is_withheld_is_in_anything_that_is_passed_on(settings, view):
    analysis = planted(**settings)
    if "clusters" in view:
        analysis = with_clusters(analysis, 3)
    assert leaks(analysis, Views().changed(**view)) == {}


def test_names_go_when_asked_for_and_the_search_finds_them():
    found = leaks(planted(), Views(export=ExportView(row_names=True)))
    assert found.keys() >= {
        "payload",
        "address",
        "explore.html",
        "report.html",
        "thesis.docx",
        "odd-rows",
        ARCHIVE,
    }
    assert set().union(*found.values()) == {
        f"{MARK} {row}" for row in set(range(ROWS)) - {2, 7, 12}
    }


def test_ones_own_tables_keep_their_names():
    exports = Exports(Gallery(planted(), Views(), ENGLISH), "mine.csv")
    for name in OWN_DATA & set(exports.names):
        assert f"{MARK} 20" in marks_in(exports.make(name)), name


def test_documents_give_a_rows_number_for_its_name():
    gallery = Gallery(planted(), Views(), ENGLISH)
    assert any("“…” in row 8 (line 9), column m2" in n.text for n in gallery.analysis.notices)
    assert any("One row, 21, makes" in notice.text for notice in gallery.analysis.notices)


def test_what_a_link_says_of_itself_counts_the_cells_that_a_figure_shows():
    views = Views(export=ExportView(labelled_rows=(0, 5))).changed(label="email")
    assert set().union(*leaks(planted(), views).values()) == {f"{MARK}0", f"{MARK}5"}
    excerpt = excerpt_of(planted(), views)
    assert list(map(ENGLISH.say, contents(snapshot_of(excerpt, "a", ENGLISH), excerpt))) == [
        "Whoever gets it can see 37 rows of the 5 columns of the analysis and site.",
        "It gives email for the 2 rows that the figure labels.",
        "Not in it: 3 left-out rows, name, ward, tutor, seen and pay.",
    ]


def test_a_link_says_that_it_quotes_a_filter_on_a_withheld_column():
    excerpt = excerpt_of(planted(where=(f"ward = {MARK}-a",)), Views())
    said = " ".join(map(ENGLISH.say, contents(snapshot_of(excerpt, "a", ENGLISH), excerpt)))
    assert f"It says what the filter was: ward = {MARK}-a." in said
    assert said.count(MARK) == 1
