"""The Word file: the methods paragraph, and tables that can be edited."""

import io
import re
from collections.abc import Sequence
from datetime import UTC, datetime

import docx
import numpy as np
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import _Cell, _Row

from pca_core.analysis import Analysis
from pca_lens.choices import Views
from pca_lens.present.charts.names import text_width
from pca_lens.present.methods import methods
from pca_lens.present.thesis import thesis_tables
from pca_lens.present.thesis_table import ThesisTable
from pca_lens.present.translator import Translator

FONT = "Times New Roman"
PAGE_MM = (210, 297)
MARGIN_MM = 25
TEXT_MM = PAGE_MM[0] - 2 * MARGIN_MM
FIGURES_MM = 30
"""A column of figures needs no more."""
CELL_POINTS = 10
CELL_EM_MM = 0.85 * CELL_POINTS * 25.4 / 72
"""Times is narrower than the font that `text_width` allows for."""
PADDING_MM = 2
ROWS_ON_A_PAGE = 35
"""A longer table cannot be kept in one piece."""
CELL, NOTE = "Table Text", "Table Note"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def word_bytes(
    analysis: Analysis,
    views: Views,
    translator: Translator,
    source: str,
    figures: Sequence[tuple[str, bytes, float]] = (),
) -> bytes:
    """Write the Word file on `source`. A figure is its caption, a PNG and its width in mm."""
    _ = translator.plain
    document = _blank(_.language)
    document.add_heading(_text(_("Principal component analysis of {table}", table=source)), 1)
    document.add_heading(_("Methods"), 2)
    document.add_paragraph(_text(methods(analysis, _)))
    if doubts := [notice for notice in analysis.notices if notice.level == "doubt"]:
        document.add_heading(_("To check before you report this"), 2)
        for notice in doubts:
            document.add_paragraph(_text(_.say(notice)))
    document.add_heading(_("Results"), 2)
    for number, table in enumerate(thesis_tables(analysis, views.questionnaire, _), 1):
        _add_caption(document, _("Table"), number, table.title)
        _add_table(document, table)
    for number, (caption, png, width) in enumerate(figures, 1):
        document.add_picture(io.BytesIO(png), width=Mm(min(width, TEXT_MM)))
        document.paragraphs[-1].paragraph_format.keep_with_next = True
        _add_caption(document, _("Figure"), number, caption, leads=False)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _blank(language: str) -> Document:
    document = docx.Document()
    about, page = document.core_properties, document.sections[0]
    about.author = about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    page.page_width, page.page_height = map(Mm, PAGE_MM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
    for name in (CELL, NOTE):
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    # Each with its size, and the space before and after it, in points.
    for name, (size, before, after) in {
        "Normal": (12, 0, 8),
        "Heading 1": (15, 0, 6),
        "Heading 2": (13, 12, 4),
        "Caption": (11, 12, 4),
        CELL: (CELL_POINTS, 1, 1),
        NOTE: (9, 3, 6),
    }.items():
        style = document.styles[name]
        style.font.name, style.font.size, style.font.color.rgb = FONT, Pt(size), RGBColor(0, 0, 0)
        # The template's theme fonts would win over a named one.
        fonts = style.element.rPr.rFonts
        fonts.attrib.clear()
        fonts.attrib.update({qn(f"w:{script}"): FONT for script in ("ascii", "hAnsi", "cs")})
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.15 if name == "Normal" else 1
    for spelling in document.styles.element.iter(qn("w:lang")):
        spelling.set(qn("w:val"), language)
    return document


def _add_caption(
    document: Document, kind: str, number: int, title: str, leads: bool = True
) -> None:
    """Add a caption numbered by a field, so Word counts on in the thesis it is pasted into."""
    caption = document.add_paragraph(f"{kind} ", "Caption")
    field = OxmlElement("w:fldSimple", {qn("w:instr"): f"SEQ {kind} \\* ARABIC"})
    field.append(caption.add_run(str(number))._r)
    caption._p.append(field)
    caption.add_run(_text(f". {title}"))
    caption.paragraph_format.keep_with_next = leads


def _add_table(document: Document, table: ThesisTable) -> None:
    """Add a table ruled above, under the header and below, with no upright lines."""
    grid = document.add_table(0, len(table.header))
    grid.autofit = False
    widths, points = _widths(table)
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Mm(width)
    style = document.styles[CELL].style_id

    def add_row(texts: Sequence[str], strong: Sequence[bool] = (), keep: bool = True) -> _Row:
        row: _Row = grid.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for index, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            # By its id: looking a style up by name for each cell takes most of the time.
            paragraph._p.style = style
            run = paragraph.add_run(_text(text))
            run.bold = (bool(strong) and strong[index]) or None
            if points < CELL_POINTS:
                run.font.size = Pt(points)
            paragraph.paragraph_format.keep_with_next = keep
            if index >= table.word_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        return row

    heads = [add_row([""] * len(table.header))] if table.spans else []
    start = 0
    for text, count in table.spans:
        cells = heads[0].cells
        heading = cells[start].merge(cells[start + count - 1])
        for spare in heading.paragraphs[1:]:
            heading._tc.remove(spare._p)
        heading.paragraphs[0].add_run(text)
        heading.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
        start += count
    heads.append(add_row(table.header))
    for row_index, texts in enumerate(table.rows):
        strong = [(row_index, column) in table.strong for column in range(len(texts))]
        add_row(texts, strong, keep=len(table.rows) <= ROWS_ON_A_PAGE)
    for row in heads:
        row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for cell in {merged._tc: merged for merged in row.cells}.values():
            if cell.text:
                _rule_under(cell)
    rules = "".join(f'<w:{edge} w:val="single" w:sz="8"/>' for edge in ("top", "bottom"))
    borders = parse_xml(f"<w:tblBorders {nsdecls('w')}>{rules}</w:tblBorders>")
    grid._tbl.tblPr.insert_element_before(borders, "w:tblLayout", "w:tblLook")
    sides = "".join(f'<w:{side} w:w="50" w:type="dxa"/>' for side in ("left", "right"))
    padding = parse_xml(f"<w:tblCellMar {nsdecls('w')}>{sides}</w:tblCellMar>")
    grid._tbl.tblPr.insert_element_before(padding, "w:tblLook")
    document.add_paragraph(_text(table.note), NOTE)


def _rule_under(cell: _Cell) -> None:
    rule = '<w:bottom w:val="single" w:sz="4"/>'
    cell._tc.get_or_add_tcPr().append(
        parse_xml(f"<w:tcBorders {nsdecls('w')}>{rule}</w:tcBorders>")
    )


def _widths(table: ThesisTable) -> tuple[list[float], float]:
    """Return the columns' widths in mm, and the size of type at which no word is broken.

    Every column gets its longest word. The rest goes to names that would wrap, then to figures.
    """
    columns = list(zip(table.header, *table.rows, strict=True))
    words = np.array([_longest(" ".join(column).split()) for column in columns])
    words, room = words.clip(max=TEXT_MM / 2), TEXT_MM - PADDING_MM * len(columns)
    points = min(int(2 * CELL_POINTS * room / words.sum()) / 2, CELL_POINTS)
    widths = words * points / CELL_POINTS + PADDING_MM
    is_words = np.arange(len(columns)) < table.word_columns
    whole = np.array([_longest(column) + PADDING_MM for column in columns]).clip(max=TEXT_MM * 0.6)
    for wanted in (whole * is_words, np.where(is_words, TEXT_MM / 3, FIGURES_MM)):
        lacking = (wanted - widths).clip(0)
        widths += lacking * min((TEXT_MM - widths.sum()) / max(lacking.sum(), 1), 1)
    return widths.tolist(), points


def _longest(texts: Sequence[str]) -> float:
    return max((text_width(text, CELL_EM_MM) for text in texts), default=0.0)


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
