"""The Questionnaire page, run without a browser."""

import pandas as pd
import pytest

from pca_core import Settings
from pca_lens.choices import Choices
from tests.core.questionnaire.answers import answers, coded
from tests.lens.explorer import screen
from tests.lens.tables import csv_of
from tests.lens.web.test_app import app_with, labelled_as, words


@pytest.fixture
def app():
    routine = {"left_out_columns": '["Tuổi"]', "keep": "kaiser", "rotate": "varimax"}
    return app_with(page="questionnaire", sample="questionnaire", **routine)


def settings(app):
    return app.session_state["visit"].choices.settings


def click(app, key):
    next(it for it in app.button if (it.key or "").startswith(key)).click().run()
    assert not app.exception


def test_the_routine_from_start_to_finish(app):
    assert "GC3 runs the other way" in words(app)
    assert "Items of GC still run" in words(app)
    labelled_as(app.button, "Reverse GC3").click().run()
    assert "the other way" not in words(app)
    click(app, "drop-scale-CL5")
    click(app, "drop-matrix-NV5")
    assert (settings(app).reverse, settings(app).left_out_columns[1:]) == (("GC3",), ("CL5", "NV5"))
    assert "No item is weak or cross-loading." in words(app)
    assert "CL5: Its corrected item-total correlation" in words(app)
    items = pd.read_csv("data/questionnaire.csv")[coded("CL", 5)]
    alpha = 5 / 4 * (1 - items.var().sum() / items.sum(axis=1).var())
    assert f"With it, the scale's alpha was {alpha:.3f}." in words(app)
    click(app, "put-back-CL5")
    assert settings(app).left_out_columns == ("Tuổi", "NV5")


def test_a_name_stays_with_its_items_when_the_components_change_places(app):
    def under_the_name():
        place = settings(app).axis_names.index("Không gian")
        return [it.value for it in app.caption if it.value[:2] in ("KG", "NV", "CL", "GC")][place]

    labelled_as(app.text_input, "Name of component 1").set_value("Không gian").run()
    assert under_the_name().startswith("KG")
    labelled_as(app.multiselect, "Items to leave out").set_value(["KG1", "KG2"])
    next(it for it in app.button if it.label == "Drop" and it.form_id).click().run()
    assert settings(app).axis_names[0] == ""
    assert under_the_name().startswith("KG")


def test_items_can_be_moved_to_a_scale(app):
    labelled_as(app.multiselect, "Items").set_value(["NV5"])
    labelled_as(app.selectbox, "Their scale").set_value("KG")
    labelled_as(app.button, "Move the items").click().run()
    tables = [it.proto.body for it in app.get("html")]
    assert "NV5" in next(it for it in tables if "Reliability of KG" in it)
    assert "NV5" not in next(it for it in tables if "Reliability of NV" in it)


def test_a_fixed_number_starts_from_what_is_kept(app):
    app.main.radio[0].set_value("count").run()
    assert settings(app).keep == 4
    labelled_as(app.main.number_input, "Number of components").set_value(2).run()
    assert "2 components extract" in words(app)


def test_a_copied_column_is_named_and_the_rest_of_the_page_works():
    frame = answers(coded("A"), coded("B")).assign(B5=lambda it: it["B4"])
    app = app_with(csv_of(frame), Choices(settings=Settings(rotate="promax")), "questionnaire")
    assert "follow exactly from the others: B4 and B5" in words(app)
    assert len(app.main.header) == 5


def test_an_item_alone_on_its_component_is_pointed_out(app):
    assert "a component to itself" not in words(app)
    frame = answers(coded("A"), coded("B"), ["B5"])
    app = app_with(
        csv_of(frame), Choices(settings=Settings(keep=3, rotate="varimax")), "questionnaire"
    )
    assert "**B5**: It has a component to itself" in words(app)
    click(app, "drop-matrix-B5")
    assert settings(app).left_out_columns == ("B5",)


@pytest.mark.parametrize(("sample", "links"), [("questionnaire", 1), ("wine", 0)])
def test_the_first_page_leads_a_rotated_questionnaire_to_its_own(sample, links):
    assert screen(app_with(sample=sample, rotate="varimax")).alerts.count("Cronbach") == links
