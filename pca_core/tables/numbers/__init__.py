"""Stage 3: what each cell is, how each column writes its numbers, and their values.

Every format hands over a `CellBlock`, in which `parser` has given each cell a shape (by
`recognition`) and a number. `evidence` counts the shapes by column. From that
`number_format` decides, with `marks` for the decimal mark and `notations` for the named rules
(`scales`, `units`, limits). `conversion` applies the result.
"""

from pca_core.tables.numbers import rules
from pca_core.tables.numbers.answers import answer_in
from pca_core.tables.numbers.cells import (
    NO_TEXT,
    TEXT,
    CellBlock,
    Indices,
    Record,
    tidy,
    tidy_cells,
    written_numbers,
)
from pca_core.tables.numbers.conversion import Chunk, as_text, convert
from pca_core.tables.numbers.evidence import Evidence
from pca_core.tables.numbers.issues import NOTE_LINES, ParseIssues
from pca_core.tables.numbers.number_format import (
    IDENTIFIER_RULE,
    NAME_NEEDS_VALUES,
    NumberFormat,
    decide,
)
from pca_core.tables.numbers.parser import plain_numbers
from pca_core.tables.numbers.recognition import bytes_of, shapes_of
from pca_core.tables.numbers.rules import SCALES
from pca_core.tables.numbers.scales import stands_for_a_number
from pca_core.tables.numbers.shapes import (
    PADDING,
    Kind,
    Shape,
    is_number,
    is_text,
)
from pca_core.tables.numbers.wording import measure_anyway

__all__ = [
    "IDENTIFIER_RULE",
    "NAME_NEEDS_VALUES",
    "NOTE_LINES",
    "NO_TEXT",
    "PADDING",
    "SCALES",
    "TEXT",
    "CellBlock",
    "Chunk",
    "Evidence",
    "Indices",
    "Kind",
    "NumberFormat",
    "ParseIssues",
    "Record",
    "Shape",
    "answer_in",
    "as_text",
    "bytes_of",
    "convert",
    "decide",
    "is_number",
    "is_text",
    "measure_anyway",
    "plain_numbers",
    "rules",
    "shapes_of",
    "stands_for_a_number",
    "tidy",
    "tidy_cells",
    "written_numbers",
]
