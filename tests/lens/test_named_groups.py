"""Named groups are one more column of groups, here and for the recipient of a link."""

from dataclasses import replace

import pytest

from pca_core import InputError
from pca_core.added_columns import NamedGroup, with_named_groups
from pca_core.declaration import forgetting
from pca_core.diagnostics import compare_groups, with_clusters
from pca_lens.server.visit import Visit
from pca_lens.sharing.address import from_parameters, to_parameters
from tests.lens.sharing.test_excerpt import analysed, people, shared


def named(analysis, **groups):
    visit = Visit()
    visit.settle_on(analysis.table)
    for name, rows in groups.items():
        visit.name_group(name, rows)
    table = with_named_groups(analysis.table, visit.choices.view.named_groups)
    return visit, replace(analysis, table=table)


def test_a_row_is_in_the_last_group_that_took_it():
    visit, analysis = named(analysed(people()), a=[0, 1, 2], b=[5], c=[5, 2])
    cells = analysis.table.frame[visit.choices.view.colour]
    assert cells.dropna().to_dict() == {0: "a", 1: "a", 2: "c", 5: "c"}
    visit.name_group("a", [7])
    assert visit.choices.view.named_groups == (NamedGroup("a", (7,)), NamedGroup("c", (2, 5)))
    visit.name_group("a", [])
    visit.name_group("c", [])
    assert (visit.choices.view.named_groups, visit.choices.view.colour) == ((), None)


def test_groups_go_into_an_address_and_are_forgotten_with_the_rows():
    choices = named(analysed(people()), a=[0, 1])[0].choices
    assert from_parameters(to_parameters(choices)) == (choices, ())
    assert forgetting(choices, ["rows"]).view.named_groups == ()


def test_groups_stand_beside_clusters_and_are_not_tested_on_the_picture_they_came_from():
    analysis = with_clusters(named(analysed(people()), a=range(9), b=range(9, 20))[1], 2)
    assert {"Named group", "Cluster"} < set(analysis.groupings)
    with pytest.raises(InputError, match="picked from the picture"):
        compare_groups(analysis, "Named group")


def test_a_link_renumbers_the_groups_and_omits_one_whose_rows_stay_behind():
    analysis = analysed(people().rename(columns={"ward": "Named group"}), left_out_rows=(0, 3))
    visit, analysis = named(analysis, secret=[0], kept=[1, 3, 4])
    assert visit.choices.view.colour == "Named group (2)"
    opened, _, text = shared(analysis, visit.choices.views.changed(arrows=False))
    view = opened.choices.view
    cells = with_named_groups(opened.table, view.named_groups).frame[view.colour]
    assert cells.dropna().to_dict() == {0: "kept", 2: "kept"}
    assert "secret" not in text
