"""What a column of text is for."""

from collections.abc import Collection, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from pca_core.tables import vocabulary
from pca_core.tables.options import Role

MOSTLY_DISTINCT = 0.7
NEARLY_ALL_DISTINCT = 0.9
LONGEST_NAME = 50
"""Longer text is a comment or an address."""
LONGEST_REGION_CODE = 5


def text_role(text: pa.ChunkedArray) -> Role:
    """Text that mostly differs from row to row names the rows; other text groups them."""
    return "label" if _distinct_share(text) > MOSTLY_DISTINCT else "group"


def _distinct_share(text: pa.ChunkedArray) -> float:
    return float(pc.count_distinct(text).as_py() / max(1, len(text)))


def best_label(texts: Mapping[str, pa.ChunkedArray], numbered: Collection[str]) -> str:
    """Words before numbers, short before long, distinct before repeated, then the first."""

    def merit(name: str) -> tuple[bool, ...]:
        return (
            name not in numbered,
            (pc.mean(pc.utf8_length(texts[name])).as_py() or 0) < LONGEST_NAME,
            _distinct_share(texts[name]) > NEARLY_ALL_DISTINCT,
            not vocabulary.names_identifier(name),
            vocabulary.ROW_NAME.fullmatch(vocabulary.words(name)) is not None,
        )

    return max(texts, key=merit)


def na_is_a_name(name: str, text: pa.ChunkedArray) -> bool:
    """Among the codes of regions or countries, NA is North America or Namibia."""
    distinct = pc.unique(text).drop_null()
    if not len(distinct) or pc.max(pc.utf8_length(distinct)).as_py() > LONGEST_REGION_CODE:
        return False
    others = set(distinct.to_pylist()) - {"NA", "N/A"}
    if not others or not all(len(it) > 1 and it.isalpha() and it.isupper() for it in others):
        return False
    named = vocabulary.REGION.fullmatch(vocabulary.words(name)) is not None
    return named or len(others & vocabulary.REGION_CODES) * 2 >= len(others)
