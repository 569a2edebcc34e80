"""Taking a batch or a covariate out of every column, as limma's removeBatchEffect does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, product
from typing import Any, ClassVar

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_core.notices import N_, InputError, Nn_, Notice, Phrase, Remedy, Value
from pca_core.preparation.block import Block
from pca_core.preparation.counts import ColumnCounts, MarkedCells
from pca_core.preparation.rows import RowSource
from pca_core.preparation.steps.step import Step

KEEP_EFFECT = Remedy(N_("Keep the effect"), {"remove_effect": (), "protect": ()})
MAX_CODES = 12
"""So few whole numbers, which repeat, are the codes of groups and no amounts."""
MAX_GROUPS = 2_000
FIRST_ROWS = 1_000
"""They nearly always show that something is left of every column."""
COLLINEAR = 1e-10
NOTHING_LEFT = 1e-9
"""Of a column's range."""


class Term(msgspec.Struct, frozen=True):
    """A column of the design: groups, or else a number that has a straight line."""

    name: str
    levels: tuple[str | float, ...] = ()
    mean: float = 0.0

    @classmethod
    def of(cls, cells: pd.Series) -> "Term":
        """Return the column as groups or as a number, as its values suggest."""
        found = cells.dropna().unique()
        if pd.api.types.is_float_dtype(cells) and (
            len(found) > min(MAX_CODES, cells.count() / 2) or (found % 1).any()
        ):
            return cls(str(cells.name), mean=float(cells.mean()))
        return cls(str(cells.name), tuple(sorted(found.tolist())))

    def relearnt(self, cells: pd.Series) -> "Term":
        """Return the same kind of term, with the groups that these cells hold."""
        return (
            Term(self.name, tuple(sorted(cells.dropna().unique().tolist())))
            if self.levels
            else self
        )

    def coded(self, cells: pd.Series) -> tuple[NDArray[np.intp], Floats]:
        """Return each row's column of the design, and its entry there: NaN if it is unknown."""
        if not self.levels:
            return np.zeros(len(cells), np.intp), cells.to_numpy(np.float64) - self.mean
        codes, found = pd.factorize(cells)
        codes = np.append(pd.Index(self.levels).get_indexer(found), -1)[codes]
        return codes.clip(0), np.where(codes < 0, np.nan, 1.0)


