"""Notices in the groups in which a person reads them."""

from collections.abc import Mapping, Sequence

from pca_core.notices import N_, Level, Notice

HEADINGS: Mapping[Level, str] = {
    "doubt": N_("Check this"),
    "changed": N_("Left out or changed"),
    "decided": N_("For the record"),
}
"""The first two are in plain view wherever a result is shown."""


def at_level(notices: Sequence[Notice], level: Level) -> list[Notice]:
    return [notice for notice in notices if notice.level == level]


def in_plain_view(notices: Sequence[Notice]) -> list[Notice]:
    """Return the doubts, then the changes."""
    return [*at_level(notices, "doubt"), *at_level(notices, "changed")]


def grouped(notices: Sequence[Notice]) -> dict[str, list[Notice]]:
    """Group the notices under their headings, which are templates, with the gravest first."""
    groups = {heading: at_level(notices, level) for level, heading in HEADINGS.items()}
    return {heading: found for heading, found in groups.items() if found}
