"""Tries each remedy before it is offered, so that no button leads to a refusal."""

from dataclasses import replace

from pca_core.notices import InputError, Notice
from pca_core.preparation import check_settings
from pca_core.settings import Settings
from pca_core.tables import Table

MAX_CELLS_TRIED = 50_000
"""A trial would slow the fit of a larger table, which seldom runs out of rows or columns."""
MAX_TRIALS = 3


def with_working_remedy(notice: Notice, table: Table, settings: Settings) -> Notice:
    """Return the notice with what else its remedy needs, or without a remedy that cannot work."""
    remedy = notice.remedy
    if remedy is None or remedy.reading or table.frame.size > MAX_CELLS_TRIED:
        return notice
    changes = dict(remedy.settings)
    for _ in range(MAX_TRIALS):
        try:
            check_settings(table, replace(settings, **changes))  # type: ignore[arg-type]
        except InputError as error:
            further = error.notice.remedy
            if further is None or further.reading or further.settings.keys() & remedy.settings:
                break
            changes |= further.settings
        else:
            return replace(notice, remedy=replace(remedy, settings=changes))
    return replace(notice, remedy=None)
