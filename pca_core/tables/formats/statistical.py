"""SPSS and Stata files, with their labels and their declared missing values."""

import io
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.notices import N_, Nn_, Notice, Template, Value
from pca_core.tables import limits
from pca_core.tables.formats.decoding import about_encoding
from pca_core.tables.formats.frames import open_frame, with_opening
from pca_core.tables.formats.spss_weight import weight_variable
from pca_core.tables.layout import TableSource, date_out_of_range, no_rows, not_a_table, rules
from pca_core.tables.numbers import measure_anyway, tidy
from pca_core.tables.options import ReadOptions
from pca_core.tables.rule import undoing
from pca_core.tables.vocabulary import folded, names_identifier

STATISTICAL_SIGNATURE = re.compile(rb"\$FL[23]|<stata_dta>|[\x68-\x73][\x01\x02]\x01")
"""SPSS; Stata 13 and later; older Stata, which opens with its version and byte order."""
BATTERY = 3
"""This many columns with the same labels are the items of one scale."""
LABELLED_SHARE = 0.9
"""With fewer of its cells labelled, a column is a quantity with a few special values."""
_STEP = re.compile(
    r"\b((dis)?agree|(dis|un)?satisf\w+|never|rarely|sometimes|often|always|very|somewhat|slightly"
    r"|extremely|poor|good|low|high|(un)?likely|(un)?important|dong y|hai long|rat|hoan toan"
    r"|bao gio|thinh thoang|thuong xuyen)\b"
)
_NO_ANSWER = re.compile(
    r"((do ?n.?t|do not) know|dk|refus\w+|no (answer|response)|not (applicable|asked|answered)"
    r"|n/?a|missing|prefer not|khong (biet|tra loi|ap dung)|tu choi)\b"
    r"( to (answer|say)| tra loi| (value|data))?(?P<more> (?!or )\w.*)?.*"
)
_AUTOMATIC_NAME = re.compile(r"(?i)var\d+")
_OLD_STATA = re.compile(rb"[\x68-\x73]|<stata_dta><header><release>117")
"""Before Stata 14, a file did not say its encoding."""
_DATE_FORMAT = re.compile(r"%-?(?:t(?P<unit>[cCdwmqhy])|(?P<day>d))|QYR|MOYR|WKYR")
_PERIODS_IN_A_YEAR = {"w": 52, "m": 12, "q": 4, "h": 2, "y": 1}
DAY = 86_400
MIN_SCALES = 2

Labels = Mapping[Any, str]


def open_statistical(data: bytes, options: ReadOptions, numeric: Collection[str]) -> TableSource:
    """Open an SPSS or Stata file. Columns in `numeric` keep their codes, however labelled."""
    encoding = (options.encoding or "cp1252") if _OLD_STATA.match(data) else None
    frame, about = _read(data, encoding, options)
    frame.columns = frame.columns.fillna("")
    names = {
        name: tidy(label) if label and _AUTOMATIC_NAME.fullmatch(name) else name
        for name, label in zip(frame.columns, about.column_labels, strict=True)
    }
    settled = {name for name in names if names[name] in numeric}
    dated = _as_dates(frame, about, settled, options)
    numbers = [name for name, dtype in frame.dtypes.items() if dtype.kind in "fiu"]
    labels: dict[str, Labels] = {
        name: about.variable_value_labels.get(name, {}) for name in numbers
    }
    blanked, kept = Counter[str](), set[tuple[str, float]]()
    declared = [name for name in about.missing_ranges if name not in (*labels, *dated)]
    in_text = declared if rules.DECLARED_MISSING_TEXT.is_on(options.without_rules) else []
    for name in (*numbers, *in_text) if options.missing_codes else ():
        absent = _absent(frame[name], about.missing_ranges.get(name, []), labels.get(name, {}))
        if not rules.DECLARED_MISSING.is_on(options.without_rules):
            codes = pd.to_numeric(frame[name][absent], errors="coerce").dropna().unique()
            kept |= {(names[name], code) for code in codes}
        elif absent.any():
            frame[name] = frame[name].mask(absent)
            blanked[names[name]] = int(absent.sum())
    uses = Counter(frozenset(named.items()) for named in labels.values())
    nominal = [
        name
        for name, its in labels.items()
        if its
        and names[name] not in numeric
        and uses[frozenset(its.items())] < BATTERY
        and _is_nominal(frame[name], its, about.variable_measure.get(name))
    ]
    unlabelled = [name for name in numbers if not labels[name] and name not in settled]
    plain = _declared_nominal(frame, about, unlabelled, options)
    for name in (*nominal, *plain):
        words = {
            code: labels[name].get(code, f"{code:g}") for code in frame[name].dropna().unique()
        }
        frame[name] = frame[name].map(words).astype("str" if names_identifier(name) else "category")
    source = open_frame(frame.set_axis([names[name] for name in frame.columns], axis=1), options)
    groups = [names[name] for name in nominal if names[name] not in options.roles]
    if data.startswith(b"$") and (place := weight_variable(data)) is not None:
        stored = [name for name, kind in about.readstat_variable_types.items() if kind != "string"]
        source = replace(source, weights=names[stored[place]])
    notices = [*_about_missing(blanked), *_about_groups(groups)]
    for rule, taken in ((rules.DECLARED_DATES, dated), (rules.DECLARED_NOMINAL, plain)):
        if columns := tuple(names[name] for name in taken if names[name] not in options.roles):
            notices.append(rule.notice(count=len(columns), columns=columns))
    if encoding and (options.encoding or _has_accents(frame)):
        notices += about_encoding(encoding, options)
        source = replace(source, reading=replace(source.reading, encoding=encoding))
    return with_opening(replace(source, notices=tuple(notices), kept_codes=kept))


