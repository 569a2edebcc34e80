import io
import re

import docx
import numpy as np
import pandas as pd
import pytest
from lxml import html
from PIL import ImageFont

from pca_core import Settings, analyze
from pca_core.questionnaire import further_results, reliabilities, scales_of, suitability
from pca_lens.choices import Views
from pca_lens.choices.questionnaire import Drop, QuestionnaireView
from pca_lens.cli.summary import findings
from pca_lens.present import questionnaire_verdicts as words
from pca_lens.present.exports.csv_file import csv_bytes
from pca_lens.present.exports.results import ResultTables
from pca_lens.present.exports.word import word_bytes
from pca_lens.present.thesis import thesis_tables
from pca_lens.present.thesis_table import table_html
from pca_lens.present.translator import Translator
from tests.core.questionnaire.answers import answers, coded
from tests.lens.tables import factors, sample

ENGLISH = Translator()
ROUTINE = {"left_out_columns": ("Tuổi",), "keep": "kaiser", "rotate": "varimax"}


def tables(analysis, **view):
    return {it.title: it for it in thesis_tables(analysis, QuestionnaireView(**view), ENGLISH)}


def word(analysis, language="en"):
    return docx.Document(io.BytesIO(word_bytes(analysis, Views(), Translator(language), "t.csv")))


def test_the_variance_table_is_laid_out_as_spss_has_it():
    analysis = sample("questionnaire", **ROUTINE)
    eigenvalues = np.linalg.eigvalsh(np.corrcoef(analysis.matrix.values.T))[::-1]
    rows = tables(analysis)["Total variance explained"].rows
    figures = (eigenvalues[3], eigenvalues[3] / 0.18, eigenvalues[:4].sum() / 0.18)
    assert rows[3][1:4] == rows[3][4:7] == tuple(f"{it:.3f}" for it in figures)
    assert rows[3][9] == rows[3][3]
    assert (rows[4][4:], rows[-1][3]) == (("",) * 6, "100.000")


def test_promax_has_three_matrices_and_no_rotated_percentages():
    found = tables(sample("questionnaire", **ROUTINE | {"rotate": "promax"}))
    assert list(found)[-3:] == [
        "Pattern matrix",
        "Structure matrix",
        "Correlations between the components",
    ]
    assert found["Total variance explained"].spans[-1] == ("Rotated", 1)
    assert "†" in found["Pattern matrix"].note
    assert "†" not in str(found["Structure matrix"])
    assert "GC3 runs the other way" in list(found.values())[1].note


def test_the_matrix_is_blank_below_the_threshold_and_marks_the_faulty():
    analysis = sample("questionnaire", **ROUTINE)
    matrix = tables(analysis, blank_below=0.4)["Rotated component matrix"]
    shown = {row[0]: sum(map(bool, row[1:])) for row in matrix.rows}
    assert {name: count for name, count in shown.items() if count != 1} == {"CL5 †": 0, "NV5 ‡": 2}
    unrotated = tables(sample("questionnaire", **ROUTINE | {"rotate": None}))["Component matrix"]
    assert all(len(row[0]) == 3 for row in unrotated.rows)


def test_dropped_items_are_listed_in_order_and_age_is_not_among_them():
    analysis = sample("questionnaire", left_out_columns=("Tuổi", "NV5", "CL5", "KG1"))
    dropped = (Drop("CL5", "weak", 0.4998, 0.5), Drop("NV5", "cross", 0.64, 0.5), Drop("GC1"))
    assert tables(analysis, dropped=dropped)["Items dropped"].rows == (
        ("NV5", "It loads on two components, with 0.640 and 0.500."),
        ("CL5", "Its largest loading, 0.499, is below 0.5."),
        ("KG1", "Left out by choice."),
    )


def test_another_table_gets_both_kinds_of_loadings_and_says_what_is_cut():
    found = tables(analyze(factors(30, 80), Settings(keep=12)))
    assert list(found)[:2] == ["Total variance explained", "Loadings of unit length"]
    assert found["Component matrix (continued)"].header[1:] == tuple(f"PC{n}" for n in range(7, 13))
    assert "Rows shown: 50 of 80." in found["Component matrix"].note