class RemoveEffect(Step, frozen=True, eq=False, tag="remove effect"):
    """Regresses each column on all the terms together, and subtracts the effects' part alone."""

    effects: tuple[Term, ...]
    protected: tuple[Term, ...] = ()
    coefficients: tuple[Floats, ...] = ()
    """For each effect, its groups (or its one slope) × the columns. Groups sum to zero."""
    columns: tuple[str, ...] = ()
    """Those of which the removal leaves nothing. They are dropped."""

    follows_shuffle: ClassVar[bool] = True

    def fit(self, rows: RowSource) -> Step:
        block = rows.whole("--remove-effect")
        effects, protected = (
            tuple(Term.of(block.covariate(term.name)) for term in terms)
            for terms in (self.effects, self.protected)
        )
        step = RemoveEffect(effects, protected)._learnt(block)
        for part in (block.take(np.arange(min(len(block), FIRST_ROWS))), block):
            left = np.ptp(step.apply(part).numbers, axis=0)
            if not (flat := left <= NOTHING_LEFT * np.ptp(part.numbers, axis=0)).any():
                break
        if np.count_nonzero(~flat) + len(block.levels) < 2:
            text = N_("Without the effect of {effects}, too little is left to analyse.")
            raise _refusal("nothing_left", text, effects=_names(effects))
        return msgspec.structs.replace(step, columns=tuple(compress(block.numeric_columns, flat)))

    def refit(self, rows: RowSource) -> Step:
        block = rows.whole("--remove-effect")
        effects = tuple(term.relearnt(block.covariate(term.name)) for term in self.effects)
        return msgspec.structs.replace(self, effects=effects)._learnt(block)

    def _learnt(self, block: Block) -> "RemoveEffect":
        from scipy.linalg import cho_solve

        terms = (*self.effects, *self.protected)
        for term in terms:
            if len(term.levels) > MAX_GROUPS:
                text = N_("{column} has {count} groups, and at most {most} can be allowed for.")
                counts = {"count": len(term.levels), "most": MAX_GROUPS}
                raise _refusal("too_many_groups", text, column=term.name, **counts)
        design, places, known = _design(terms, block)
        weighted = design if block.weights is None else design * block.weights[:, None]
        products = (weighted.T @ design).toarray()
        lengths = np.sqrt(products.diagonal().clip(np.finfo(float).tiny))
        products = products / lengths / lengths[:, None]
        self._require_separable(products, dict(zip(terms, places, strict=True)))
        used, factor = _independent(products)
        if len(used) >= known:
            text = N_(
                "There are too few rows to estimate the effect of {effects} and leave any rest."
            )
            raise _refusal("effect_too_few_rows", text, effects=_names(self.effects))
        sums = (
            weighted.T @ np.subtract(block.numbers, block.numbers[0], order="C") / lengths[:, None]
        )
        found = np.zeros(sums.shape)
        found[used] = cho_solve((factor, False), sums[used]) / lengths[used, None]
        coefficients = tuple(
            found[own] - found[own].mean(axis=0) * bool(term.levels)
            for term, own in zip(self.effects, places, strict=False)
        )
        return msgspec.structs.replace(self, coefficients=coefficients)

    def _require_separable(self, products: Floats, places: dict[Term, NDArray[np.intp]]) -> None:
        def rank(*terms: Term) -> int:
            columns = np.concatenate([[0], *(places[term] for term in terms)])
            return len(_independent(products[np.ix_(columns, columns)])[0]) - 1

        def overlap(effects: Sequence[Term], protected: Sequence[Term]) -> bool:
            return rank(*effects, *protected) < rank(*effects) + rank(*protected)

        whole = self.effects, self.protected
        if self.protected and overlap(*whole):
            pairs = (([effect], [other]) for effect, other in product(*whole))
            effects, protected = next((pair for pair in pairs if overlap(*pair)), whole)
            text = N_(
                "The effect of {effects} cannot be told apart from that of {protected} in these "
                "rows, so removing one would remove the other. Batches must mix the groups."
            )
            raise _refusal("confounded", text, effects=_names(effects), protected=_names(protected))

    def apply(self, block: Block) -> Block:
        numbers, unknown = block.numbers, np.zeros(len(block), bool)
        for term, coefficients in zip(self.effects, self.coefficients, strict=True):
            codes, entries = term.coded(block.covariate(term.name))
            shifts = np.take(coefficients.T, codes, axis=1).T
            shifts *= entries[:, None]
            numbers, unknown = np.subtract(numbers, shifts, out=shifts), unknown | np.isnan(entries)
        block = block.with_numbers(numbers)
        if self.columns:
            block = block.only(set(block.columns).difference(self.columns))
        invalid = np.broadcast_to(unknown[:, None], block.values.shape)
        return replace(block, invalid=invalid if unknown.any() else None)

    def invert(self, values: Floats, columns: Sequence[str]) -> Floats:
        """Return the values as they are: in their own units, and without the effect."""
        return values

    @property
    def names(self) -> tuple[str, ...]:
        """The columns of the effects, then the protected ones."""
        return _names((*self.effects, *self.protected))

    def batches(self, block: Block, protected: bool = True, but: str = "") -> NDArray[np.intp]:
        """Number the sets of rows that share every effect's group, and every `protected` one."""
        joint = np.zeros(len(block), np.intp)
        for term in (*self.effects, *self.protected * protected):
            if term.levels and term.name != but:
                codes = pd.factorize(block.covariate(term.name), sort=True)[0] + 1
                joint = np.unique(joint * (codes.max() + 1) + codes, return_inverse=True)[1]
        return joint

    def requirement(self) -> Phrase:
        text = N_("the model knows no effect for this {effects}")
        return Phrase(text, {"effects": _names(self.effects)})

    def title(self) -> Phrase:
        return Phrase(N_("without the effect of {effects}"), {"effects": _names(self.effects)})

    def describe(self) -> Phrase:
        text = N_("The effect of {effects} was removed from each variable by least squares.")
        if self.protected:
            text = N_(
                "The effect of {effects} was removed from each variable by least squares, keeping "
                "what {protected} explains."
            )
        return Phrase(text, {"effects": _kinds(self.effects), "protected": _kinds(self.protected)})

    def notices(self, before: ColumnCounts, after: ColumnCounts) -> tuple[Notice, ...]:
        said = self.describe()
        text = N_("These columns vary only with {effects}, and were left out: {columns}.")
        values = {"effects": _names(self.effects), "columns": self.columns}
        dropped = [Notice("columns_explained", text, values, level="changed")] * bool(self.columns)
        return (Notice("effect_removed", said.template, said.values, KEEP_EFFECT), *dropped)


