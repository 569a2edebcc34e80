"""All the reader's rules together, for the manual, for old links and for checking a name."""

from collections.abc import Iterable
from difflib import get_close_matches

from pca_core.notices import N_, refusal
from pca_core.tables.layout import rules as layout
from pca_core.tables.meaning import (
    CODE_RULES,
    PERSONAL,
    REGION_NA,
    ROLE_RULES,
    ROW_RULES,
)
from pca_core.tables.numbers import NAME_NEEDS_VALUES
from pca_core.tables.numbers import rules as numbers
from pca_core.tables.rule import Rule
from pca_core.tables.spellings import SPELLINGS


def all_rules() -> dict[str, tuple[Rule[object], ...]]:
    """The rules in their order, under the title of each stage."""
    return {
        "Layout": layout.LAYOUT_RULES,
        "Numbers": numbers.NUMBER_RULES,
        "Roles": (*ROLE_RULES, NAME_NEEDS_VALUES, PERSONAL, SPELLINGS),
        "Missing values": (*CODE_RULES, REGION_NA),
        "Totals": ROW_RULES,
    }


def rules_newer_than(release: str) -> tuple[str, ...]:
    """The names to switch off so that a file is read as that release read it."""
    return tuple(name for name, since in _releases().items() if _parts(since) > _parts(release))


def check_rule_names(names: Iterable[str]) -> None:
    """Refuse a name that no rule has."""
    known = _releases()
    for name in names:
        if name not in known:
            text = N_("No rule is called “{name}”. The nearest name is “{nearest}”.")
            nearest = get_close_matches(str(name).lower(), known, n=1, cutoff=0)[0]
            raise refusal("unknown_rule", text, name=str(name), nearest=nearest)


def _releases() -> dict[str, str]:
    return {rule.name: rule.since for stage in all_rules().values() for rule in stage}


def _parts(release: str) -> tuple[int, ...]:
    return tuple(map(int, release.split(".")))
