import numpy as np
import pandas as pd
import pytest

from pca_core import Settings, analyze, read_table
from pca_core.advice.text_columns import unused_text


def frame(texts):
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(size=(30, 3)), columns=list("abc"))
    words = {f"t{at}": random.choice(["oak", "elm"], 30) for at in range(texts)}
    return numbers.assign(name=[f"r{at}" for at in range(30)], batch=[1, 2] * 15, **words)


@pytest.mark.parametrize(("texts", "level"), [(1, "decided"), (6, "changed")])
def test_text_columns_are_counted(texts, level):
    told = unused_text(analyze(frame(texts)).fit)
    assert told.values == {"count": texts, "columns": tuple(f"t{at}" for at in range(texts))}
    assert told.level == level


def test_names_of_rows_and_analysed_categories_are_not():
    assert unused_text(analyze(frame(0)).fit) is None
    assert unused_text(analyze(frame(6), Settings(categories=True)).fit) is None


@pytest.mark.parametrize(
    ("answers", "doubted"), [("nie selten manchmal oft immer", True), ("AA AG GG CC CT", False)]
)
def test_a_scale_in_another_language_is_not_passed_over_beside_numbers(answers, doubted):
    words = np.random.default_rng(0).choice(answers.split(), (30, 6))
    analysis = analyze(frame(0).join(pd.DataFrame(words).add_prefix("w")))
    assert ("unordered_answers" in [notice.code for notice in analysis.notices]) == doubted


@pytest.mark.parametrize(("last", "doubted"), [("Often", True), ("ash", False)])
def test_shared_words_ask_for_an_order_only_if_some_are_a_scales(last, doubted):
    words = np.random.default_rng(0).choice(["oak", "elm", last], (30, 4))
    analysis = analyze(frame(0).join(pd.DataFrame(words).add_prefix("w")))
    assert ("unordered_answers" in [notice.code for notice in analysis.notices]) == doubted


@pytest.mark.parametrize(
    ("written", "groups"),
    [
        (["North", "north", "North", "South  East", "South East", "South East"], 2),
        (["Lô 1", "Lô 1", "lô1", "LÔ 1", "Lô 2", "Lô 2"], 2),
        (["AA", "Aa", "aa", "mM", "mm", "AA"], 5),
        (["p 1 10", "p 11 0", "p 1 10", "p 11 0", "q", "q"], 3),
    ],
)
def test_groups_that_differ_only_in_case_or_spaces_are_one(written, groups):
    data = frame(0).assign(site=written * 5).to_csv(index=False).encode()
    table = read_table(data)
    assert table.frame["site"].nunique() == groups
    said = [notice for notice in table.notices if notice.code == "levels_respelled"]
    assert len(said) == (groups < len(set(written)))
    for notice in said:
        assert read_table(data, **notice.remedy.reading).frame["site"].tolist() == written * 5
