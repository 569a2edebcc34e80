"""A link holds what the picture needs, and gives its recipient the same picture."""

import zlib
from dataclasses import replace

import numpy as np
import pytest

from pca_core import Settings, analyze, read_table
from pca_core.diagnostics import cluster_column, with_clusters
from pca_core.sample_sheet import with_sample_sheet
from pca_lens.choices import Views
from pca_lens.choices.export import ExportView
from pca_lens.choices.questionnaire import Drop, QuestionnaireView
from pca_lens.present.outgoing import excerpt_of, snapshot_of
from pca_lens.present.translator import Translator
from pca_lens.sharing.excerpt import Extras
from pca_lens.sharing.payload import pack, unpack
from tests.lens.tables import csv_of, labelled

NOTHING_MORE = Extras()


def people(rows=40):
    frame = labelled(rows)
    frame["name"] = [f"Secret {row}" for row in range(rows)]
    frame["email"] = [f"secret{row}@example.org" for row in range(rows)]
    frame["ward"] = ["secret-a", "secret-b"] * (rows // 2)
    return frame


def analysed(frame, **settings):
    return analyze(read_table(csv_of(frame)), Settings(**settings))


def shared(analysis, view=None, extras=NOTHING_MORE, page=""):
    """The link as it opens, its analysis, and all that it holds as text."""
    view = view or Views().changed(arrows=False)
    payload = pack(snapshot_of(excerpt_of(analysis, view, page, extras), "a.csv", Translator()))
    opened = unpack(payload)
    theirs = analyze(opened.table, opened.choices.settings)
    np.testing.assert_allclose(theirs.scores(2), analysis.scores(2), atol=1e-9)
    assert theirs.matrix.columns == analysis.matrix.columns
    return opened, theirs, zlib.decompress(payload[3:]).decode(errors="ignore").lower()


def test_names_other_columns_and_left_out_rows_stay_behind():
    frame = people()
    frame["secret pay"] = np.arange(40.0) ** 2
    frame.loc[7, "m1"] = np.nan
    analysis = analysed(frame, left_out_rows=(2,), left_out_columns=("secret pay",))
    view = Views().changed(
        arrows=False,
        label="email",
        target="secret pay",
        first_column="secret of an earlier header",
        picked_row=9,
        export=ExportView(labelled_columns=("m0", "secret pay")),
        questionnaire=QuestionnaireView(dropped=(Drop("secret pay"),)),
    )
    opened, theirs, text = shared(analysis, view)
    assert "secret" not in text
    assert list(opened.table.frame) == ["Row", "site", "m0", "m1", "m2", "m3", "m4"]
    assert opened.table.frame["m0"].tolist() == frame["m0"].drop([2, 7]).tolist()
    assert opened.table.row_names([1, 2, opened.choices.diagnostics.picked_row]) == ["2", "4", "10"]
    assert "2 rows of 40 were left out" in theirs.notices[0].text


def test_a_person_can_add_names_rows_and_columns():
    analysis = analysed(people(), left_out_rows=(2,))
    opened, _, text = shared(
        analysis, Views(export=ExportView(row_names=True)), Extras(True, ("ward",))
    )
    assert opened.table.frame.equals(analysis.table.frame.drop(columns="email"))
    assert opened.choices.settings.left_out_rows == (2,)
    assert "example.org" not in text


@pytest.mark.parametrize(
    ("view", "page", "added"),
    [
        (Views().changed(colour="", arrows=False), "", set()),
        (Views().changed(colour="ward", shape="site", arrows=False), "", {"ward", "site"}),
        (Views().changed(colour="", arrows=False, row_labels=True), "", {"name"}),
        (Views().changed(colour="", arrows=False, row_labels=True, label="ward"), "", {"ward"}),
        (Views().changed(colour="", arrows=True), "", {"m4"}),
        (Views().changed(colour=""), "", set()),
        (Views().changed(colour=""), "diagnostics", set()),
        (Views().changed(colour="", chart="correlation-circle"), "export", {"m4"}),
        (Views().changed(colour="", arrows=False, question="groups"), "diagnostics", {"site"}),
    ],
)
def test_what_the_picture_draws_goes_along(view, page, added):
    opened, _, _ = shared(analysed(people(), left_out_columns=("m4",)), view, page=page)
    assert set(opened.table.frame) == {"m0", "m1", "m2", "m3"} | added


def test_hollow_points_need_their_rows():
    opened, _, _ = shared(
        analysed(people(), left_out_rows=(2,)), Views().changed(show_left_out=True)
    )
    assert len(opened.table.frame) == 40


def test_a_figure_gives_away_only_the_names_that_it_shows():
    view = Views().changed(export=ExportView(labelled_rows=(0, 5)))
    opened, _, text = shared(analysed(people(), left_out_rows=(0,)), view)
    assert opened.table.row_names(opened.choices.export.labelled_rows) == ["Secret 5"]
    assert text.count("secret") == 1


def test_a_step_along_the_row_keeps_its_inputs_and_a_choice_of_columns_does_not():
    frame = labelled(columns=12)
    assert shared(analysed(frame, top=4), Views().changed(colour=""))[0].table.frame.shape == (
        40,
        4,
    )
    opened, _, _ = shared(analysed(frame, top=4, normalize="sum"), Views().changed(colour=""))
    assert opened.table.frame.shape == (40, 12)


@pytest.mark.parametrize("left_out_rows", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_gaps_give_the_same_picture_under_every_policy(seed, left_out_rows):
    rng, frame = np.random.default_rng(seed), labelled(columns=6, seed=seed)
    frame.loc[rng.random(40) < 0.6, "m5"] = np.nan
    frame.loc[rng.choice(40, 3), ["m0", "m1", "m2", "m3"]] = np.nan
    frame.loc[rng.choice(40, 2), "m4"] = np.nan
    frame.loc[rng.choice(40, 2), "site"] = None
    missing = ("auto", "auto", "drop", "mean")[seed % 4]
    analysis = analysed(frame, missing=missing, left_out_rows=(seed,), categories=seed % 3 == 0)
    shared(analysis, Views().changed(colour="m5"), Extras(left_out_rows=left_out_rows))


def test_a_sample_sheet_gives_only_the_column_that_colours():
    frame = people()
    sheet = csv_of(frame[["name", "site", "ward"]].assign(secret_pay=np.arange(40.0) ** 2))
    table = with_sample_sheet(read_table(csv_of(frame.drop(columns=["site", "ward"]))), sheet)
    opened, _, text = shared(analyze(table), Views().changed(colour="site"))
    assert opened.table.frame["site"].tolist() == frame["site"].tolist()
    assert "secret" not in text


def test_clusters_are_found_again_under_the_name_that_is_free():
    analysis = with_clusters(analysed(people().rename(columns={"ward": "Cluster"})), 3)
    opened, theirs, _ = shared(
        analysis, Views().changed(colour=cluster_column(analysis), clusters=3)
    )
    again = with_clusters(theirs, 3).table.frame[opened.choices.view.colour]
    assert again.tolist() == analysis.table.frame["Cluster (2)"].tolist()


def test_what_the_reader_changed_is_told_without_what_stays_behind():
    frame = people().astype({"m2": object})
    frame.loc[[3, 9], "m0"] = -999
    frame.loc[4, "m2"] = "secret word"
    opened, theirs, text = shared(analysed(frame))
    assert "secret" not in text
    told = " ".join(notice.text for notice in opened.table.notices)
    assert "999" in told
    assert "m0" in told
    assert "“…” in row … (line 6)" in told
    assert [it.text for it in shared(theirs)[0].table.notices] == [
        it.text for it in opened.table.notices
    ]


def test_a_note_is_plain_text_in_the_readers_language():
    notice = shared(analysed(people(), left_out_rows=(2,)))[0].table.notices[0]
    worded = type(notice.values["text"]).of({"en": "{x} **a**", "vi": "[b](c)"})
    notice = replace(notice, values={"text": worded})
    assert Translator().say(notice).endswith("{x} **a**")
    assert Translator("vi").say(notice).endswith("[b](c)")
    assert "[b](c)" not in Translator("vi").markdown.say(notice)
