"""Notices in the few groups in which a person reads them."""

from collections.abc import Sequence

from pca_core.notices import N_, Notice

# Unless these are answered, the result may be wrong, so they are never folded away.
URGENT = frozenset({"unit_dominates", "ambiguous_numbers", "subtotal_rows"})
SUGGESTIONS = frozenset({"skewed"})


def grouped(notices: Sequence[Notice], from_reading: Sequence[Notice]) -> dict[str, list[Notice]]:
    """The calm notices under their headings, which are templates."""
    groups: dict[str, list[Notice]] = {}
    for notice in notices:
        if notice.code in URGENT:
            continue
        if notice in from_reading:
            heading = N_("Reading the file")
        elif notice.code in SUGGESTIONS:
            heading = N_("Worth trying")
        else:
            heading = N_("Rows and columns")
        groups.setdefault(heading, []).append(notice)
    return groups
