"""What is passed on tells the filter, draws the same picture and holds no other row."""

import ast

from pca_core import Settings, analyze, read_table
from pca_lens.choices import Views
from pca_lens.present.exports.scripts import script
from pca_lens.present.methods import methods
from pca_lens.present.sentences import input_summary
from tests.lens.sharing.test_excerpt import analysed, people, shared
from tests.lens.sharing.test_what_leaves import ENGLISH, MARK, marks_in, passed_on, planted
from tests.lens.tables import csv_of

WITH_OTHERS = Views().changed(arrows=False, show_left_out=True)


def by_year(*where):
    return analysed(people().assign(year=[1990, 1991, 1992, 1993] * 10), where=where)


def test_a_link_tells_the_filter_without_its_column_or_the_other_rows():
    opened, theirs, _ = shared(by_year("year > 1991"))
    assert len(opened.table.frame) == 20
    assert "year" not in opened.table.frame
    assert "filter: year > 1991" in input_summary(theirs, ENGLISH)
    assert "year > 1991" in methods(theirs, ENGLISH)
    assert shared(theirs)[0].table.schema.where == ("year > 1991",)


def test_alternatives_are_not_told_as_if_all_held():
    analysis = by_year("year=1990", "m0 > -99", "YEAR = 1993")
    assert "filter: year = 1990 | 1993 and m0 > -99" in input_summary(analysis, ENGLISH)


def test_a_link_that_shows_the_other_rows_applies_the_filter_again():
    opened, theirs, _ = shared(by_year("year > 1991"), WITH_OTHERS)
    assert opened.choices.settings.where == ("year > 1991",)
    assert "20 of 40 rows · filter: year > 1991 · " in input_summary(theirs, ENGLISH)


def test_a_filter_on_names_takes_no_name_along():
    _, theirs, text = shared(by_year("name != Secret 4"), WITH_OTHERS)
    assert theirs.left_out_rows()[0].tolist() == [4]
    assert "secret 4" not in text


def test_every_document_tells_the_filter_but_no_name():
    files = passed_on(planted(where=(f"name != {MARK} 5", "m4 > -99")), Views())
    assert {name: marks for name, data in files.items() if (marks := marks_in(data))} == {}
    for name in ("methods", "model.json", "reproduce.py", "reproduce.R"):
        assert b"m4 > -99" in files[name]


def test_a_condition_stays_a_comment_in_a_script():
    table = read_table(csv_of(people()))
    plain, filtered = (
        script("reproduce.py", analyze(table, Settings(where=where)), [0], ENGLISH)
        for where in ((), ("ward =\r\nsecret-a",))
    )
    assert b"secret-a" in filtered
    assert ast.dump(ast.parse(filtered)) == ast.dump(ast.parse(plain))
