"""The answers on groups, outside columns and clusters, in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.axes import Axes
from pca_core.diagnostics import (
    ALPHA,
    SERIAL_ROWS,
    GroupTest,
    Profiles,
    Relation,
    Tree,
    clear_relations,
    cluster_column,
    compare_groups,
    compare_pairs,
    profiles_by,
    suggested_clusters,
    ward_tree,
)
from pca_core.notices import N_, InputError, Nn_, Phrase, Share, Value
from pca_core.tables import Variables
from pca_lens.present.translator import Translator

MAX_NAMED = 3
NOTABLE_CHANCE_R2 = 0.1
"""With a few small groups, a large R² would otherwise impress."""


def group_answers(analysis: Analysis, colour: str | None, translator: Translator) -> list[str]:
    """Paragraphs on the groups in `colour` and on the clusters, where the analysis has them."""
    _, answers = translator, []
    try:
        test = compare_groups(analysis, colour or "")
        answers.append(group_verdict(analysis.axes, test, _))
        if test.differ and (pairs := compare_pairs(analysis, test)) is not None:
            answers.append(pairs_verdict(pairs, _))
    except InputError as error:
        if colour in analysis.groupings and colour != cluster_column(analysis):
            answers.append(_.say(error.notice))
    if column := cluster_column(analysis):
        tree, profiles = ward_tree(analysis), profiles_by(analysis, analysis.table.frame[column])
        answers.append(cluster_verdict(suggested_clusters(analysis, tree), analysis, _))
        if tree.is_of_centres:
            answers.append(centres_note(tree, _))
        for index, name in enumerate(profiles.names):
            title = _("Cluster {name}", name=name)
            answers.append(
                f"{title} · {profile_sentence(analysis.axes.variables, profiles, index, _)}"
            )
    return answers


def centres_note(tree: Tree, translator: Translator) -> str:
    _ = translator
    return _(
        "The {rows} rows were first gathered around {centres} k-means centres.",
        rows=len(tree.leaf_of_row),
        centres=tree.leaves,
    )


def group_verdict(axes: Axes, test: GroupTest, translator: Translator) -> str:
    """Say whether the groups differ, and then where and how."""
    _ = translator.listing_up_to(MAX_NAMED)
    sentences = [_answer(test, _)]
    if test.axes and not (test.spread_explains or test.masked_by):
        along = tuple(
            Phrase(
                N_("{axis} (η² = {share}, p = {p})"),
                {
                    "axis": axes.names[axis],
                    "share": Share(test.eta_squared[axis]),
                    "p": p_value(test.axis_p[axis], _),
                },
            )
            for axis in test.axes
        )
        if test.differ:
            sentences.append(_("They differ along {axes}.", axes=along))
        else:
            sentences.append(_("There is only a hint, along {axes}.", axes=along))
    elif test.differ and not (test.protected or test.masked_by):
        sentences.append(_("No single component shows the difference clearly."))
    if test.differ_in_spread:
        sentences.append(_spread_sentence(test, _))
    if test.protected:
        text = N_(
            "The labels were shuffled within batches, and the removal was redone each time. "
            "Single components and pairs are not tested, since protection has shaped them."
        )
        sentences.append(_(text))
    elif test.within_batches:
        sentences.append(_("The labels were shuffled within batches."))
    elif test.r2_by_chance >= NOTABLE_CHANCE_R2:
        chance = Share(test.r2_by_chance)
        sentences.append(_("Random labels would give an R² of about {share}.", share=chance))
    if test.rows_tested < sum(test.sizes):
        text = N_("The p-values come from a sample of {rows} rows.")
        sentences.append(_(text, rows=test.rows_tested))
    return " ".join(sentences)


def pairs_verdict(pairs: pd.DataFrame, translator: Translator) -> str:
    _ = translator
    if pairs["differ"].all():
        return _("Every pair of groups differs.")
    if pairs["too_few_rows"].all():
        return _("The groups are too small to be compared pair by pair.")
    if not pairs["differ"].any():
        return _("No single pair differs clearly, once the number of pairs is allowed for.")
    # The shorter list says the same.
    mostly = 2 * pairs["differ"].sum() > len(pairs)
    listed = pairs[pairs["differ"] != mostly]
    named = tuple(
        Phrase(N_("{first} against {second}"), {"first": first, "second": second})
        for first, second in zip(listed["first"], listed["second"], strict=True)
    )
    if mostly:
        return _("A difference shows for every pair but {pairs}.", pairs=named)
    return _("A difference shows for {pairs}.", pairs=named)


def relations_verdict(axes: Axes, relations: Sequence[Relation], translator: Translator) -> str:
    _ = translator
    if any(relation.sample_size is None for relation in relations):
        return _.say(SERIAL_ROWS)
    names = axes.names
    found = [
        _("{column} goes with {axes}.", column=column, axes=tuple(names[axis] for axis in axes))
        for column, axes in clear_relations(relations).items()
    ]
    none = _("None of these columns goes clearly with any of these components.")
    return " ".join(found[:MAX_NAMED]) or none


def cluster_verdict(suggested: int | None, analysis: Analysis, translator: Translator) -> str:
    _ = translator
    if analysis.model.effective_rows or analysis.lag_correlation:
        return _(
            "The test for distinct clusters needs equal, independent rows, so it does not apply "
            "to weighted rows or to series in time. You can still divide the rows."
        )
    if analysis.axes.variables.is_level.any():
        return _(
            "With categories, rows that share their levels always lie together, so the test for "
            "distinct clusters does not apply. You can still divide the rows."
        )
    if suggested is None:
        return _("There are too few rows to tell whether they form clusters.")
    if suggested == 1:
        return _(
            "No distinct clusters were found. The rows can still be divided, but the borders will "
            "be arbitrary."
        )
    return _("The rows fall into {count} distinct clusters.", count=suggested)


def profile_sentence(
    variables: Variables, profiles: Profiles, group: int, translator: Translator
) -> str:
    """Say what is high and low in one group. Of a category, only its common levels are named."""
    _ = translator
    high, low = (variables[np.array(profiles.notable(group, sign), np.intp)] for sign in (1, -1))
    levels = high[high.is_level]
    common: list[Value] = [
        Phrase(N_("{level} in {column}"), {"column": column, "level": level})
        for column, level in zip(levels.sources, levels.levels, strict=True)
    ]
    parts: dict[str, Sequence[Value]] = {
        N_("high in {columns}"): high.names_where(~high.is_level),
        N_("low in {columns}"): low.names_where(~low.is_level),
        N_("more often {columns}"): common,
    }
    traits = [_(text, columns=tuple(found[:MAX_NAMED])) for text, found in parts.items() if found]
    size = _(Nn_("{count} row", "{count} rows"), count=profiles.sizes[group])
    said = "; ".join(traits) or _("close to the mean in every column")
    return f"{size}: {said}."


def p_value(p: float, translator: Translator) -> str:
    return translator.formatted(p, ".3f")


def _answer(test: GroupTest, translator: Translator) -> str:
    if test.too_few_rows:
        text = N_(
            "There are too few rows to tell: with groups of these sizes in {column}, p cannot be "
            "below {least} (R² = {r2}, p = {p})."
        )
    elif test.differ_overall:
        text = N_("Yes: the groups in {column} differ (R² = {r2}, p = {p}).")
    elif test.masked_by:
        text = N_(
            "Yes: some groups in {column} differ, though the wide spread of {wide} hides it when "
            "all are tested together (R² = {r2}, p = {p})."
        )
    elif test.differ:
        text = N_(
            "Yes: the groups in {column} differ, though in too small a part of the variance to "
            "show over all components together (R² = {r2}, p = {p})."
        )
    elif test.p < ALPHA:
        text = N_(
            "Not in position: the groups in {column} differ in spread, which is enough to explain "
            "the distance between their centres (R² = {r2}, p = {p})."
        )
    else:
        text = N_(
            "No: the groups in {column} lie no further apart than chance could put them "
            "(R² = {r2}, p = {p})."
        )
    p, least = p_value(test.p, translator), p_value(test.min_p, translator)
    return translator(
        text, column=test.column, r2=Share(test.r2), p=p, least=least, wide=test.masked_by
    )


def _spread_sentence(test: GroupTest, translator: Translator) -> str:
    _ = translator
    spreads = pd.Series(test.spreads, test.names)
    return _(
        "Their spreads differ (p = {p}): widest in {widest}, narrowest in {narrowest}.",
        widest=spreads.idxmax(),
        narrowest=spreads.idxmin(),
        p=p_value(test.spread_p or 0, _),
    )
