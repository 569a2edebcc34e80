"""Conditions on rows, such as "year >= 1980": their parts, and the ways to read their values."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, InputError, Notice, Remedy, Template, Value
from pca_core.tables import (
    NUMERIC_ROLES,
    PERSONAL,
    ColumnSchema,
    Schema,
    parse_dates,
    parse_period,
    plain_numbers,
    spelling_key,
)

REMOVE_FILTER = Remedy(N_("Remove the filter"), settings={"where": ()})
_OPERATOR = re.compile(r"(?=(!=|<=|>=|==|[=<>]))")
_EPOCH, _MICROSECOND = pd.Timestamp(0).as_unit("us"), pd.Timedelta(microseconds=1)


@dataclass(frozen=True)
class Condition:
    column: ColumnSchema
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str, schema: Schema) -> "Condition":
        """Split the text after the longest name of a column that an operator follows."""
        splits = [
            (text[: found.start()], found[1], text[found.end(1) :].strip())
            for found in _OPERATOR.finditer(text, 1)
        ]
        if not splits:
            problem = N_(
                "“{condition}” is no condition. Write a column, one of = != < <= > >=, and a value."
            )
            raise filter_refusal("bad_condition", problem, condition=text)
        for key in (str.strip, _folded):
            columns = {key(column.name): column for column in reversed(schema.columns)}
            for name, operator, value in reversed(splits):
                if column := columns.get(key(name)):
                    return cls(column, operator.replace("==", "="), value)
        problem = N_("The filter names a column that this table lacks: {column}.")
        raise filter_refusal("unknown_filter_column", problem, column=splits[0][0].strip())

    @property
    def names_rows(self) -> bool:
        """Whether the value may be a row's name or free text, which is not for passing on."""
        is_text = self.column.role not in (*NUMERIC_ROLES, "group", "category", "date")
        return is_text or self.column.rule == PERSONAL.name

    @property
    def names_group(self) -> bool:
        return self.operator in ("=", "!=") and self.column.role not in (*NUMERIC_ROLES, "date")

    def comparisons(self) -> Iterator["Comparison"]:
        """Yield each way in which the value and the cells can be read, the strictest first."""
        orders = (True, False) if self.column.role == "date" else ()
        periods = {day_first: parse_period(self.value, day_first) for day_first in orders}
        # The cells decide the order, even if the value then makes no sense.
        for day_first, period in periods.items() if any(periods.values()) else ():
            ends = pd.Series([period.start_time, period.end_time] if period else [pd.NaT] * 2)
            low, high = _microseconds(ends)
            yield Comparison(self, partial(_moments, day_first), low, high, day_first)
        if self.operator in ("=", "!=") and self.column.role not in NUMERIC_ROLES:
            for key in (_spelling, _folded):
                yield Comparison(self, partial(_is_text, key, key(self.value)), 1, 1)
        if np.isfinite(number := plain_numbers([self.value], self.column.decimal or ".")[0]):
            yield Comparison(self, _numbers, number, number)


@dataclass(frozen=True)
class Comparison:
    """A condition whose cells are read as numbers, and whose value is the span `low` to `high`."""

    condition: Condition
    read: Callable[[pd.Series], Floats]
    low: float
    high: float
    day_first: bool | None = None

    def cells(self, frame: pd.DataFrame) -> Floats:
        """Return the column as numbers, with NaN for a blank or unreadable cell."""
        cells = frame[self.condition.column.name]
        if self.condition.column.role in NUMERIC_ROLES:
            return np.asarray(cells, float)
        codes, distinct = pd.factorize(cells)
        numbers = np.append(self.read(pd.Series(distinct).astype("str")), np.nan)
        return np.asarray(numbers[codes])

    def holds(self, cells: Floats, operator: str = "") -> Mask:
        """Mark the cells that meet the condition. A blank meets none."""
        below, above = cells < self.low, cells > self.high
        equal = (cells >= self.low) & (cells <= self.high)
        results = {"<": below, "<=": below | equal, ">": above, ">=": above | equal}
        return (results | {"=": equal, "!=": below | above})[operator or self.condition.operator]

    def evidence(self, frame: pd.DataFrame) -> tuple[Mask, Mask, NDArray[np.intp]]:
        """Mark the rows that speak for this reading, and those that date a month's start.

        The numbers of the rows that pass come last: their sum tells two readings' rows apart.
        """
        cells, is_date = self.cells(frame), self.day_first is not None
        is_sought = self.condition.names_group or (self.read is not _numbers and not is_date)
        support = self.holds(cells, "=") if is_sought else ~np.isnan(cells)
        moments = pd.to_datetime(cells, unit="us") if is_date else None
        starts = np.zeros_like(support) if moments is None else moments.is_month_start
        return support, starts, self.holds(cells) * (frame.index.to_numpy() + 1)


def filter_refusal(code: str, template: Template, /, **values: Value) -> InputError:
    return InputError(Notice(code, template, values, REMOVE_FILTER))


def _spelling(text: str) -> str:
    return spelling_key(unicodedata.normalize("NFC", text.strip()))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()).strip("\"'`").casefold())


def _is_text(key: Callable[[str], str], sought: str, texts: pd.Series) -> Floats:
    return np.asarray(texts.map(key) == sought, float)


def _numbers(texts: pd.Series) -> Floats:
    return plain_numbers(texts.tolist())


def _moments(day_first: bool, texts: pd.Series) -> Floats:
    return _microseconds(parse_dates(texts, day_first))


def _microseconds(moments: pd.Series) -> Floats:
    return np.asarray((moments.dt.as_unit("us") - _EPOCH) / _MICROSECOND, float)
