"""The Diagnostics page, run without a browser."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pca_core import Settings, analyze
from pca_core.tables import ReadOptions
from pca_lens.choices import Choices
from pca_lens.present.charts.points import shape_choices
from tests.core.simulated import noise
from tests.lens.explorer import screen, tell
from tests.lens.tables import csv_of, labelled
from tests.lens.web.test_app import app_with, labelled_as, words

TABLES = Path(__file__).parents[2] / "fixtures" / "diagnostics"


def asking(question, data, settings=None, roles=None):
    data = csv_of(data) if isinstance(data, pd.DataFrame) else (TABLES / data).read_bytes()
    reading = ReadOptions(roles=roles or {})
    choices = Choices(reading, settings or Settings()).changed(question=question)
    return app_with(data, choices, "diagnostics")


def chosen(app):
    assert not app.exception
    return app.session_state["visit"].choices


def test_groups_are_sought_on_every_component_and_one_click_shows_it():
    app = asking("groups", "groups_on_pc3.csv")
    assert "Yes: the groups in sex differ" in words(app)
    assert "They differ along PC3 (η² = 93.2%" in words(app)
    labelled_as(app.button, "Show PC3").click().run()
    assert (chosen(app).view.x, chosen(app).view.y) == (1, 3)


def test_many_small_groups_are_tested_and_their_large_r2_is_put_beside_chance():
    said = words(asking("groups", "many_small_groups.csv"))
    assert "No: the groups in patient" in said
    assert f"Random labels would give an R² of about {9 / 14:.1%}" in said


def test_a_typo_is_named_with_a_value_near_the_true_one():
    app = asking("rows", "typo_times_ten.csv")
    first = app.dataframe[-1].value.iloc[0]
    assert first["Expected"] == pytest.approx(first["Actual"] / 10, rel=0.2)
    assert f"{first['Column']} is 4,998, where" in words(app)


def test_once_a_row_is_left_out_the_button_waits_for_another_to_be_picked():
    app = asking("rows", "typo_times_ten.csv")
    labelled_as(app.button, "Leave this row out").click().run()
    assert labelled_as(app.button, "Leave this row out").disabled
    labelled_as(app.selectbox, "Row").select_index(1).run()
    labelled_as(app.button, "Leave this row out").click().run()
    assert len(chosen(app).settings.left_out_rows) == 2


def test_clusters_become_a_column_that_colours_and_is_never_tested():
    frame = pd.DataFrame(noise(0, 60, 3) + 9 * np.tile(np.eye(3), (20, 1))).add_prefix("m")
    app = asking("clusters", frame)
    assert "3 distinct clusters" in words(app)
    assert "**Cluster 1** · 20 rows: high in m0; low in" in words(app)
    labelled_as(app.toggle, "Use these clusters").set_value(True).run()
    labelled_as(app.selectbox, "Number of clusters").select(4).run()
    assert (chosen(app).view.clusters, chosen(app).view.colour) == (4, "Cluster")
    labelled_as(app.radio, "Question").set_value("groups").run()
    assert "never tested" in words(app)
    assert "Yes" not in words(app)


def test_one_cloud_is_divided_only_on_request():
    app = asking("clusters", pd.DataFrame(noise(0, 80, 3)).add_prefix("m"))
    assert "No distinct clusters" in words(app)
    assert "Cluster 1" not in words(app)
    labelled_as(app.selectbox, "Number of clusters").select(2).run()
    assert "Cluster 2" in words(app)
    assert chosen(app).view.clusters is None


def test_the_index_can_be_turned_round():
    app = asking("axes", labelled(), Settings(keep=1))
    labelled_as(app.radio, "Direction of the index").set_value(True).run()
    assert chosen(app).settings.flipped_axes == (1,)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("axes", "site goes with"),
        ("count", "above noise"),
        ("groups", "the groups in site"),
        ("clusters", "does not apply"),
        ("rows", "do not apply to categories"),
    ],
)
def test_every_question_speaks_of_categories_by_their_columns(question, said):
    frame = labelled().assign(shift=lambda it: np.resize([*"abc"], len(it)))
    app = asking(question, frame, Settings(keep=2, rotate="promax"), {"shift": "category"})
    assert said in words(app)
    assert not any("shift:" in table.value.to_string() for table in app.dataframe)


def test_the_button_that_takes_anothers_place_has_another_key():
    frame = pd.DataFrame(noise(0, 100, 4) + 50).add_prefix("m")
    frame.loc[3, "m0"], frame.loc[9, "m0"] = 50_000, 500
    app = asking("axes", frame)
    first = labelled_as(app.button, "Leave out")
    first.click().run()
    assert labelled_as(app.button, "Leave out").key != first.key


def test_dates_can_give_the_shapes_and_clusters_have_a_vietnamese_name():
    frame = labelled().assign(batch=["2024-01-05", "2024-02-09"] * 20)
    app = app_with(csv_of(frame), Choices().changed(clusters=2), lang="vi")
    index = json.dumps(screen(app).index, ensure_ascii=False)
    assert "Cụm" in index
    assert "batch" in shape_choices(analyze(frame).table)
    assert screen(tell(app, "shape", "batch")).choices["shape"] == "batch"
