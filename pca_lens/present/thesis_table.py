"""A table as a thesis prints it. The page, the report and the Word file all draw this."""

from dataclasses import dataclass
from html import escape
from itertools import starmap

from pca_lens.present.escape import for_grid

TABLE_CSS = """
.thesis { overflow-x: auto; break-inside: avoid; margin-bottom: .5em; }
.thesis table { border-collapse: collapse; width: 100%; font-size: .875rem;
  font-variant-numeric: tabular-nums; border-block: 1.5px solid; }
.thesis caption { caption-side: top; text-align: left; font-weight: 600; color: inherit;
  padding: 0 0 .4em; }
.thesis th, .thesis td { border: 0; padding: .15em .5em; text-align: right; font-weight: 400; }
.thesis td { white-space: nowrap; }
.thesis thead th { border-bottom: 1px solid; vertical-align: bottom; }
.thesis thead th[colspan] { text-align: center; }
.thesis thead th:empty { border: 0; }
.thesis .words { text-align: left; white-space: normal; }
.thesis tbody tr:hover { background: #8882; }
.thesis p { font-size: .8rem; margin: .4em 0 0; }
"""


@dataclass(frozen=True)
class ThesisTable:
    """A table of finished text: translated, rounded, and not yet escaped."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""
    spans: tuple[tuple[str, int], ...] = ()
    """A row above the header: each heading, and how many columns it covers."""
    word_columns: int = 1
    """So many leading columns hold words; the others hold figures."""
    strong: frozenset[tuple[int, int]] = frozenset()
    """The row and column of each bold cell."""


def table_html(table: ThesisTable, caption: str | None = None) -> str:
    """Render a table for `TABLE_CSS`. A `caption` replaces the title, and "" omits it."""
    caption = table.title if caption is None else caption

    def cell(tag: str, text: str, column: int, scope: str = "", strong: bool = False) -> str:
        is_words = column < table.word_columns
        text = escape(for_grid(text) if is_words or scope else text)
        attributes = ' class="words"' * is_words + f' scope="{scope}"' * bool(scope)
        return f"<{tag}{attributes}>{f'<b>{text}</b>' if strong else text}</{tag}>"

    def row(index: int, texts: tuple[str, ...]) -> str:
        rest = (
            cell("td", text, column, strong=(index, column) in table.strong)
            for column, text in enumerate(texts[1:], 1)
        )
        return f"<tr>{cell('th', texts[0], 0, 'row')}{''.join(rest)}</tr>"

    spans = "".join(
        f'<th colspan="{count}">{escape(text)}</th>' if text else f'<td colspan="{count}"></td>'
        for text, count in table.spans
    )
    header = "".join(cell("th", text, index, "col") for index, text in enumerate(table.header))
    parts = (
        f'<div class="thesis" tabindex="0" role="group" aria-label="{escape(table.title)}"><table>',
        caption and f"<caption>{escape(caption)}</caption>",
        f"<thead>{spans and f'<tr>{spans}</tr>'}<tr>{header}</tr></thead>",
        f"<tbody>{''.join(starmap(row, enumerate(table.rows)))}</tbody></table>",
        table.note and f"<p>{escape(table.note)}</p>",
        "</div>",
    )
    return "".join(parts)
