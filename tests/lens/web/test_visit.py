"""What carries over when the table, its reading or a setting changes."""

import numpy as np
import pandas as pd

from pca_core import Settings, read_table
from pca_core.notices import Remedy
from pca_lens.choices import Choices, View
from pca_lens.server.source import Source
from pca_lens.server.visit import Visit
from tests.lens.explorer import headline, screen
from tests.lens.tables import answer, csv_of, factors, labelled
from tests.lens.web.test_app import app_with, labelled_as


def visit_of(app):
    return app.session_state["visit"]


def shown(app):
    assert not app.exception
    anchor = visit_of(app).results.anchor
    return anchor.analysis.with_settings(anchor.shown)


def settled(visit):
    visit.settle_on(visit.source.read(visit.choices.reading))
    return visit.choices


def gene_counts():
    counts = np.random.default_rng(0).poisson(50, (600, 6))
    frame = pd.DataFrame(counts, columns=[f"S{n}" for n in range(6)])
    frame.insert(0, "gene", [f"ENSG{n:011}" for n in range(600)])
    return csv_of(frame)


def test_a_second_table_starts_from_its_own_defaults():
    chosen = Settings(standardize=False, variance=0.6, missing="drop", rotate="varimax")
    app = app_with(csv_of(labelled()), Choices(settings=chosen, view=View(clusters=2)))
    visit_of(app).open(Source("second.csv", csv_of(labelled(seed=1))))
    assert headline(app.run()) == answer(labelled(seed=1))
    assert visit_of(app).choices == Choices()


def test_gene_counts_get_their_routine_only_while_they_are_read_as_such():
    visit = Visit()
    visit.open(Source("counts.csv", gene_counts()))
    assert settled(visit).settings.normalize == "ratios"
    visit.change_settings(variance=0.7)
    visit.change_reading(transpose=False)
    assert settled(visit).settings == Settings(variance=0.7)
    visit.reset_reading()
    assert settled(visit).settings.top == 500


def test_a_routine_that_was_declined_or_a_links_settings_stay_as_they_are():
    visit = Visit()
    visit.open(Source("counts.csv", gene_counts()), Choices())
    assert settled(visit) == settled(visit) == Choices()


def test_a_samples_address_lists_what_differs_from_its_own_settings():
    app = app_with(sample="counts")
    assert shown(app).settings.normalize == "ratios"
    assert "treatment" in shown(app).table.roles
    assert list(app.query_params) == ["sample"]
    visit_of(app).change_settings(top=None)
    again = app_with(**app.run().query_params)
    assert (shown(again).settings.top, shown(again).settings.normalize) == (None, "ratios")


def test_another_header_keeps_the_roles_that_still_apply():
    visit = Visit()
    visit.open(Source("mine.csv", csv_of(labelled())))
    visit.change_reading(roles={"m1": "ignored"})
    visit.change_settings(left_out_rows=(3,))
    settled(visit)
    visit.change_reading(header_row=1)
    assert settled(visit).settings.left_out_rows == (3,)
    visit.change_reading(header_row=2)
    assert settled(visit).settings.left_out_rows == ()
    visit.change_reading(header_row=1)
    assert visit.source.read(visit.choices.reading).roles["m1"] == "ignored"


def test_a_header_line_is_not_carried_to_another_sheet():
    visit = Visit()
    visit.change_reading(sheet="a", header_row=4, roles={"x": "group"})
    assert visit.choices.reading.header_row == 4
    visit.change_reading(sheet="b")
    assert (visit.choices.reading.header_row, visit.choices.reading.roles) == (None, {})


def test_undoing_a_second_rule_leaves_the_first_undone():
    visit = Visit()
    for rule in ("one", "two"):
        visit.apply(Remedy("", reading={"without_rules": (rule,)}))
    assert visit.choices.reading.without_rules == ("one", "two")
    visit.restore_rules()
    assert visit.choices == Choices()


def test_a_table_that_needs_no_reading_can_be_given_other_roles():
    frame, app = labelled(), app_with()
    visit_of(app).open(Source("sent", b"id", table=read_table(csv_of(frame))))
    assert headline(app.run()) == answer(frame)
    visit_of(app).change_reading(roles={"m0": "supplementary"})
    assert headline(app.run()) == answer(frame.drop(columns="m0"))


def test_a_sheet_belongs_to_its_table_and_a_wrong_one_costs_nothing():
    frame = labelled().drop(columns="site")
    app = app_with(csv_of(frame))
    visit = visit_of(app)
    visit.attach_sheet(Source("wrong.csv", b"key,batch\nx,a\ny,b\nz,b\n"))
    assert headline(app.run()) == answer(frame)
    visit.attach_sheet(Source("sheet.csv", csv_of(labelled()[["name", "site"]][::-1])))
    assert list(shown(app.run()).table.frame["site"]) == list(labelled()["site"])
    labelled_as(app.selectbox, "Table").select("wine").run()
    assert visit.sheet is None
    assert "site" in shown(labelled_as(app.selectbox, "Table").select("own").run()).table.roles


def test_an_axis_that_barely_moves_keeps_its_direction():
    # The sign rule makes the largest loading positive, and without row 0 the other is the largest.
    line = np.linspace(-3, 3, 30)
    frame = pd.DataFrame({"a": line, "b": -1.01 * line + 0.05 * np.cos(7 * line)}).round(4)
    frame.loc[0, "a"] = -4.5
    app = app_with(csv_of(frame), Choices(settings=Settings(standardize=False)))
    before = shown(app)
    visit_of(app).leave_out([0])
    after = shown(app.run())
    assert before.model.loadings[:, 0] @ after.model.loadings[:, 0] < -0.99
    assert before.axes.loadings[:, 0] @ after.axes.loadings[:, 0] > 0.99
    visit_of(app).change_settings(flipped_axes=())
    assert shown(app.run()).settings.flipped_axes == ()


def test_axes_that_cannot_be_rotated_get_a_sentence_and_a_way_out():
    app = app_with(csv_of(factors(90, 60)), Choices(settings=Settings(keep=55, rotate="varimax")))
    assert "can be rotated" in app.error[0].value
    assert not labelled_as(app.button, "Do not rotate").click().run().error


def test_keeping_what_rises_above_noise_and_colouring_by_clusters():
    chosen = Choices(settings=Settings(keep="noise"), view=View(clusters=4, colour="Cluster"))
    app = app_with(csv_of(factors(200, 8)), chosen)
    assert shown(app).kept == 2
    assert len(screen(app).colour(screen(app).choices["colour"])["colours"]) == 4
    visit_of(app).change_view(clusters=1000)
    assert "Cluster" not in screen(app.run()).index["html"]["colours"]


def test_visitors_share_a_samples_fit_but_never_their_own():
    first, second = (app_with(sample="wine") for _ in range(2))
    assert shown(first).fit is shown(second).fit
    visit_of(first).change_settings(axis_names=("Secret",))
    assert screen(first.run()).axis(1)["name"] == "Secret"
    assert "Secret" not in str(screen(second.run()).parts)
    first, second = (app_with(csv_of(labelled())) for _ in range(2))
    assert shown(first).table is not shown(second).table
