"""The button and its list, without a browser."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from pca_core import ReadOptions, Settings
from pca_lens.choices import Choices
from pca_lens.server import hosting
from pca_lens.server.source import Source
from tests.lens.explorer import headline
from tests.lens.tables import answer, csv_of, labelled
from tests.lens.web.test_app import PAGES, app_with, labelled_as, words

WITHOUT_TWO = Choices(settings=Settings(left_out_rows=(0, 5)))


def create(app):
    labelled_as(app.button, "Create link").click().run()
    return dict(parse_qsl(urlsplit(app.sidebar.code[0].value).query))


def table_of(app):
    return app.session_state["visit"].source.table


def test_it_says_what_a_link_holds_and_what_was_added():
    app = app_with(csv_of(labelled()), WITHOUT_TWO)
    recipient = app_with(**create(app))
    assert "can see 38 rows of the 5 columns of the analysis and site." in words(app)
    assert "Not in it: 2 left-out rows and name." in words(app)
    assert table_of(recipient).frame.shape == (38, 7)
    assert headline(recipient) == answer(labelled().drop([0, 5]))

    labelled_as(app.checkbox, "Row names").check().run()
    labelled_as(app.checkbox, "The 2 rows").check()
    assert table_of(app_with(**create(app))).row_names([0]) == ["plot 1"]
    assert "can see 40 rows of the 5 columns of the analysis, name and site." in words(app)


def test_what_was_added_for_one_table_is_not_added_for_the_next():
    app = app_with(csv_of(labelled()))
    labelled_as(app.checkbox, "Row names").check().run()
    app.session_state["visit"].open(Source("next.csv", csv_of(labelled(seed=1))))
    assert "name" not in table_of(app_with(**create(app.run()))).frame


def test_a_link_is_handed_back_unless_it_was_deleted_elsewhere():
    app = app_with(csv_of(labelled()))
    first = create(app)
    assert create(app) == first
    hosting.link_store().delete(app.session_state["visit"].links[0].link.receipt)
    assert create(app) != first
    assert len(app.session_state["visit"].links) == 1


def test_a_link_made_on_new_rows_says_what_it_lacks(monkeypatch):
    monkeypatch.setattr(hosting, "page_url", lambda: "https://example.org/new_rows")
    app = app_with(page="new_rows")
    create(app)
    assert "neither the new rows nor a model" in words(app)


def test_a_host_can_do_without_a_store(monkeypatch):
    monkeypatch.setenv("PCA_LENS_STORE_MB", "0")
    assert list(create(app_with(csv_of(labelled())))) == ["table"]


def test_a_sample_with_a_sheet_of_ones_own_needs_more_than_its_address():
    app = app_with(sample="counts")
    assert create(app) == {"sample": "counts"}
    visit = app.session_state["visit"]
    visit.attach_sheet(Source("mine.csv", visit.sheet.data.replace(b"treated", b"dosed")))
    assert "dosed" in set(table_of(app_with(**create(app.run()))).frame["treatment"])


@pytest.fixture(scope="module")
def link():
    return create(app_with(csv_of(labelled()), WITHOUT_TWO))


@pytest.mark.parametrize("page", PAGES)
def test_every_page_works_on_a_links_table(link, page):
    assert not app_with(page=page, **link).error


def test_a_doubt_travels_in_a_link_and_its_recipient_can_settle_it():
    frame = labelled().assign(Gen=[row % 10 + 1 for row in range(40)])
    source = app_with(**create(app_with(csv_of(frame)))).session_state["visit"].source
    assert [doubt.column for doubt in source.table.schema.doubts] == ["Gen"]
    assert not source.read(ReadOptions(roles={"Gen": "measurement"})).schema.doubts
