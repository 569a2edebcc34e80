"""The pages, run without a browser."""

import re

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from pca_core import Settings
from pca_lens.choices import Choices, View
from pca_lens.paths import APP_ROOT
from pca_lens.server import hosting, source
from pca_lens.server.source import Source
from pca_lens.server.visit import Visit
from pca_lens.web import pipeline
from tests.lens.explorer import headline, screen, tell
from tests.lens.tables import answer, csv_of, factors, labelled, tricky

PAGES = sorted(path.stem for path in (APP_ROOT / "pages").glob("*.py"))


def app_with(data=None, choices=None, page=None, **parameters):
    app = AppTest.from_file(str(APP_ROOT / "app.py"), default_timeout=120)
    if data is not None:
        visit = Visit()
        visit.open(Source("mine.csv", data), choices)
        app.session_state["visit"] = visit
    app.query_params.update(parameters)
    app.run()
    if page:
        app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def labelled_as(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def words(app):
    kinds = (app.title, app.header, app.markdown, app.caption, app.error, app.warning, app.info)
    return "\n".join(element.value for kind in kinds for element in kind)


def test_it_opens_on_the_apartments_already_analysed():
    app = app_with()
    assert headline(app) == "3 of 5 components keep 98.0% of the variance"
    assert screen(app).choices["standardize"]
    assert [toggle.label for toggle in app.toggle if toggle.label == "Standardize"] == []


def test_raw_names_the_column_that_takes_over_and_offers_the_way_back():
    app = tell(app_with(), "standardize", False)
    assert "97.9%" in headline(app)
    assert "area" in screen(app).alerts
    assert 'data-choose="standardize"' in screen(app).fit["alerts"]
    assert not screen(app, standardize=True).alerts


def test_the_other_pages_have_the_switch_and_the_slider_in_their_sidebar():
    app = app_with(page="data")
    labelled_as(app.toggle, "Standardize").set_value(False).run()
    labelled_as(app.slider, "Variance to keep").set_value(100).run()
    assert headline(app.switch_page("pages/explore.py").run()).startswith("5 of 5")
    assert not screen(app).choices["standardize"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"a,b\nx,y\nz,w\n", "num"),
        (b"a,height\nx,1.5\nz,2.5\nw,1.1\n", "height"),
        (b"a,b\n1.5,2.5\n", "row"),
    ],
)
def test_a_table_that_cannot_be_analysed_gets_a_sentence_and_the_settings_stay(data, reason):
    app = app_with(data, Choices(settings=Settings(standardize=False, variance=0.7)))
    assert reason in app.error[0].value
    app.switch_page("pages/data.py").run()
    assert app.title[0].value == "The table as it was read"
    labelled_as(app.selectbox, "Table").select("apartments").run()
    labelled_as(app.selectbox, "Table").select("own").run()
    assert app.session_state["visit"].choices.settings == Settings(standardize=False, variance=0.7)


def test_the_target_never_refits_and_the_toggle_never_reads_again(monkeypatch):
    calls = []
    for module, name in ((source, "read_table"), (pipeline, "analyze")):
        real = getattr(module, name)
        spy = lambda *args, real=real, name=name, **options: (  # noqa: E731
            calls.append(name) or real(*args, **options)
        )
        monkeypatch.setattr(module, name, spy)
    frame = labelled(seed=11)
    app = app_with(csv_of(frame))
    app.session_state["visit"].change_settings(variance=0.99)
    assert headline(app.run()) == answer(frame, target=0.99)
    for standardize in (False, True):
        tell(app, "standardize", standardize)
        assert headline(app) == answer(frame, standardize, 0.99)
    assert calls == ["read_table", "analyze", "analyze"]


def test_one_changed_cell_in_a_big_table_changes_the_answer():
    frame = factors(60_000, 3)
    app = app_with(csv_of(frame))
    before = headline(app)
    frame.iloc[31_337, 0] = 5000.5
    app.session_state["visit"].open(Source("mine.csv", csv_of(frame)))
    assert before != headline(app.run()) == answer(frame)


def test_a_big_table_resamples_only_on_request():
    app = app_with(csv_of(factors(30_000, 12)), Choices().changed(question="count"), "diagnostics")
    assert "above noise" not in words(app)
    labelled_as(app.button, "Compare with noise").click().run()
    assert "2 components rise above noise" in words(app)


def test_nothing_about_an_own_table_enters_the_address():
    app = app_with(csv_of(labelled()))
    tell(app, "colour", "m1")
    assert screen(app).choices["colour"] == "m1"
    assert dict(app.query_params) == {}


