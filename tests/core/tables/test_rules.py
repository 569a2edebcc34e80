"""What holds for every rule of the reader."""

from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest

from pca_core import InputError, ReadOptions, read_table
from pca_core.tables import all_rules, open_files, rules_newer_than
from pca_core.tables.meaning import CODE_RULES, ROLE_RULES, ROW_RULES
from pca_core.tables.meaning.totals import TOTAL_RULES
from pca_core.tables.numbers.rules import UNIT_RULES

ROWS = 40
RULES = [rule for stage in all_rules().values() for rule in stage]
SAMPLES = sorted((Path(__file__).parents[3] / "data").glob("*.csv"))
COUNT = np.arange(1, ROWS + 1)
LEVELS = COUNT % 3 + 1


def amounts(names="abcdef"):
    values = np.random.default_rng(0).uniform(10, 60, (ROWS, len(names))).round(2)
    return pd.DataFrame(values, columns=list(names))


def beside(columns):
    return pd.concat([pd.DataFrame(columns), amounts()], axis=1)


def holding(*cells):
    table = amounts()
    table.iloc[3 : 3 + len(cells), 0] = cells
    return table


def answers(*cells):
    values = np.random.default_rng(0).integers(1, 6, (ROWS, 5))
    values[3 : 3 + len(cells)] = np.array(cells)[:, None]
    return pd.DataFrame(values, columns=list("abcde"))


def named(*rows):
    """The rows of `amounts` with these put in, each as its position, name and values."""
    table = [[f"farm {row}", *values] for row, values in enumerate(amounts().to_numpy())]
    for position, name, values in rows:
        table.insert(position, [name, *np.round(values, 4)])
    return pd.DataFrame(table, columns=["farm", *"abcdef"])


SUM, MEAN = amounts().sum(), amounts().mean()
TAKEN_BY = {
    "unnamed": amounts().assign(**{"": [7.5] + [None] * (ROWS - 1)}),
    "date": beside({"year": 1990 + COUNT}),
    "calendar": beside({"month": COUNT % 12 + 1, "day": COUNT % 28 + 1}),
    # Each of these would otherwise fall to a later rule, or stay text.
    "identifier": beside({"id": COUNT, "lot": [f"{n:04}" for n in COUNT], "Subject": LEVELS}),
    "counted_years": beside({"t": 1950 + COUNT}),
    "counter": beside({"": COUNT}),
    "class": beside({"class": LEVELS}),
    "blank_corner": beside({"": COUNT * 7 % 41 * 3}),
    "serial": beside({"n": COUNT * 7 % 41 * 10_001 + 1_000_003}),
    "saved_row_names": beside({"Unnamed: 0.1": COUNT * 3}),
    "program_columns": beside({"FID": "f", "IID": "i", "PAT": 0 * COUNT, "SEX": LEVELS % 2}),
    "twin_of_text": beside({"soil": np.array(["", "clay", "loam", "sand"])[LEVELS], "z": LEVELS}),
    "class_code": beside({"region": LEVELS}),
    "design": beside({"Session": LEVELS}),
    "rank": amounts().assign(**{"world rank": COUNT * 7 % 41 * 2}),
    "coordinates": amounts(["lat", "lon", *"abcd"]),
    "far_codes": holding(-999, -999),
    "single_precision_codes": holding(*[float(np.float32(-999.9))] * 2),
    "code_families": answers(97, 98, 97, 98),
    "code_behind_glitch": holding(-999, -999, -999, -999, -5000),
    "minus_one": holding(-1, -1, -1, -1),
    "short_scale_codes": answers(8, 9),
    "below_scale_codes": answers(-2, -3),
    "no_calls": pd.DataFrame(
        np.random.default_rng(0).choice([-1, 0, 1, 2], (ROWS, 12), p=[0.1, 0.3, 0.3, 0.3])
    ).add_prefix("m"),
    "statistics_rows": named((ROWS, "Total", SUM), (ROWS + 1, "Mean", MEAN)),
    "total_row": named((0, "Total", SUM)),
    "total_of_more": named((0, "Total", SUM * 1.37)),
    "mean_row": named((0, "Mean", MEAN)),
    "sums_and_means": named((0, "Region", [*SUM[:3], *MEAN[3:]])),
    "total_above_rows": named((ROWS, "Total", SUM), (ROWS + 1, "late", [21.5, 47, 12, 58, 33, 19])),
    "median_row": named((ROWS, "Median", amounts().median())),
    "subtotals": named((20, "North", amounts()[:20].sum()), (41, "South", amounts()[20:].sum())),
    "summary_rows": named((0, "Top", amounts().max()), (1, "Bottom", amounts().min())),
}


