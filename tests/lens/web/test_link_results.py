"""What the visitors of one link have in common, and what they do not."""

import gc
import weakref

import pytest

from pca_core import analyze
from pca_lens.choices import Views
from pca_lens.present.outgoing import excerpt_of, snapshot_of
from pca_lens.present.translator import Translator
from pca_lens.server import hosting
from pca_lens.server.caches import Memo
from pca_lens.sharing.links import create_link
from pca_lens.web import pipeline
from tests.lens.explorer import headline, tell
from tests.lens.tables import answer, csv_of, factors
from tests.lens.web.test_app import app_with

FRAME = factors(40, 4)


@pytest.fixture
def receipt(monkeypatch, tmp_path):
    monkeypatch.setenv("PCA_LENS_DATABASE_URL", f"sqlite:///{tmp_path}/links.db")
    snapshot = snapshot_of(excerpt_of(analyze(FRAME), Views()), "a.csv", Translator())
    return create_link(snapshot, "", hosting.link_store(), "teacher").receipt


@pytest.fixture
def fits(monkeypatch):
    made = []

    def counted(table, settings, progress):
        made.append(settings.standardize)
        return analyze(table, settings, progress)

    monkeypatch.setattr(pipeline, "analyze", counted)
    return made


def test_a_link_is_fitted_once_and_changes_stay_with_who_made_them(receipt, fits):
    first, second = app_with(link=receipt.id), app_with(link=receipt.id)
    assert fits == [True, False]
    first.session_state["visit"].leave_out(range(20))
    assert headline(first.run()) == answer(FRAME[20:]) != answer(FRAME)
    assert headline(tell(first, "target", 50)) != headline(second.run()) == answer(FRAME)


def test_a_deleted_link_ends_while_another_visitor_still_has_it_open(receipt):
    reader = app_with(link=receipt.id)
    hosting.link_store().delete(receipt)
    late = app_with(link=receipt.id)
    assert "not from that link" in late.error[0].value
    assert headline(late) != headline(reader) == answer(FRAME)


def test_the_same_file_uploaded_twice_is_not_shared(fits):
    _both = app_with(csv_of(FRAME)), app_with(csv_of(FRAME))
    assert fits == [True, False, True, False]


def test_shared_results_go_with_the_last_who_holds_them():
    first, second = Memo(), Memo()
    common = weakref.ref(first.shared("key"))
    assert second.shared("key") is common()
    del first
    assert common() is not None
    del second
    gc.collect()
    assert common() is None