def with_known_effects(
    rows: RowSource, effects: tuple[str, ...]
) -> tuple[RowSource, tuple[Notice, ...]]:
    """Return the rows that have a value for every effect, and account for the others."""
    block = rows.whole("--remove-effect")
    unknown = np.any([block.covariate(name).isna() for name in effects], axis=0)
    if unknown.all():
        text = N_("Without the effect of {effects}, too little is left to analyse.")
        raise _refusal("nothing_left", text, effects=effects)
    if not unknown.any():
        return rows, ()
    wording = Nn_(
        "{count} row has no {effects} and was left out: {rows}.",
        "{count} rows have no {effects} and were left out: {rows}.",
    )
    marked = MarkedCells.of_rows(block, unknown)
    values = marked.notice_values() | {"effects": effects}
    notice = Notice("rows_without_effect", wording, values, KEEP_EFFECT, "changed")
    return rows.then(lambda block: block.take(~unknown)), (notice,)


def _design(terms: Sequence[Term], block: Block) -> tuple[Any, list[NDArray[np.intp]], int]:
    """Return the sparse design, each term's columns in it, and how many rows it rests on.

    The constant comes first. A row with an unknown cell is all zeros.
    """
    from scipy.sparse import csr_array

    count = len(block)
    ends = np.cumsum([1, *(len(term.levels) or 1 for term in terms)])
    columns, entries = np.zeros((count, len(ends)), np.intp), np.ones((count, len(ends)))
    for index, term in enumerate(terms):
        codes, entries[:, index + 1] = term.coded(block.covariate(term.name))
        columns[:, index + 1] = ends[index] + codes
    unknown = np.isnan(entries).any(axis=1)
    entries[unknown] = 0
    starts = len(ends) * np.arange(count + 1)
    design = csr_array((entries.ravel(), columns.ravel(), starts), (count, ends[-1]))
    return design, list(map(np.arange, ends[:-1], ends[1:])), count - int(unknown.sum())


def _independent(products: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Return columns that span all the others, and the Cholesky factor of their products."""
    from scipy.linalg.lapack import dpstrf

    factor, order, rank, _ = dpstrf(products, tol=COLLINEAR)
    return order[:rank] - 1, factor[:rank, :rank]


def _names(terms: Sequence[Term]) -> tuple[str, ...]:
    return tuple(term.name for term in terms)


def _kinds(terms: Sequence[Term]) -> tuple[Value, ...]:
    groups, line = N_("{column} ({count} groups)"), N_("{column} (a straight line)")
    return tuple(
        Phrase(groups if term.levels else line, {"column": term.name, "count": len(term.levels)})
        for term in terms
    )


def _refusal(code: str, template: str, /, **values: Value) -> InputError:
    return InputError(Notice(code, template, values, KEEP_EFFECT))
