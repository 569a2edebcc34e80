"""`explore.html`: the explorer for what a link would hold, with that link's payload inside.

The payload is in base64, in one element near the start. Nothing else of the page is ever read.
"""

import base64
import re
from contextlib import suppress
from dataclasses import replace

from pca_core.added_columns import with_named_groups
from pca_core.analysis import analyze
from pca_core.diagnostics import with_clusters
from pca_core.notices import N_, InputError, refusal
from pca_lens.present.explorer.standalone import MAX_SAVED_CELLS, check_points, standalone_page
from pca_lens.present.outgoing import snapshot_of
from pca_lens.present.translator import Translator
from pca_lens.sharing.excerpt import Excerpt
from pca_lens.sharing.payload import OpenedLink, pack, unpack

FILE_NAME = "explore.html"
FORMAT = 1
_ELEMENT = '<script type="application/x-pca-lens" data-format="{}">{}</script>'
_START = re.compile(
    rb'(?i:\W{0,8}<!doctype html>).{0,2000}?<script type="application/x-pca-lens" '
    rb'data-format="(\d{1,9})">',
    re.DOTALL,
)


def check_size(excerpt: Excerpt) -> None:
    """Refuse an excerpt that is too large for a page, before any work is done."""
    check_points(len(excerpt.rows))
    if (cells := len(excerpt.rows) * len(excerpt.columns)) > MAX_SAVED_CELLS:
        text = N_("A live page holds up to {limit} cells, and this table has {count}.")
        raise refusal("page_too_large", text, limit=MAX_SAVED_CELLS, count=cells)


def saved_page(excerpt: Excerpt, name: str, translator: Translator) -> bytes:
    """Return the page. It is drawn from its own payload, so it can show nothing more."""
    check_size(excerpt)
    payload = pack(snapshot_of(excerpt, name, translator))
    opened = unpack(payload)
    assert opened.table is not None
    analysis, view = analyze(opened.table, opened.choices.settings), opened.choices.view
    analysis = replace(analysis, table=with_named_groups(analysis.table, view.named_groups))
    if view.clusters:
        with suppress(InputError):
            analysis = with_clusters(analysis, view.clusters)
    element = _ELEMENT.format(FORMAT, base64.b64encode(payload).decode())
    _ = translator.plain
    foot = _("{name}, saved from PCA Lens. To work on it, upload this file there.", name=name)
    return standalone_page(analysis, view, _, name, element, foot)


def open_page(data: bytes) -> OpenedLink | None:
    """Return what a saved page holds, or None for any other file."""
    if (start := _START.match(data)) is None:
        return None
    is_newer = int(start[1]) > FORMAT
    if not is_newer:
        try:
            return unpack(base64.b64decode(data[start.end() : data.index(b"<", start.end())]))
        except InputError as error:
            is_newer = error.notice.code == "link_newer"
        except ValueError:
            pass
    if is_newer:
        text = N_("This page was saved by a newer version of PCA Lens. Update the app to open it.")
        raise refusal("page_newer", text)
    text = N_("This saved page is cut short or damaged. Ask its sender for the file again.")
    raise refusal("page_damaged", text)