def test_choices_about_one_table_wait_for_its_return():
    chosen = Choices(settings=Settings(log=("m1",), left_out_rows=(2,)), view=View(colour="site"))
    app = app_with(csv_of(labelled()), chosen)
    labelled_as(app.selectbox, "Table").select("apartments").run()
    assert app.session_state["visit"].choices == Choices()
    labelled_as(app.selectbox, "Table").select("own").run()
    assert app.session_state["visit"].choices == chosen


def test_an_estimate_is_never_shown_as_a_rows_actual_value():
    frame = labelled(40, 6)
    frame.loc[5, "m2"] = np.nan
    chosen = Choices(settings=Settings(missing="mean")).changed(question="rows", picked_row=5)
    reasons = app_with(csv_of(frame), chosen, "diagnostics").dataframe[-1].value
    actual = reasons.set_index("Column")["Actual"].sort_index()
    np.testing.assert_allclose(actual, frame.loc[5, actual.index].astype(float))


def test_transposing_forgets_rows_and_columns_that_are_no_more():
    chosen = Choices(settings=Settings(log=("m1",), left_out_rows=(2,)))
    app = app_with(csv_of(labelled().drop(columns="site")), chosen, "data")
    labelled_as(app.toggle, "Transpose").set_value(True).run()
    assert not app.error
    assert app.session_state["visit"].choices.settings == Settings()


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ({"table": "UEwBeJw"}, "cut short"),
        ({"link": "0" * 32}, "not known"),
        ({"table": "UEwJeJw"}, "newer version"),
        ({"sample": "apartments", "variance": "lots"}, "variance"),
    ],
)
def test_a_bad_link_gets_a_sentence_and_a_working_app(parameters, reason):
    app = app_with(**parameters)
    assert reason in app.error[0].value
    assert "98.0%" in headline(app)
    tell(app, "standardize", False)
    assert not app.error


def test_community_cloud_without_a_database_refuses_and_offers_the_report(monkeypatch):
    monkeypatch.setattr(hosting, "page_url", lambda: "https://lens.streamlit.app")
    app = app_with(csv_of(labelled(2000)))
    labelled_as(app.button, "Create link").click().run()
    assert "PCA_LENS_DATABASE_URL" in app.error[0].value
    assert len(app.get("download_button")) == 1
    assert not app.code


def test_an_unreachable_store_leaves_the_app_working(monkeypatch, tmp_path):
    monkeypatch.setenv("PCA_LENS_DATABASE_URL", f"sqlite:///{tmp_path}/gone/links.sqlite")
    app = app_with(csv_of(labelled(2000)))
    labelled_as(app.button, "Create link").click().run()
    assert "cannot be reached" in app.error[0].value
    assert headline(app) == answer(labelled(2000))


def with_holes():
    frame = labelled(40, 6)
    numbers = frame.select_dtypes("number")
    frame[numbers.columns] = numbers.mask(np.random.default_rng(0).random(numbers.shape) < 0.2)
    return frame


AWKWARD = {
    "two rows": (labelled(2, 3), Settings()),
    "three rows": (labelled(3, 4), Settings()),
    "two columns, all kept": (factors(20, 2), Settings(variance=1)),
    "uncorrelated": (pd.DataFrame({"a": [1.5, 1.5, 0.5, 0.5], "b": [2.5, 0.5] * 2}), Settings()),
    "collinear": (factors(15, 1).assign(twice=lambda frame: 2 * frame["m0"]), Settings()),
    "wide": (labelled(12, 700), Settings(standardize=False)),
    "holes": (with_holes(), Settings(log=True)),
    "tiny values": (factors(20, 4) * 1e-19, Settings(standardize=False)),
    "our own headings": (
        labelled(20, 3).set_axis(["Row", "Column", "PC1", "Q", "kind"], axis=1),
        Settings(),
    ),
    "tricky text": (tricky(), Settings(standardize=False)),
}


@pytest.mark.parametrize(("index", "case"), list(enumerate(AWKWARD)))
def test_every_page_copes_with_awkward_tables(index, case):
    frame, settings = AWKWARD[case]
    view = View(arrows=True, row_labels=True, ellipses=True, noise_line=True)
    app = app_with(csv_of(frame), Choices(settings=settings, view=view).changed(step=10**6))
    visit = app.session_state["visit"]
    visit.speak(("en", "vi")[index % 2])
    visit.uploads["new_rows"] = Source("new.csv", csv_of(frame.head(5)))
    visits = [(page, "axes") for page in PAGES]
    for page, question in visits + [("diagnostics", name) for name in ("count", "groups", "rows")]:
        visit.change_view(question=question, picked_row=0)
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception, (page, question, app.exception[0].stack_trace)
        assert not app.error, (page, app.error[0].value)
        assert not re.search(r"\b(nan|inf)\b", words(app)), (page, question)