@pytest.mark.parametrize("name", [r.name for r in (*ROLE_RULES, *CODE_RULES, *ROW_RULES) if r.find])
def test_switching_a_rule_off_brings_back_every_column_row_and_cell_that_it_took(name):
    """A new rule for roles, codes or totals needs an entry in TAKEN_BY."""
    written = TAKEN_BY[name]
    data = written.to_csv(index=False, header=name != "serial").encode()
    numbers = written.apply(pd.to_numeric, errors="coerce").dropna(axis=1, how="all")

    def reads_every_number(**options):
        table = read_table(data, **options)
        measured = table.frame[table.columns_with("measurement")]
        return np.array_equal(measured, numbers.to_numpy(float), equal_nan=True)

    assert not reads_every_number()
    assert reads_every_number(without_rules=(name,))


def genes(extra_row="ENSG00000000099", **columns):
    names = [*(f"ENSG{row:011}" for row in range(1, ROWS)), extra_row]
    return pd.concat([pd.DataFrame({"gene": names, **columns}), amounts().round()], axis=1)


@pytest.mark.parametrize(
    ("name", "written", "with_rule", "without_rule"),
    [
        ("annotation columns", genes(length=COUNT * 37 + 500), (6, ROWS), (7, ROWS)),
        ("counter rows", genes("__no_feature"), (6, ROWS - 1), (6, ROWS)),
        ("decoy rows", genes("REV__P12345"), (6, ROWS - 1), (6, ROWS)),
        ("describing rows", named((0, "LOD", [0.01] * 6)), (ROWS, 6), (ROWS + 1, 6)),
        ("classes", beside({"form": [f"{n + 9}A" for n in LEVELS]}), (ROWS, 6), (ROWS, 7)),
    ],
)
def test_so_does_switching_off_a_rule_of_an_earlier_stage(name, written, with_rule, without_rule):
    def shape(**options):
        table = read_table(written.to_csv(index=False).encode(), **options)
        return len(table.frame), len(table.columns_with("measurement"))

    assert (shape(), shape(without_rules=(name,))) == (with_rule, without_rule)


def test_every_rule_has_its_own_name_and_a_line_for_the_manual():
    assert len({rule.name for rule in RULES}) == len(RULES)
    for rule in RULES:
        assert rule.description.endswith("."), rule.name
        if callable(rule.find):
            assert " ".join(rule.find.__doc__.split()).startswith(rule.description)


@pytest.mark.parametrize("rules", [UNIT_RULES, ROLE_RULES, CODE_RULES, TOTAL_RULES])
def test_a_newer_rule_never_takes_what_an_older_one_would(rules):
    """An old link switches the newer rule off, and what that gives back falls to no other."""
    releases = [tuple(map(int, rule.since.split("."))) for rule in rules]
    assert releases == sorted(releases)


def test_the_rules_of_the_first_release_are_those_that_it_had():
    assert {rule.name for rule in RULES} - set(rules_newer_than("0.1.0")) == {
        *("unnamed", "date", "calendar", "identifier", "counted_years", "counter", "class"),
        *("blank_corner", "serial", "far_codes", "statistics_rows", "total_row", "total_of_more"),
        *("mean_row", "subtotals", "title lines", "rows of words", "note lines"),
    }
    assert rules_newer_than("0.10.0") == ()


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_no_rule_since_the_last_format_changes_a_sample(path):
    """A sample's address holds no schema, so its table is read anew."""
    then = read_table(path, without_rules=rules_newer_than("0.2.0"))
    pd.testing.assert_frame_equal(read_table(path).frame, then.frame)
    assert read_table(path).roles == then.roles


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("far_coeds", "far_codes"), ("long_table", "long table"), ("RANK", "rank")],
)
def test_a_misspelt_rule_is_refused_with_the_nearest_name(typed, meant):
    with pytest.raises(InputError, match=f"“{typed}”.*“{meant}”"):
        read_table(SAMPLES[0], without_rules=("date", typed))
    with pytest.raises(InputError, match=f"“{typed}”.*“{meant}”"):
        open_files(SAMPLES[:1], ReadOptions(without_rules=(typed,)))


def test_a_name_outside_a_tuple_is_refused():
    with pytest.raises(InputError, match="without_rules"):
        read_table(SAMPLES[0], without_rules="rank")


def test_a_stored_schema_with_a_misspelt_rule_still_reads_new_rows():
    schema = read_table(SAMPLES[0]).schema
    stored = msgspec.structs.replace(schema, reading=schema.reading.amended(without_rules=("x",)))
    assert read_table(SAMPLES[0], schema=stored).roles == read_table(SAMPLES[0]).roles
