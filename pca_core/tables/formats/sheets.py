"""Which of a file's sheets is read."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pca_core.notices import N_, InputError, Notice, Phrase, Remedy, Value, refusal
from pca_core.tables.layout import TableSource, is_named_as_long, no_rows, refuse_correlations
from pca_core.tables.options import ReadOptions

ENOUGH = (2, 3)
"""Columns of numbers, and rows, for an analysis."""


def chosen_sheet(
    names: Sequence[str],
    shown: Sequence[str],
    open_sheet: Callable[[str], TableSource],
    options: ReadOptions,
) -> TableSource:
    """Open the sheet that was asked for, or the first of those `shown` that can be analysed."""
    if options.sheet is None:
        source = _first_table(shown or names, open_sheet, options)
    elif options.sheet in names:
        source = open_sheet(options.sheet)
    else:
        raise refusal(
            "unknown_sheet",
            N_("There is no sheet called {sheet}. The workbook has {sheets}."),
            sheet=str(options.sheet),
            sheets=tuple(names),
        )
    return replace(source, sheets=tuple(names))


def _first_table(
    names: Sequence[str], open_sheet: Callable[[str], TableSource], options: ReadOptions
) -> TableSource:
    best: tuple[tuple[int, int], str, TableSource] | None = None
    refused: dict[str, InputError] = {}
    for name in names:
        try:
            source = open_sheet(name)
            refuse_correlations(source)
            source.first_block()
        except InputError as error:
            if error.notice != no_rows().notice:
                refused[name] = error
            continue
        merit = _merit(source)
        if best is None or merit > best[0]:
            best = merit, name, source
        if merit == ENOUGH:
            break
    if best is None or (refused and best[0] < ENOUGH):
        raise next(iter(refused.values()), no_rows())
    _, name, source = best
    # A line that was chosen for the header need not exist in every sheet.
    passed_over = {} if options.header_row else refused
    notices = _about_choice(name, tuple(other for other in names if other != name), passed_over)
    return replace(source, notices=(*notices, *source.notices))


def _merit(source: TableSource) -> tuple[int, int]:
    if source.opening is None:
        return 0, 0
    columns = ENOUGH[0] if is_named_as_long(source) else int(source.opening.numeric.sum())
    return min(ENOUGH[0], columns), min(ENOUGH[1], len(source.opening.rows))


def _about_choice(
    sheet: str, others: tuple[str, ...], refused: dict[str, InputError]
) -> list[Notice]:
    notices = []
    if others:
        text = N_("The sheet {sheet} was read. The workbook also has {others}.")
        other = next((name for name in others if name not in refused), None)
        remedy = Remedy(N_("Read another sheet"), reading={"sheet": other}) if other else None
        notices.append(Notice("sheet", text, {"sheet": sheet, "others": others}, remedy))
    for name, error in refused.items():
        text = N_("The sheet {sheet} was read, because {other} cannot be. {reason}")
        reason = Phrase(error.notice.template, error.notice.values)
        values: dict[str, Value] = {"sheet": sheet, "other": name, "reason": reason}
        notices.append(Notice("sheet_refused", text, values, level="doubt"))
    return notices
