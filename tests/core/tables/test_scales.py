import unicodedata

import numpy as np
import pytest

from pca_core import InputError, Settings, analyze
from pca_core.fitted import dump_model, load_model
from pca_core.tables import read_table
from tests.core.tables.garden import codes, lines, notice

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
SEVEN = [
    *AGREE[:2],
    "Somewhat disagree",
    "Neither agree nor disagree",
    "Somewhat agree",
    *AGREE[3:],
]
DONG_Y = ["Hoàn toàn không đồng ý", "Không đồng ý", "Bình thường", "Đồng ý", "Rất đồng ý"]
OFTEN = ["Never", "Rarely", "Sometimes", "Often", "Always"]


def answers(levels, rows=60, items=4, seed=0):
    return np.random.default_rng(seed).integers(1, len(levels) + 1, (rows, items))


def form(*blocks):
    """Blocks of (words, scores from 1), beside an age."""
    cells = np.hstack([np.array(words, object)[scores - 1] for words, scores in blocks])
    names = [f"Question {chr(65 + at)}" for at in range(cells.shape[1])]
    return lines(
        [["age", *names], *([20 + at * at % 17, *row] for at, row in enumerate(cells))], ";"
    )


def items(table):
    return table.frame[table.columns_with("measurement")[1:]].to_numpy()


@pytest.mark.parametrize(
    "words",
    [
        AGREE,
        SEVEN,
        DONG_Y,
        OFTEN,
        AGREE[:2] + AGREE[3:],
        [it.upper().replace(" ", "_") for it in AGREE],
        [unicodedata.normalize("NFD", it) for it in DONG_Y],
        ["rat khong dong y", "khong dong y", "phan van", "dong y", "rat dong y"],
        ["Không bao giờ", "Hiếm khi", "Thỉnh thoảng", "Thường xuyên", "Rất thường xuyên"],
        ["Rất không hài lòng", "Không hài lòng", "Bình thường", "Hài lòng", "Rất hài lòng"],
        [f"{vi} / {en}" for vi, en in zip(DONG_Y, AGREE, strict=True)],
        ["Never", "Rarely (once a month)", "Sometimes (weekly)", "Often (daily)"],
        ["Never", "Almost never", "Sometimes", "Fairly often", "Very often"],
        ["Not at all", "Several days", "More than half the days", "Nearly every day"],
        ["Not at all important", "Slightly important", "Important", "Very important"],
        ["Disagree strongly", "Disagree a little", "Neutral", "Agree a little", "Agree strongly"],
        *(
            [style.format(n=at, words=it) for at, it in enumerate(words, 1)]
            for words in (AGREE, DONG_Y, OFTEN[::-1])
            for style in ("{n} - {words}", "{n}. {words}", "{words} ({n})", "{n}={words}")
        ),
        ["Dissatisfied", "Not very satisfied", "Neutral", "Satisfied", "Very satisfied"],
        ["Không hài lòng", "Ít hài lòng", "Bình thường", "Hài lòng", "Rất hài lòng"],
        [*DONG_Y[:2], "Đồng ý một phần", *DONG_Y[3:]],
        [*AGREE[:2], "Slightly disagree", "Slightly agree", *AGREE[3:]],
        ["1 - Strongly disagree", "2", "3", "4", "5 - Strongly agree"],
        ["Strongly disagree", "2", "3", "4", "5", "6", "Strongly agree"],
    ],
)
def test_words_are_scored_in_their_order(words):
    scores = answers(words)
    np.testing.assert_array_equal(items(read_table(form((words, scores)).encode())), scores)


def test_a_first_row_of_words_among_numbers_is_no_header():
    words = ["1 - Never", "2", "3", "4", "5 - Always"]
    scores = answers(words)
    scores[0] = 5
    np.testing.assert_array_equal(items(read_table(form((words, scores)).encode())), scores)


def test_an_item_shares_its_scale_with_the_others():
    scores = answers(AGREE)
    scores[:, 0] = np.where(scores[:, 0] <= 3, 2, 5)
    np.testing.assert_array_equal(items(read_table(form((AGREE, scores)).encode())), scores)


def test_blocks_with_different_scales():
    blocks = [(words, answers(words)) for words in (AGREE, SEVEN, OFTEN)]
    table = read_table(form(*blocks).encode())
    np.testing.assert_array_equal(items(table), np.hstack([scores for _, scores in blocks]))


