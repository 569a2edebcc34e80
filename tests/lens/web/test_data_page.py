"""The Data page, run without a browser."""

import io

import numpy as np
import pandas as pd

from pca_core import read_table
from pca_lens.choices import Choices
from pca_lens.server.source import Source
from tests.lens.explorer import headline
from tests.lens.tables import answer, csv_of, factors, labelled
from tests.lens.web.test_app import app_with, labelled_as, words


def data_page(data, **reading):
    return app_with(
        data, Choices(Choices().reading.amended(**reading)) if reading else None, "data"
    )


def table_on(app):
    assert not app.exception
    visit = app.session_state["visit"]
    return visit.source.read(visit.choices.reading)


def workbook(**sheets):
    with pd.ExcelWriter(saved := io.BytesIO()) as writer:
        for name, (frame, above) in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=above)
    return saved.getvalue()


def test_a_refused_sheet_still_offers_the_others_and_its_header_line_stays_behind():
    data = workbook(Soil=(labelled(), 3), Cars=(factors(30, 4), 0))
    app = data_page(data, sheet="Soil", header_row=90)
    assert app.error
    assert not [box for box in app.selectbox if box.label == "Separator"]
    labelled_as(app.selectbox, "Sheet").set_value("Cars").run()
    assert not app.error
    assert table_on(app).frame.shape == (30, 4)


def test_choosing_a_header_keeps_the_roles():
    app = data_page(csv_of(labelled()), roles={"m1": "supplementary"})
    labelled_as(app.selectbox, "Header").set_value(1).run()
    assert table_on(app).roles["m1"] == "supplementary"


def test_finding_no_column():
    app = data_page(csv_of(factors(20, 30)))
    labelled_as(app.text_input, "Find columns").set_value("nothing").run()
    assert not app.exception
    assert "No column has that in its name." in words(app)


def test_one_click_on_the_right_header_mends_the_encoding():
    data = factors(30, 3, names=["price £", "größe", "n"]).to_csv(index=False).encode("cp1252")
    app = data_page(data, encoding="cp1251")
    choice = labelled_as(app.radio, "Which of these")
    assert sum("price £ · größe" in option for option in choice.options) == 1
    choice.set_value("cp1252").run()
    assert list(table_on(app).roles) == ["price £", "größe", "n"]
    assert not data_page(data.decode("cp1252").encode()).main.radio


def test_undoing_one_decision_leaves_the_others_and_can_be_taken_back():
    frame = labelled().astype({"m0": object, "m1": object})
    frame.loc[3, "m0"], frame.loc[4, "m1"] = "<4", ">900"
    app = data_page(csv_of(frame))
    labelled_as(app.button, "Count as missing").click().run()
    read = table_on(app).frame
    assert np.isnan(read["m0"][3])
    assert read["m1"][4] == 900
    labelled_as(app.button, "Apply the undone rule again").click().run()
    assert table_on(app).frame["m0"][3] == 2


def test_the_toggle_shows_that_the_reader_turned_the_table():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(50, (300, 6)), columns=list("abcdef"))
    counts.insert(0, "gene", [f"ENSG{number:011}" for number in range(300)])
    app = data_page(csv_of(counts))
    assert labelled_as(app.toggle, "Transpose").value
    labelled_as(app.toggle, "Transpose").set_value(False).run()
    assert len(table_on(app).frame) == 300


def test_the_three_columns_of_a_long_table():
    wide = labelled(12, 4).drop(columns="site")
    app = data_page(csv_of(wide.melt("name")))
    assert labelled_as(app.selectbox, "Names of the variables").value == "variable"
    labelled_as(app.selectbox, "Names of the rows").set_value("variable").run()
    assert table_on(app).frame.shape == (4, 13)
    labelled_as(app.toggle, "Long").set_value(False).run()
    assert len(table_on(app).frame) == 48
    labelled_as(app.toggle, "Long").set_value(True).run()
    app.switch_page("pages/explore.py").run()
    assert headline(app) == answer(wide)


def test_a_category_is_shown_as_analysed():
    data = csv_of(labelled())
    assert read_table(data).roles["site"] == "group"
    app = data_page(data)
    labelled_as(app.multiselect, "Give these columns").set_value(["site"])
    labelled_as(app.selectbox, "this role").set_value("category")
    labelled_as(app.button, "Change role").click().run()
    grid = app.dataframe[0].value.set_index("name")
    assert grid.loc["site", ["role", "analysed"]].tolist() == ["Category, analysed", True]


def test_the_sample_sheets_key_is_shown_and_can_be_changed():
    frame = labelled().drop(columns="site")
    sheet = pd.DataFrame({"now": frame["name"], "before": np.roll(frame["name"], 1)})
    app = data_page(csv_of(frame))
    app.session_state["visit"].attach_sheet(Source("sheet.csv", csv_of(sheet.assign(dose=1.5))))
    box = labelled_as(app.run().selectbox, "The sheet's column of names")
    assert box.value == "now"
    assert "before was matched" not in words(app)
    assert "before was matched" in words(box.select("before").run())


def test_a_person_puts_unknown_answers_in_order_and_a_plain_table_is_not_asked():
    words, scores = ["Nie", "Selten", "Oft"], np.random.default_rng(0).integers(3, size=(30, 4))
    app = data_page(csv_of(pd.DataFrame(np.array(words)[scores], columns=list("abcd"))))
    assert "need their order" in app.error[0].value
    next(box for box in app.multiselect if "lowest" in box.label).set_value(words)
    labelled_as(app.button, "Score them 1, 2, 3…").click().run()
    assert not app.error
    assert (table_on(app).frame.to_numpy() == scores + 1).all()
    assert not [box for box in data_page(csv_of(labelled())).toggle if "order" in box.label]


def test_a_doubtful_column_can_be_looked_at_until_it_has_a_role():
    frame = factors(30, 4).assign(Gen=np.arange(30) % 10 + 1)
    app = data_page(csv_of(frame))
    assert "This may not be a measurement: Gen." in words(app)
    assert labelled_as(app.button, "Look at the doubtful columns")
    settled = data_page(csv_of(frame), roles={"Gen": "measurement"})
    assert "Look at the doubtful columns" not in [button.label for button in settled.button]


def test_total_rows_shows_and_changes_what_is_in_force():
    parts = np.random.default_rng(0).lognormal(3, 1, (3, 8, 4)).round(1)
    rows = [row for part in parts for row in (*part, part.sum(axis=0))] + [parts.sum(axis=(0, 1))]
    data = csv_of(
        pd.DataFrame(np.round(rows, 1), columns=list("abcd")).assign(name=[*"abcdefghi" * 3, "All"])
    )

    def state(app):
        box = labelled_as(app.selectbox, "Total rows")
        return box.options[box.index], len(table_on(app).frame)

    app = data_page(data)
    labelled_as(app.button, "Keep these rows").click().run()
    assert state(app) == ("Keep some total rows", 25)
    labelled_as(app.selectbox, "Total rows").select_index(0).run()
    assert state(app) == ("Leave out totals and subtotals", 24)

    app = data_page(data, without_rules=("subtotals",))
    assert state(app) == ("Leave out the grand total", 27)
    labelled_as(app.button, "Leave out subtotals").click().run()
    assert state(app) == ("Leave out totals and subtotals", 24)
