import numpy as np
import pytest

from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, read_table, rules_newer_than
from pca_core.tables.meaning import statistics
from tests.core.tables.garden import codes, lines, measured, notice

FORMULAS = {
    "Höchstwert": lambda v: v.max(axis=0),
    "Tiefstwert": lambda v: v.min(axis=0),
    "Średnia": lambda v: v.mean(axis=0),
    "ĐLC": lambda v: v.std(axis=0, ddof=1),
    "Sai số": lambda v: v.std(axis=0, ddof=1) / np.sqrt(len(v)),
    "Mediaan": lambda v: np.median(v, axis=0),
    "K1": lambda v: np.quantile(v, 0.25, axis=0),
    "K3": lambda v: np.quantile(v, 0.75, axis=0, method="weibull"),
    "Anzahl": lambda v: np.full(v.shape[1], len(v)),
    "Razem": lambda v: v.sum(axis=0),
}
BLOCKS = [
    ["Höchstwert", "Tiefstwert"],
    ["K1", "Mediaan", "K3"],
    ["Średnia", "ĐLC"],
    ["Anzahl", "Średnia", "Sai số"],
    ["Razem", "Średnia", "Höchstwert", "Tiefstwert"],
]


def sizes(rows, columns=5, seed=0):
    scale = np.geomspace(7, 900, columns)
    return (np.random.default_rng(seed).lognormal(0, 0.3, (rows, columns)) * scale).round(2)


def labelled(values, prefix="p"):
    return [[f"{prefix}{number}", *row] for number, row in enumerate(values)]


def block(values, names, named=True):
    return [[name * named, *FORMULAS[name](values).round(2)] for name in names]


def text(rows):
    return lines([[f"c{'abcdefghijklmnop'[n]}" for n in range(len(rows[0]))], *rows])


def read(rows, **options):
    return read_table(text(rows).encode(), **options)


@pytest.mark.parametrize("names", BLOCKS)
@pytest.mark.parametrize("on_top", [False, True])
@pytest.mark.parametrize(
    ("count", "columns", "named"), [(9, 6, True), (40, 4, False), (700, 14, True)]
)
def test_statistics_of_the_table_go_until_undone(names, on_top, count, columns, named):
    values = sizes(count, columns)
    body, extra = labelled(values), block(values, names, named)
    rows = extra + body if on_top else body + extra
    table = read(rows)
    np.testing.assert_array_equal(measured(table), values)
    assert codes(table) == ["total_rows"]
    assert len(read(rows, **table.notices[0].remedy.reading).frame) == len(rows)


@pytest.mark.parametrize("names", BLOCKS)
@pytest.mark.parametrize("on_top", [False, True])
@pytest.mark.parametrize("groups", [(3, 3, 3, 3, 3), (12, 5, 30)])
def test_statistics_of_each_group_go_until_undone(names, on_top, groups):
    values, rows = sizes(sum(groups)), []
    for number, part in enumerate(np.split(values, np.cumsum(groups)[:-1])):
        body, extra = labelled(part, f"g{number}p"), block(part, names)
        rows += extra + body if on_top else body + extra
    table = read(rows)
    np.testing.assert_array_equal(measured(table), values)
    assert len(read(rows, **notice(table, "subtotal_rows").remedy.reading).frame) == len(rows)


def test_groups_then_the_whole_with_a_row_that_no_formula_explains():
    values, rows = sizes(32), []
    for number, part in enumerate(np.split(values, 4)):
        limit = ["KI", *(0.836 * part.std(axis=0, ddof=1)).round(2)]
        rows += [*labelled(part, f"g{number}p"), *block(part, BLOCKS[2]), limit]
    np.testing.assert_array_equal(measured(read(rows + block(values, BLOCKS[2]))), values)


def test_statistics_sorted_among_the_rows_or_at_both_ends():
    values = sizes(30)
    body = labelled(values)
    high, low, mean, total = block(values, ["Höchstwert", "Tiefstwert", "Średnia", "Razem"])
    sorted_in = [*body[:7], high, *body[7:16], mean, *body[16:22], low, *body[22:]]
    for rows in (sorted_in, [low, high, *body, total], [mean, *body, low, high]):
        np.testing.assert_array_equal(measured(read(rows)), values)


@pytest.mark.parametrize("formula", ["Razem", "Średnia"])
@pytest.mark.parametrize("bears_its_level", [True, False])
def test_sums_and_means_of_a_text_columns_levels_go_wherever_they_are(formula, bears_its_level):
    values, levels = sizes(40), np.resize(["Bắc", "Trung", "Nam", "Tây"], 40)
    rows = [
        [name, level, *row] for (name, *row), level in zip(labelled(values), levels, strict=True)
    ]
    for place, level in zip((3, 17, 18, 33), levels, strict=False):
        figures = FORMULAS[formula](values[levels == level]).round(2)
        rows.insert(place, [level, level * bears_its_level, *figures])
    np.testing.assert_array_equal(measured(read(rows)), values)


