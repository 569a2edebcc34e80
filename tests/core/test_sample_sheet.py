import numpy as np
import pandas as pd
import pytest

from pca_core import InputError, Settings, analyze, read_table, with_sample_sheet
from pca_core.sample_sheet import read_with_sheet
from tests.core.simulated import codes, noise, notice

KEYS = ["1-a", "1-b", "2-a", "2-b", "10-a", "10-b"]
SHEET = pd.DataFrame(
    {
        "condition": ["wet", "dry"] * 3,
        "sample": KEYS,
        "batch": [1, 1, 1, 2, 2, 2],
        "weight": [1.5, 2.25, 3.5, 1.25, 7.5, 4.75],
    }
)


def saved(frame):
    return frame.to_csv(index=False).encode()


def measured(names):
    frame = pd.DataFrame(noise(0, len(names), 3), columns=list("xyz"))
    return saved(frame.assign(name=names))


@pytest.mark.parametrize(
    "written",
    ["{}", "/data/run 1/{}.bam", "C:\\reads\\{}.sorted.bam", "{}Aligned.sortedByCoord.out.bam"],
)
@pytest.mark.parametrize("through_r", [False, True])
def test_the_key_is_found_in_any_order_whatever_tools_did_to_the_names(written, through_r):
    names = pd.Series([written.format(key) for key in KEYS])
    if through_r:
        names = names.str.replace(r"\W", ".", regex=True).str.replace(
            r"^(?=[\d.])", "X", regex=True
        )
    table = with_sample_sheet(read_table(measured(names)), saved(SHEET[::-1]))
    assert table.frame["weight"].tolist() == SHEET["weight"].tolist()
    assert codes(table)[-1] == "sheet_matched"


def test_its_columns_are_never_analysed():
    table = with_sample_sheet(read_table(measured(KEYS)), saved(SHEET))
    assert [table.roles[it] for it in ("condition", "batch", "weight")] == [
        "group",
        "group",
        "supplementary",
    ]
    analysis = analyze(table, Settings(categories=True))
    assert analysis.matrix.columns == ("x", "y", "z")
    expected = np.linalg.eigvalsh(np.corrcoef(noise(0, 6, 3).T))[::-1]
    np.testing.assert_allclose(analysis.model.eigenvalues, expected)


def test_unmatched_rows_and_repeated_keys_are_named_and_nothing_is_dropped():
    sheet = pd.concat([SHEET[:5], SHEET[:1].assign(condition="dry")])
    table = with_sample_sheet(read_table(measured(KEYS)), saved(sheet))
    assert table.frame["condition"].fillna("").tolist() == ["", "dry", "wet", "dry", "wet", ""]
    assert table.frame["weight"][0] == 1.5
    assert notice(table, "sheet_rows_unmatched").values["rows"] == ("10-b",)
    assert notice(table, "sheet_keys_repeated").values["keys"] == ("1-a",)


def test_names_that_only_look_alike_are_not_matched():
    sheet = pd.DataFrame(
        {"sample": ["s1", "s-2", "s.2", "3"], "kind": list("abcd"), "age": [4.5, 6, 7, 9]}
    )
    table = with_sample_sheet(read_table(measured(["s1", "s_2", "s10", "s-3"])), saved(sheet))
    assert table.frame["kind"].fillna("").tolist() == ["a", "", "", ""]


def test_a_sheet_of_other_samples_is_refused():
    with pytest.raises(InputError, match="such as p, q and r"):
        with_sample_sheet(read_table(measured(list("pqrs"))), saved(SHEET))


def test_roles_may_name_columns_of_either_file():
    roles = {"condition": "label", "batch": "measurement", "z": "ignored"}
    table = read_with_sheet(measured(KEYS), saved(SHEET), roles=roles)
    assert table.row_names([0, 1]) == ["wet", "dry"]
    assert (table.roles["batch"], table.roles["z"]) == ("group", "ignored")


NUMBERED = pd.DataFrame(
    {"No": range(1, 7), "sample": [f"WT_{n}" for n in (1, 3, 5, 2, 4, 6)], "diet": list("aaabbb")}
)
FILES = [f"WT_{n}.bam" for n in range(1, 7)]


def test_the_sheet_is_joined_on_names_and_not_on_its_counter_unless_that_is_chosen():
    table = read_with_sheet(measured(FILES), saved(NUMBERED))
    assert (table.samples_key, "".join(table.frame["diet"])) == ("sample", "ababab")
    chosen = read_with_sheet(measured(FILES), saved(NUMBERED), samples_key="No")
    assert (chosen.samples_key, "".join(chosen.frame["diet"])) == ("No", "aaabbb")
    with pytest.raises(InputError, match="no column Nr"):
        read_with_sheet(measured(FILES), saved(NUMBERED), samples_key="Nr")


def test_two_counters_are_no_match_even_if_a_name_is_mistyped_or_none_is_given():
    own = pd.DataFrame(noise(0, 6, 3), columns=list("xyz")).assign(No=range(1, 7), name=FILES)
    table = read_table(saved(own), roles={"name": "label"})
    joined = with_sample_sheet(table, saved(NUMBERED.replace("WT_6", "W6")))
    assert "".join(joined.frame["diet"].fillna("-")) == "ababa-"
    with pytest.raises(InputError, match="No column of the sample sheet"):
        with_sample_sheet(table, saved(NUMBERED.drop(columns="sample").assign(age=noise(0, 6, 1))))


def test_samples_that_are_named_by_numbers_match_a_sheet_in_their_order():
    table = read_table(measured([6, 1, 5, 2, 4, 3]), roles={"name": "label"})
    assert "".join(with_sample_sheet(table, saved(NUMBERED)).frame["diet"]) == "bababa"
