"""The rules for totals, subtotals and other statistics, applied together."""

from pca_core.arrays import Mask
from pca_core.notices import Notice
from pca_core.tables.meaning.codes import CodeCounts
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.rows import TableRows
from pca_core.tables.meaning.statistics import GROUP_SUMMARIES, SUMMARY_ROWS
from pca_core.tables.meaning.subtotals import SUBTOTALS, about_subtotals, drops_subtotals
from pca_core.tables.meaning.totals import (
    CHANCE_SUMS,
    TOTAL_RULES,
    about_totals,
    find_totals,
    row_names,
)
from pca_core.tables.numbers import Chunk
from pca_core.tables.options import ReadOptions
from pca_core.tables.rule import Rule, in_force

ROW_RULES: tuple[Rule[object], ...] = (
    *TOTAL_RULES,
    SUMMARY_ROWS,
    SUBTOTALS,
    GROUP_SUMMARIES,
    CHANCE_SUMS,
)


def totals_in_force(reading: ReadOptions) -> str | None:
    """Return the choice of `totals` that the undone rules amount to; None if no choice does."""
    if reading.totals == "none":
        return "none"
    if not all(rule.is_on(reading.without_rules) for rule in (*TOTAL_RULES, SUMMARY_ROWS)):
        return None
    return "all" if drops_subtotals(reading) else "grand"


def find_summary_rows(
    rows: TableRows,
    reading: ReadOptions,
    stats: ColumnStats,
    head: Chunk,
    measured: Mask,
    codes: CodeCounts,
) -> tuple[list[int], list[Notice]]:
    """The positions of the rows to leave out, and what to say."""
    if reading.totals == "none":
        return [], []
    off, seen = reading.without_rules, (rows, stats, head, measured, codes)
    wary = CHANCE_SUMS.is_on(off)
    totals = find_totals(*seen, wary)
    of_table, of_groups = SUMMARY_ROWS.find(*seen, [row.position for row in totals])
    of_groups = of_groups if GROUP_SUMMARIES.is_on(off) else []
    # The last group's mean may pass for that of the table.
    totals = {row: rule for row, rule in totals.items() if row.position not in dict(of_groups)}
    if wary or SUMMARY_ROWS.is_on(off):
        taken = {row.position for row in totals}
        totals |= {row: SUMMARY_ROWS for row in of_table if row.position not in taken}
    subtotals = SUBTOTALS.find(*seen, [row.position for row in totals], wary)
    subtotals = sorted({row.position: row for row in (*subtotals, *of_groups)}.values())
    names = row_names([*totals, *subtotals], head)
    totals, drops = in_force(totals, off), drops_subtotals(reading)
    left_out = sorted(row.position for row in (*totals, *(subtotals if drops else ())))
    return left_out, [
        *about_totals(totals, names),
        *about_subtotals([names[row] for row in subtotals], reading),
    ]