def test_the_limits_of_a_scale_go_only_if_they_are_called_so():
    ratings = np.random.default_rng(0).integers(1, 6, (40, 8))
    for names, count in ((("Min", "Max"), 40), (("An", "Bình"), 42)):
        ends = [[names[0], *[1] * 8], [names[1], *[5] * 8]]
        assert len(read(ends + labelled(ratings)).frame) == count


def test_a_duplicate_of_the_largest_row_and_a_designs_centre_stay():
    growth = np.sort(sizes(20), axis=0)
    assert len(read(labelled([*growth, growth[-1]])).frame) == 21
    corners = np.array(np.meshgrid([120, 180], [15, 45], [5.5, 8.5], [0.25, 0.75])).reshape(4, -1).T
    assert len(read(labelled([*corners, corners.mean(axis=0)])).frame) == 17


@pytest.mark.parametrize("seed", range(12))
def test_chance_makes_no_statistics(seed):
    random = np.random.default_rng(seed)
    shape = (int(random.choice([6, 20, 300])), int(random.choice([2, 3, 8])))
    alike = random.normal(50, 10, (shape[0], 1)) + random.normal(0, 0.5, shape)
    for values in (random.integers(1, 6, shape), random.poisson(2, shape), alike.round()):
        assert len(read(labelled(values)).frame) == shape[0]


@pytest.mark.parametrize("names", BLOCKS[:3])
def test_a_long_table_loses_the_same_rows_in_memory_and_as_a_stream(names, tmp_path):
    values, path = sizes(statistics.FIRST_ROWS_SEARCHED + 2000), tmp_path / "long.csv"
    path.write_text(text(labelled(values) + block(values, names)))
    table = read_table(path)
    np.testing.assert_array_equal(measured(table), values)
    assert fit_stream([path], ReadOptions(), Settings()).notices[0] == table.notices[0]


@pytest.mark.parametrize("factor", [2, 0.5, 1.5])
@pytest.mark.parametrize("runs", [1, 3])
def test_a_series_that_grows_by_a_factor_holds_no_sum(factor, runs):
    steps = factor ** np.arange(16.0)[:, None]
    values = np.vstack([steps * start * 1000 for start in sizes(runs, 3)]).round(2)
    np.testing.assert_array_equal(measured(read(labelled(values))), values)
    total = ["Total", *values.sum(axis=0).round(2)]
    np.testing.assert_array_equal(measured(read([*labelled(values), total])), values)


def test_a_near_copy_is_no_subtotal_but_a_sum_with_one_large_part_is():
    small, large = sizes(4, 6, seed=1) / [50, 2e3, 2e3, 2e3, 2e3, 2e3], sizes(1, 6, seed=2)[0] * 90
    large[0] = 3
    parts = np.vstack([large, small]).round(2)
    near = parts[0] + [parts[1:, 0].sum(), 0.3, 0.5, 0.9, 1.7, 2.6]
    for head, more, count in ((near, 1, 26), (None, 900, 25)):
        parts[1:] *= more
        head = parts.sum(axis=0) if head is None else head
        body = labelled(np.vstack([sizes(9, 6), head, parts, sizes(11, 6, seed=3)]).round(2))
        assert len(read(body).frame) == count


def test_the_first_release_is_read_as_it_was():
    old = {"without_rules": rules_newer_than("0.1.0")}
    values = sizes(30)
    assert len(read(block(values, BLOCKS[0]) + labelled(values), **old).frame) == 32
    assert len(read(labelled(2 ** np.arange(16)[:, None] * [3, 46, 7]), **old).frame) < 16


def test_none_of_many_groups_is_missed():
    parts = np.random.default_rng(0).normal(50, 9, (400, 10, 8)).round(2)
    rows = [row for part in parts for row in labelled(part) + block(part, BLOCKS[2])]
    np.testing.assert_array_equal(measured(read(rows)), parts.reshape(-1, 8))


@pytest.mark.parametrize("seed", range(4))
def test_a_panel_whose_rows_repeat_their_neighbours_loses_none(seed):
    random = np.random.default_rng(seed)
    fixed = np.repeat(random.normal(5, 2, (300, 3)).round(3), 4, axis=0)
    values = np.c_[fixed, np.tile([1, 2, 3, 4], 300), random.poisson(1, 1200)]
    assert len(read(labelled(values)).frame) == 1200


def test_a_first_respondent_who_equals_the_maximum_of_the_group_before_stays():
    parts = np.random.default_rng(0).integers(1, 6, (3, 7, 5)).astype(float)
    parts[1, 0] = parts[0].max(axis=0)
    rows = [row for part in parts for row in labelled(part) + block(part, BLOCKS[2])]
    np.testing.assert_array_equal(measured(read(rows)), parts.reshape(-1, 5))