def _read(data: bytes, encoding: str | None, reading: ReadOptions) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    spss = data.startswith(b"$")
    read = pyreadstat.read_sav if spss else pyreadstat.read_dta

    def part(**options: Any) -> tuple[pd.DataFrame, Any]:
        try:
            return read(
                io.BytesIO(data), user_missing=spss, encoding=encoding and "ISO-8859-1", **options
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
            raise not_a_table() from error
        except OverflowError as error:
            raise date_out_of_range() from error

    about = part(metadataonly=True)[1]
    if not about.number_columns:
        raise no_rows()
    limits.check_cells(about.number_rows or 1, about.number_columns)
    # A compressed file need not say how many rows it has.
    unknown = limits.MAX_CELLS // about.number_columns + 1
    row_limit = 0 if about.number_rows else unknown
    frame, about = part(row_limit=row_limit)
    if encoding:
        _decode(frame, about, encoding)
    formats = about.original_variable_types
    times = [name for name in frame.columns if re.match("D?TIME", formats.get(name) or "")]
    if times and rules.LONG_DURATIONS.is_on(reading.without_rules):
        # pyreadstat gives 25:00 as one o'clock.
        seconds = part(row_limit=row_limit, usecols=times, disable_datetime_conversion=True)[0]
        for name in times:
            if formats[name].startswith("D") or seconds[name].max() >= DAY:
                frame[name] = seconds[name]
    return frame, about


def _decode(frame: pd.DataFrame, about: Any, encoding: str) -> None:
    """Decode in place the text and labels that were read a byte to a letter.

    pyreadstat's own decoding of cp1258 loses the last letter of each text.
    """

    def decoded(text: Any) -> Any:
        return text.encode("latin-1").decode(encoding, "replace") if isinstance(text, str) else text

    for name, kind in about.readstat_variable_types.items():
        if kind == "string" and name in frame:
            frame[name] = frame[name].map({text: decoded(text) for text in frame[name].unique()})
    about.column_labels = list(map(decoded, about.column_labels))
    about.variable_value_labels = {
        name: {code: decoded(label) for code, label in labels.items()}
        for name, labels in about.variable_value_labels.items()
    }


def _has_accents(frame: pd.DataFrame) -> bool:
    texts = (frame[name].dropna().unique() for name in frame.select_dtypes(exclude="number"))
    return not all(str(text).isascii() for text in chain(frame.columns, *texts))


def _as_dates(
    frame: pd.DataFrame, about: Any, settled: Collection[str], options: ReadOptions
) -> list[str]:
    """Turn the numbers that have a date's format into dates, in place, and name their columns."""
    dated = []
    for name, dtype in frame.dtypes.items():
        found = _DATE_FORMAT.match(about.original_variable_types.get(name) or "")
        if found and dtype.kind in "fiuO" and name not in settled:
            numbers = pd.to_numeric(frame[name], errors="coerce").to_numpy(float)
            if rules.DECLARED_DATES.is_on(options.without_rules) and np.isfinite(numbers).any():
                frame[name] = _dates(numbers, found["unit"] or ("d" if found["day"] else "s"))
                dated.append(name)
    return dated


@np.errstate(invalid="ignore")
def _dates(numbers: Floats, unit: str) -> pd.Series:
    """Return each period's start. Stata counts periods from 1960, and SPSS seconds from 1582."""
    if unit in _PERIODS_IN_A_YEAR:
        years, period = np.divmod(numbers, count := _PERIODS_IN_A_YEAR[unit])
        months = (years - (1970 if unit == "y" else 10)) * 12
        months, days = (months, period * 7) if unit == "w" else (months + period * 12 / count, 0)
        moments = months.astype("M8[M]") + np.asarray(days).astype("m8[D]")
    else:
        start = np.datetime64("1582-10-14" if unit == "s" else "1960-01-01")
        moments = start + numbers.astype({"s": "m8[s]", "d": "m8[D]"}.get(unit, "m8[ms]"))
    texts = np.datetime_as_string(moments, "s" if unit in "cC" else "D")
    return pd.Series(texts, dtype="str").mask(np.isnan(numbers))


def _declared_nominal(
    frame: pd.DataFrame, about: Any, unlabelled: list[str], options: ReadOptions
) -> list[str]:
    """Name the unlabelled codes that are declared nominal, in a file that tells them from scales.

    SPSS calls a column with few values nominal unasked, so the items of one scale stay numbers.
    """
    measures = about.variable_measure
    has_scales = sum(measure == "scale" for measure in measures.values()) >= MIN_SCALES
    if not (has_scales and rules.DECLARED_NOMINAL.is_on(options.without_rules)):
        return []
    nominal = frame[[name for name in unlabelled if measures.get(name) == "nominal"]]
    highest = nominal.max()[(nominal.fillna(0) % 1 == 0).all()].dropna()
    shared = Counter(highest)
    return [name for name, top in highest.items() if max(shared[top], shared[top + 1]) < BATTERY]


def _absent(column: pd.Series, ranges: list[dict[str, float]], labels: Labels) -> pd.Series:
    absent = column.isin([code for code in labels if _is_no_answer(code, labels)])
    for declared in ranges:
        absent |= column.between(declared["lo"], declared["hi"])
    return absent


def _is_no_answer(code: Any, labels: Labels) -> bool:
    """Whether label and code agree. “Refuse to buy” within a scale is an answer, as is its 1."""
    said = _NO_ANSWER.fullmatch(folded(labels[code]))
    if said is None or isinstance(code, str):
        return said is not None
    beside = (labels.get(code + step) for step in (-1, 1))
    on_scale = any(label and not _NO_ANSWER.fullmatch(folded(label)) for label in beside)
    return not (on_scale and (said["more"] or code == 1 or len(labels) == 2))


def _is_nominal(column: pd.Series, labels: Labels, measure: str | None) -> bool:
    """Whether labelled codes have no order.

    SPSS calls most columns nominal unasked, so the labels count for more than the measure.
    """
    cells = column.dropna()
    if not len(cells) or cells.isin(list(labels)).mean() < LABELLED_SHARE:
        return False
    steps = sum(bool(_STEP.search(folded(label))) or label.isdigit() for label in labels.values())
    return len(labels) <= 2 or not (measure == "ordinal" or steps >= 2)


def _about_missing(blanked: Counter[str]) -> list[Notice]:
    text = Nn_(
        "In {columns}, one cell holds a value that the file declares or labels as missing.",
        "In {columns}, {count} cells hold values that the file declares or labels as missing.",
    )
    values: dict[str, Value] = {"count": blanked.total(), "columns": tuple(blanked)}
    undo = undoing(N_("Keep them"), rules.DECLARED_MISSING)
    return [Notice("declared_missing", text, values, undo, "changed")] if blanked else []


def _about_groups(columns: list[str]) -> list[Notice]:
    text: Template = Nn_(
        "{columns} holds labelled codes without an order, so it is no measurement.",
        "{columns} hold labelled codes without an order, so they are no measurements.",
    )
    values: dict[str, Value] = {"count": len(columns), "columns": tuple(columns)}
    notice = Notice("labelled_groups", text, values, measure_anyway(columns), "changed")
    return [notice] if columns else []
