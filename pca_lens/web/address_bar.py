"""Keeps the browser's address and the visit in step."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from pca_core.notices import N_, InputError, Notice
from pca_lens.choices import Choices
from pca_lens.present.explorer import TARGETS
from pca_lens.present.samples import FIRST_SAMPLE, SAMPLES
from pca_lens.present.translator import best_language
from pca_lens.server import internals
from pca_lens.server.hosting import link_store
from pca_lens.server.source import Source
from pca_lens.server.visit import Visit
from pca_lens.sharing import links
from pca_lens.sharing.address import from_address, to_address


def follow_address(visit: Visit, arrived_with: Mapping[str, str] | None) -> None:
    """Make the visit follow the address, on arrival and after Back or Forward."""
    # A lagging browser sends an old address too, so a difference alone does not mean Back.
    found = st.query_params.to_dict() if internals.came_by_history() else arrived_with
    if found is None:
        return
    if _leads_to_deleted_copy(found, visit):
        visit.close_own()
    if found != parameters_of(visit):
        _open_address(found, visit)


def synchronize(visit: Visit) -> None:
    """Make the address follow the visit."""
    wanted = parameters_of(visit)
    # A link that failed stays in the address, so that a reload can try it again.
    if st.query_params.to_dict() != wanted and visit.address_problem is None:
        st.query_params.from_dict(wanted)


def shareable_parameters(visit: Visit) -> dict[str, str]:
    """Return the visit's parameters. A person's own table has none unless it is from a link."""
    if visit.source.sample is None:
        # Without the key, which would otherwise be passed on with a copied address.
        return {
            name: value for name, value in visit.source.link.items() if name != links.DELETE_KEY
        }
    start = Choices(settings=visit.source.known_defaults)
    return to_address(visit.source.sample.key, visit.choices, start)


def parameters_of(visit: Visit) -> dict[str, str]:
    return shareable_parameters(visit) | ({"lang": visit.language} if visit.language else {})


def _leads_to_deleted_copy(found: Mapping[str, str], visit: Visit) -> bool:
    """Return whether the visit holds the table of a link that has been withdrawn."""
    stored = found.get(links.STORED)
    if stored and visit.own is not None and visit.own.link.get(links.STORED) == stored:
        with suppress(InputError):  # A store that is down has deleted nothing.
            return not link_store().still_holds([stored])
    return False


def _open_address(found: Mapping[str, str], visit: Visit) -> None:
    if "lang" in found:
        visit.language = best_language(found["lang"])
    link = {
        key: found[key] for key in (links.CARRIED, links.STORED, links.DELETE_KEY) if key in found
    }
    if links.CARRIED in link or links.STORED in link:
        if visit.own is None or link != visit.own.link:
            _open_link(link, visit)
        elif visit.source is not visit.own:
            visit.open(visit.own)
    elif found.keys() - {"lang"}:
        _open_sample(found, visit)
    # An address that names no table is that of the person's own.
    elif visit.given is not None and visit.source is not visit.given:
        visit.open(visit.given)


def _open_link(link: Mapping[str, str], visit: Visit) -> None:
    try:
        opened = links.open_link(link, link_store())
    except InputError as error:
        visit.address_problem = error.notice
    else:
        source = Source(opened.name, opened.data, link=link, table=opened.table)
        visit.open(source, _on_slider(opened.choices))


def _open_sample(found: Mapping[str, str], visit: Visit) -> None:
    if (sample := found.get("sample", FIRST_SAMPLE)) in SAMPLES:
        source = Source.of_sample(sample)
        choices, unusable = from_address(found, sample, Choices(settings=source.known_defaults))
    else:
        source, choices, unusable = Source.of_sample(FIRST_SAMPLE), Choices(), ("sample",)
    visit.open(source, _on_slider(choices))
    if unusable:
        template = N_("The address has a value that cannot be used, for {names}.")
        visit.address_problem = Notice("bad_address", template, {"names": unusable})


def _on_slider(choices: Choices) -> Choices:
    percent = max(round(choices.settings.variance * 100), TARGETS[0])
    return replace(choices, settings=replace(choices.settings, variance=percent / 100))
