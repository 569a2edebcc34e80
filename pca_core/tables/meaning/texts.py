"""What a column of text is for."""

from collections.abc import Collection, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from pca_core.tables import vocabulary
from pca_core.tables.options import Role
from pca_core.tables.rule import Rule

MIN_LABEL_DISTINCT = 0.7
NEARLY_ALL_DISTINCT = 0.9
MAX_NAME_LENGTH = 50
"""Longer text is a comment or an address."""
MAX_REGION_CODE_LENGTH = 5


def text_role(text: pa.ChunkedArray) -> Role:
    """A label for text that mostly differs from row to row, otherwise a group."""
    return "label" if _distinct_share(text) > MIN_LABEL_DISTINCT else "group"


def _distinct_share(text: pa.ChunkedArray) -> float:
    return float(pc.count_distinct(text).as_py() / max(1, len(text)))


def best_label(texts: Mapping[str, pa.ChunkedArray], numbered: Collection[str]) -> str:
    """The column that names the rows best: words, short, distinct, and then the first."""

    def merit(name: str) -> tuple[bool, ...]:
        return (
            name not in numbered,
            (pc.mean(pc.utf8_length(texts[name])).as_py() or 0) < MAX_NAME_LENGTH,
            _distinct_share(texts[name]) > NEARLY_ALL_DISTINCT,
            not vocabulary.names_identifier(name),
            vocabulary.ROW_NAME.fullmatch(vocabulary.words(name)) is not None,
        )

    return max(texts, key=merit)


def na_is_a_name(name: str, text: pa.ChunkedArray) -> bool:
    """Among the codes of regions or countries, `NA` is North America or Namibia, not missing."""
    distinct = pc.unique(text).drop_null()
    if not len(distinct) or pc.max(pc.utf8_length(distinct)).as_py() > MAX_REGION_CODE_LENGTH:
        return False
    others = set(distinct.to_pylist()) - {"NA", "N/A"}
    if not others or not all(
        len(code) > 1 and code.isalpha() and code.isupper() for code in others
    ):
        return False
    named = vocabulary.REGION.fullmatch(vocabulary.words(name)) is not None
    return named or len(others & vocabulary.REGION_CODES) * 2 >= len(others)


REGION_NA = Rule("region_na", na_is_a_name, None, "0.2.0")
