import numpy as np
import pandas as pd
import pytest

from pca_core import InputError, Settings, analyze
from pca_core.questionnaire import (
    Criteria,
    Grouping,
    further_results,
    items_of,
    placements,
    reliabilities,
    scale_means,
    scales_of,
    suitability,
    worst_first,
)
from pca_core.tables import Table
from tests.core.questionnaire.answers import answers, coded

CL, GC = coded("CL"), coded("GC")


def table(frame):
    return Table.of(frame.astype(float), dict.fromkeys(frame, "measurement"))


def scales(frame, grouping=None, **settings):
    found = scales_of(analyze(table(frame), Settings(**settings)), grouping)
    return {scale.name: list(scale.items) for scale in found}


def first_scale(frame, **settings):
    analysis = analyze(table(frame), Settings(**settings))
    return reliabilities(analysis, scales_of(analysis))[0]


def noise(low, high, size=200):
    return np.random.default_rng(1).integers(low, high + 1, size)


@pytest.mark.parametrize(
    "pattern",
    ["{}{}", "{}_{}", "{} {}", "{}0{}", "{}{}r", "{}{}. Tôi thấy tốt", "Ý kiến [{}{}: tốt]",
     "[{}{}] Tốt", "Tôi thấy tốt ({}{})", "{} [statement number {} of some long list]"],
)  # fmt: skip
def test_scales_are_found_however_the_codes_are_written(pattern):
    names = {stem: [pattern.format(stem, n) for n in (1, 2, 3)] for stem in ("ĐTC", "GC")}
    assert scales(answers(*names.values())) == names


def test_blocks_of_a_survey_platform_are_scales():
    assert list(scales(answers(coded("Q1_"), coded("Q2_")))) == ["Q1", "Q2"]


def test_items_that_are_only_numbered_go_by_their_rotated_components():
    odd, even = coded("Q", 8)[::2], coded("Q", 8)[1::2]
    found = scales(answers(odd, even), keep=2, rotate="varimax", axis_names=("Giá",))
    assert sorted(found.values()) == [odd, even]
    assert set(found) == {"Giá", "RC2"}
    assert list(scales(answers(coded("PHQ"), coded("PHQ", 8)[4:]), rotate="varimax")) == ["PHQ"]


def test_a_person_can_move_items():
    moved = (("CL4", "GC"), ("GC1", ""), ("CL1", "alone"), ("gone", "GC"))
    assert scales(answers(CL, GC), Grouping(moved=moved)) == {
        "CL": ["CL2", "CL3"],
        "GC": ["CL4", "GC2", "GC3", "GC4"],
    }


@pytest.mark.parametrize("names", [CL + GC, coded("Q", 8), [f"I like {it}" for it in "abcdefgh"]])
def test_background_on_the_same_scale_is_no_item(names):
    frame = answers(names).assign(
        **{"Thu nhập": noise(1, 5), "Q0": noise(1, 2), "n": noise(18, 60)}
    )
    assert items_of(table(frame)) == tuple(names)


def test_a_statement_about_income_is_an_item():
    names = ["Thu nhập của tôi xứng với công sức", "Tôi vui", "Tôi khoẻ", "Tôi ở lại"]
    assert items_of(table(answers(names))) == tuple(names)


def test_a_longer_scale_an_unused_answer_and_a_slip_leave_items_items():
    frame = answers(CL, GC).join(answers(coded("HL", 3), top=7))
    frame["CL1"] = frame["CL1"].clip(2, 4)
    frame.loc[3, "GC2"] = 55
    assert items_of(table(frame)) == tuple(frame)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(np.random.default_rng(0).uniform(1, 5, (50, 8)), columns=CL + GC),
        pd.DataFrame({f"species {'abcdefgh'[at]}": noise(0, at + 2) for at in range(8)}),
        pd.DataFrame(noise(0, 1, (50, 6)), columns=list("abcdef")),
    ],
    ids=["measurements", "small counts", "yes or no"],
)
def test_look_alikes_are_no_questionnaire(frame):
    assert items_of(table(frame)) == ()
    assert "alpha" not in further_results(analyze(table(frame)))


def test_sliders_form_scales():
    assert list(scales(answers(CL, GC, top=100))) == ["CL", "GC"]


def test_an_item_that_measures_nothing_is_dropped_rather_than_reversed():
    for seed in range(20):
        found = first_scale(answers(CL, ["CL5"], GC, seed=seed))
        assert (found.opposed, found.poor) == ((), ("CL5",))


def test_a_wrong_reversal_is_pointed_out():
    found = first_scale(answers(CL, GC), reverse=("CL2",))
    assert (found.opposed, found.poor) == (("CL2",), ())


def test_alpha_and_means_use_no_estimated_cell():
    frame = answers(CL, GC)
    frame.loc[:79, "CL1"] = np.nan
    given, found = frame[CL].dropna(), first_scale(frame, missing="pca")
    assert found.rows == 120
    assert found.alpha == pytest.approx(4 / 3 * (1 - given.var().sum() / given.sum(axis=1).var()))
    means = scale_means(analyze(table(frame), Settings(missing="pca", left_out_rows=(0,))))
    assert means.index[0] == 1
    assert means.loc[1, "CL"] == pytest.approx(frame.loc[1, CL[1:]].sum() / 3)


def test_figures_that_do_not_exist_are_not_made_up():
    frame = answers(CL[:2], GC)
    assert np.isnan(first_scale(frame).alpha_without).all()
    frame["CL2"] = 6 - frame["CL1"]
    assert list(further_results(analyze(table(frame)))["alpha"]) == ["GC"]