def test_the_scores_are_said_in_the_tables_words_and_can_be_undone():
    data = form((OFTEN, answers(OFTEN))).encode()
    said = notice(read_table(data), "answer_scales")
    assert said.text.endswith("Never = 1; Rarely = 2; Sometimes = 3; Often = 4; Always = 5.")
    assert read_table(data, **said.remedy.reading).columns_with("measurement") == ["age"]


@pytest.mark.parametrize("word", ["Don't know", "9 - Don't know", "Không biết", "Not applicable"])
def test_no_answer_is_missing(word):
    scores = answers([*AGREE, word])
    table = read_table(form(([*AGREE, word], scores)).encode())
    np.testing.assert_array_equal(items(table), np.where(scores == 6, np.nan, scores))
    assert "stray_words" in codes(table)


@pytest.mark.parametrize(
    ("words", "count"),
    [
        (OFTEN, 2),
        (["Never", "Former", "Current"], 4),
        (["Never", "Now and again", "Often", "Always"], 4),
        (["1 - North", "2 - Centre", "3 - South", "4 - Abroad"], 4),
        (["True", "False"], 4),
        (["True", ""], 4),
        (["Good", "Bad"], 4),
    ],
)
def test_other_words_stay_groups(words, count):
    table = read_table(form((words, answers(words, items=count))).encode())
    assert table.columns_with("measurement") == ["age"]


def test_a_person_can_ask_for_a_lone_item():
    scores = answers(OFTEN, items=1)
    table = read_table(form((OFTEN, scores)).encode(), roles={"Question A": "measurement"})
    np.testing.assert_array_equal(items(table), scores)


def test_vietnamese_in_its_windows_code_page():
    words = ["Không đô\u0300ng y\u0301", "Phân vân", "Đô\u0300ng y\u0301"]
    scores = answers(words)
    data = form((words, scores)).encode("cp1258")
    np.testing.assert_array_equal(items(read_table(data, encoding="cp1258")), scores)


def test_one_new_respondent_is_scored_as_the_fitted_ones_were():
    analysis = analyze(read_table(form((SEVEN, answers(SEVEN))).encode()))
    fit = load_model(dump_model(analysis.saved_model())).fit
    scores = np.array([[6, 7, 6, 2]])
    np.testing.assert_array_equal(items(fit.read(form((SEVEN, scores)).encode())), scores)


def test_a_seven_point_scale_keeps_its_scores_if_nobody_chose_its_lowest():
    scores = answers(SEVEN).clip(2)
    np.testing.assert_array_equal(items(read_table(form((SEVEN, scores)).encode())), scores)


def test_one_unknown_answer_between_noes_and_yeses_is_the_middle_and_a_doubt():
    words = [*AGREE[:2], "So-so", *AGREE[3:]]
    scores = answers(words, items=6)
    scores[:, :3] = np.where(scores[:, :3] == 3, 4, scores[:, :3])
    data = form((words, scores)).encode()
    np.testing.assert_array_equal(items(read_table(data)), scores)
    assert notice(read_table(data), "unknown_answer").values == {"answer": "So-so"}
    corrected = read_table(data, answers=("|".join(AGREE[:2] + AGREE[3:]),))
    np.testing.assert_array_equal(items(corrected), np.array([0, 1, 2, np.nan, 3, 4])[scores])
    assert "unknown_answer" not in codes(corrected)


@pytest.mark.parametrize("words", [[*AGREE, "So-so"], ["Nie", "Selten", "Oft", "Immer"]])
def test_other_unknown_answers_wait_for_their_order_which_new_rows_then_follow(words):
    scores = answers(words)
    data = form((words, scores)).encode()
    with pytest.raises(InputError, match="4 columns of answers need their order"):
        analyze(read_table(data))
    analysis = analyze(read_table(data, answers=("|".join(words).upper(),)))
    np.testing.assert_array_equal(items(analysis.table), scores)
    fit = load_model(dump_model(analysis.saved_model())).fit
    np.testing.assert_array_equal(items(fit.read(form((words, scores[:1])).encode())), scores[:1])


def test_an_order_leaves_a_longer_scale_alone():
    blocks = [(words, answers(words)) for words in (AGREE[::-1], SEVEN)]
    table = read_table(form(*blocks).encode(), answers=("|".join(AGREE[::-1]),))
    np.testing.assert_array_equal(items(table), np.hstack([scores for _, scores in blocks]))


def test_the_undo_of_a_table_of_items_leaves_something_to_analyse():
    data = form((OFTEN, answers(OFTEN))).encode()
    remedy = notice(read_table(data), "answer_scales").remedy
    analysis = analyze(read_table(data, **remedy.reading), Settings(**remedy.settings))
    assert len(analysis.fit.preparation.categories) == 4