@pytest.mark.parametrize(
    ("scales", "alpha", "kmo", "bartlett", "variance"),
    [
        ([coded("A", 6), coded("B", 6)], "Good", "is good", "shows that", "meets"),
        ([[it] for it in coded("A", 6) + coded("B", 6)], "Too low", "too little", "not", "short"),
    ],
    ids=["two scales", "unrelated items"],
)
def test_verdicts(scales, alpha, kmo, bartlett, variance):
    analysis = analyze(answers(*scales, seed=3), Settings(keep=2))
    first, found = reliabilities(analysis, scales_of(analysis))[0], suitability(analysis)
    assert alpha in words.alpha_verdict(first, ENGLISH)
    assert kmo in words.kmo_verdict(found, ENGLISH)
    assert bartlett in words.bartlett_verdict(found, ENGLISH)
    assert variance in words.variance_verdict(analysis.axes, ENGLISH)


def test_word_holds_the_same_tables_with_the_languages_decimal_mark():
    analysis = sample("questionnaire", **ROUTINE)
    document, expected = word(analysis), list(tables(analysis).values())
    assert "varimax" in document.paragraphs[2].text
    for grid, table in zip(document.tables, expected, strict=True):
        rows = [tuple(cell.text for cell in row.cells) for row in grid.rows]
        assert rows[bool(table.spans) :] == [table.header, *table.rows]
    assert re.fullmatch(r"0,\d{3}", word(analysis, "vi").tables[0].cell(1, 3).text)


def test_peoples_text_stays_text():
    names = ["<b>a</b> & {x}", "=1+1", "bell\x07", "</w:t><script>x</script>"]
    frame = pd.DataFrame(factors(30, 4).to_numpy(), columns=names)
    analysis = analyze(frame, Settings(axis_names=("<i>one</i>",)))
    grid = word(analysis).tables[1]
    assert [row.cells[0].text for row in grid.rows][1:3] == names[:2]
    assert grid.cell(0, 1).text == "<i>one</i>"
    page = html.fromstring(table_html(tables(analysis)["Component matrix"]))
    assert not page.xpath("//b | //i | //script")
    assert names[0] in page.text_content()


@pytest.mark.parametrize("reverse", [(), ("GC3",)])
def test_no_export_gives_a_scale_with_an_unreversed_item_without_saying_so(reverse):
    analysis = sample("questionnaire", reverse=reverse, **ROUTINE)
    columns = list(ResultTables(analysis, Views(), ENGLISH).whole_table().table)
    assert columns[-4:-2] == ["CL mean", "GC mean" + " (not yet reversed: GC3)" * (not reverse)]
    assert further_results(analysis).get("to_reverse") == (None if reverse else ["GC3"])
    printed = "".join(findings(analysis, Views(), ENGLISH))
    assert "KMO is" in printed
    assert ("GC3 runs the other way" in printed) == (not reverse)


def test_answers_come_back_as_whole_numbers_with_their_gaps():
    frame = pd.DataFrame({"A1": [3, 1, None, 5], "A2": [2, 4, 4, 1], "weight": [3, 2.5, 1, 7]})
    table = ResultTables(analyze(frame), Views(), ENGLISH).whole_table().table
    assert csv_bytes(table.iloc[:, :3]).split()[2:4] == [b"1,4,2.5", b",4,1.0"]


def test_a_grids_heading_stands_once_over_its_rows():
    rows = ["is fair", "is clear", "is stable"]
    frame = answers([f"Price [{it}]" for it in rows], [f"Staff [{it}]" for it in rows])
    table = next(iter(tables(analyze(frame)).values()))
    assert "Price" in table.title
    assert [row[0] for row in table.rows] == rows


@pytest.mark.parametrize("language", ["en", "vi"])
def test_no_header_in_word_is_broken_inside_a_word(language):
    # Pillow's own font is wider than Times, by about a tenth.
    font, names = ImageFont.load_default(100), ("Neighbourliness", "Conscientiousness") * 5
    analysis = analyze(factors(60, 14), Settings(keep=10, rotate="varimax", axis_names=names))
    for table in word(analysis, language).tables:
        assert sum(column.width.mm for column in table.columns) < 160.2
        for cell in (cell for row in table.rows[:2] for cell in row.cells if cell.text):
            size = cell.paragraphs[0].runs[-1].font.size
            longest = max(map(font.getlength, cell.text.split())) / 100 * (size.pt if size else 10)
            assert 0.9 * longest < cell.width.pt - 5, cell.text