def test_a_singular_table_names_the_columns_to_blame():
    frame = answers(CL, GC)
    frame["mean"] = frame[CL].mean(axis=1)
    with pytest.raises(InputError) as refused:
        suitability(analyze(table(frame)))
    assert refused.value.notice.values["columns"] == (*CL, "mean")
    assert "kmo" not in further_results(analyze(table(frame)))
    with pytest.raises(InputError, match="more rows than columns"):
        suitability(analyze(table(frame.head(6))))


def test_weak_and_cross_loading_items():
    frame = answers(CL, GC, ["nothing"])
    frame["both"] = frame[CL + GC].mean(axis=1).round()
    axes = analyze(table(frame), Settings(keep=2, rotate="varimax")).axes
    faulty = worst_first(placements(axes))
    assert [(it.item, it.fault) for it in faulty] == [("nothing", "weak"), ("both", "cross")]
    assert worst_first(placements(axes, Criteria(0.0, 0.0)))[0].fault == "cross"
    keys = [(it.axis, -it.largest) for it in placements(axes)]
    assert keys == sorted(keys)


@pytest.mark.parametrize(
    ("name", "is_item"),
    [
        ("Bạn là sinh viên năm mấy?", False),
        ("Mỗi tuần bạn đến quán bao nhiêu lần?", False),
        ("2. Thu nhập hàng tháng của Anh/Chị:", False),
        ("What is your highest level of education?", False),
        ("How many people live in your household?", False),
        ("Thu nhập của Anh/Chị tương xứng với năng lực", True),
        ("Tôi thấy mình may mắn khi làm việc ở đây", True),
        ("How satisfied are you with your income?", True),
        ("What is your opinion of the staff?", True),
    ],
)
def test_among_sentences_a_question_of_fact_is_no_item(name, is_item):
    frame = answers([f"The {it} is good" for it in ("food", "room", "view", "bed", "bar")], [name])
    assert (name in items_of(table(frame))) == is_item


def test_questions_that_all_ask_how_many_are_items():
    names = [f"On how many days did you feel {it}?" for it in ("sad", "tired", "alone", "tense")]
    assert items_of(table(answers(names))) == tuple(names)


def test_a_slip_is_named_but_a_rare_answer_or_a_longer_scale_is_not():
    frame = answers(CL, GC).clip(lower=2).join(answers(coded("HL", 2), top=7).clip(lower=2))
    frame.loc[0, "CL1"] = 1
    assert analyze(table(frame)).notices == ()
    frame.loc[7, "GC2"] = 44
    notices = {it.code: it for it in analyze(table(frame)).notices}
    assert "skewed" not in notices
    notice = notices["stray_answers"]
    assert notice.level == "doubt"
    assert "44, in GC2. Row: 8." in notice.text
    assert notice.remedy.settings == {"left_out_rows": (7,)}


@pytest.mark.parametrize("slip", [44, 6, 0])
def test_a_slip_in_a_reversed_item_does_not_move_the_other_answers(slip):
    frame = answers(CL, GC)
    frame.loc[7, "GC2"] = slip
    means = scale_means(analyze(table(frame), Settings(reverse=("GC2",))))
    expected = frame[GC].assign(GC2=6 - frame["GC2"]).mean(axis=1)
    np.testing.assert_allclose(means["GC"], expected)


def test_items_of_five_and_of_seven_points_are_each_reversed_on_their_own_scale():
    frame = answers(CL).join(answers(GC, top=7, seed=1))
    frame["GC1"] = frame["GC1"].clip(upper=5)
    means = scale_means(analyze(table(frame), Settings(reverse=("CL1", "GC1"))))
    turned = frame.assign(CL1=6 - frame["CL1"], GC1=8 - frame["GC1"])
    np.testing.assert_allclose(means["CL"], turned[CL].mean(axis=1))
    np.testing.assert_allclose(means["GC"], turned[GC].mean(axis=1))


def test_one_more_than_the_highest_is_a_slip_only_where_answers_gather_at_the_highest():
    frame = answers(CL, GC)
    frame.loc[7, "GC2"] = 6
    assert [it.code for it in analyze(table(frame)).notices] == ["stray_answers"]
    thinning = frame.mask(frame == 5, 4)
    thinning.loc[0] = 5
    assert analyze(table(thinning)).notices == ()


def test_an_item_is_not_dropped_for_a_word_in_its_text():
    pay = ["Thu nhập tương xứng", "Thu nhập đủ sống", "Thu nhập công bằng"]
    team = ["Good group spirit", "Kind colleagues", "Fair boss", "Calm office"]
    frame = answers(pay, team).assign(Education=answers(["e"], seed=7)["e"])
    assert items_of(table(frame)) == (*pay, *team)


def test_genotypes_are_no_items_but_three_point_ratings_are():
    random = np.random.default_rng(0)
    frequencies = np.repeat(random.uniform(0.1, 0.9, (2, 20)), 40, axis=0)
    assert items_of(table(pd.DataFrame(random.binomial(2, frequencies)).add_prefix("m"))) == ()
    assert len(items_of(table(answers(coded("m", 20), top=3) - 1))) == 20


@pytest.mark.parametrize(("missing", "first_row"), [("auto", 1), ("drop", 20)])
def test_alpha_has_each_scales_own_complete_rows_unless_dropping_was_asked_for(missing, first_row):
    frame = answers(CL, GC)
    frame.loc[:19, "GC1"] = np.nan
    analysis = analyze(table(frame), Settings(missing=missing, left_out_rows=(0,)))
    found, own = reliabilities(analysis, scales_of(analysis))[0], frame[CL][first_row:]
    assert (len(analysis.matrix.rows), found.rows) == (180, len(own))
    assert found.alpha == pytest.approx(4 / 3 * (1 - own.var().sum() / own.sum(axis=1).var()))
