"""The tests by which a column of numbers is no measurement.

Each returns the columns that it takes. Its docstring's first paragraph is its manual entry.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning.known_codes import is_code
from pca_core.tables.meaning.numeric_columns import NumericColumns
from pca_core.tables.meaning.patterns import looks_measured
from pca_core.tables.numbers import as_text

MIN_COUNTER_ROWS = 8
"""Fewer numbers in a row may well be doses or sizes."""
MIN_SHUFFLED_ROWS = 30
"""Fewer whole numbers may all differ by chance."""
MIN_OTHER_COLUMNS = 2

RECENT_YEARS, ANY_YEARS, COUNTED_YEARS = (1600, 2100), (1000, 2200), (1800, 2100)
PACKED_YEARS = (1900, 2099)
EPOCH_SECONDS = (6e8, 2.2e9)
"""1989 to 2039."""
SPREADSHEET_DAYS = (20_000, 60_000)
"""1954 to 2064."""

# Without a header, only long numbers that dwarf a fair number of other cells are serials.
MIN_SERIAL_COLUMNS, MIN_SERIAL_ROWS, MIN_SERIAL, MIN_SERIAL_RATIO = 6, 20, 1000, 1000
MAX_ROUND_SHARE = 0.6

MAX_CLASSES = 50
MAX_OUTCOME = 9
MIN_PAIRED_ROWS = 8
"""In fewer, two columns may pair off by chance."""
MAX_ALIKE = 2
"""More columns with one range are answers, genotypes or presences, whatever they line up with."""
MIN_LEVELS_USED = 0.7
"""The share of its range that a numbering fills, with a few numbers given up."""
MAX_IMBALANCE = 2.5
"""A design uses its levels about equally often, whereas counts of runs or visits tail off."""
COLUMNS_COMPARED = 50
MIN_STEPS = 7
"""So many go one way by chance less than once in fifty times."""
MIN_UNTIED_SHARE = 0.6
MIN_MONOTONE_SHARE = 0.9
"""The share of steps down a ranking at which the column that it ranks moves one way."""

MIN_MARKS = 3
"""One Status or Progress column is anybody's."""
_PUNCTUATION = re.compile(r"[\W_]+")


def _within(table: NumericColumns, span: tuple[float, float], unit: float = 1) -> Mask:
    return (table.stats.low >= span[0] * unit) & (table.stats.high <= span[1] * unit)


def dates(table: NumericColumns) -> Mask:
    """Years, epoch times, `20240315` and a spreadsheet's days, each under a fitting name.
    Not `hours/year`.
    """
    stats = table.stats
    years = _within(table, ANY_YEARS) & (stats.whole | (stats.low >= PACKED_YEARS[0]))
    recent = _within(table, RECENT_YEARS)
    moments = [_within(table, EPOCH_SECONDS, unit) for unit in (1, 1e3, 1e6, 1e9)]
    ends = np.array([stats.low, stats.high])
    for unit in (1, 1e2, 1e4, 1e6, 1e8):
        year, week_or_month = np.divmod(ends // unit, 100)
        packed = (year >= PACKED_YEARS[0]) & (year <= PACKED_YEARS[1]) & (week_or_month <= 53)
        moments.append(stats.whole & packed.all(axis=0))
    return (
        table.with_name(partial(vocabulary.names_year, recent=True), years & recent)
        | table.with_name(partial(vocabulary.names_year, recent=False), years & ~recent)
        | table.with_name(vocabulary.names_moment, np.logical_or.reduce(moments))
        | table.matching(vocabulary.DATE, _within(table, SPREADSHEET_DAYS))
    )


def calendar_parts(table: NumericColumns) -> Mask:
    """Month, day and hour, where they stand together or beside a year."""
    # Alone, mm is millimetres.
    longest = vocabulary.CALENDAR | ({"mm": 60} if {"DD", "dd"} & set(table.names) else {})
    small = table.whole & _within(table, (0, max(longest.values())))
    parts = table.where(
        lambda column: table.stats.high[column] <= longest[vocabulary.words(table.names[column])],
        table.with_words(longest.__contains__, small),
    )
    alone = parts.sum() == 1 and not (dates(table) | counted_years(table)).any()
    return parts & (not alone)


def named_identifiers(table: NumericColumns) -> Mask:
    """Whole numbers called `id`, `Subject`, `STT` or `Mã`, or padded with zeros.
    Not `ID (mm)`, `lipid`, or a `phone` of 0 or 1.

    Padding is seen while the cells are still text.
    """
    yes_or_no = (table.stats.low == 0) & (table.stats.high == 1) & (table.stats.count > 2)
    return table.with_name(vocabulary.names_identifier, table.whole & ~yes_or_no)


def counters(table: NumericColumns) -> Mask:
    """1, 2, 3 and so on, also afresh in each file. Not `age`, `dose`, or merely sorted numbers."""
    found = _counters(table)
    if len(table.files) > 1:
        afresh = [_counters(replace(table, stats=own)) for own in table.files]
        # A last part may be too short to prove anything.
        rising = [own.rising for own in table.files]
        found |= np.any(afresh, axis=0) & np.all(rising, axis=0)
    return found


def _counters(table: NumericColumns) -> Mask:
    """The counters of one file, or of all files together."""
    stats = table.stats
    possible = table.whole & (stats.rising | (stats.high - stats.low + 1 == stats.count))
    possible &= ~table.with_name(vocabulary.names_quantity, possible)
    return table.where(partial(_is_counter, table), possible)


def counted_years(table: NumericColumns) -> Mask:
    """Consecutive years, whatever their name."""
    stats = table.stats
    gapless = stats.rising & (stats.high - stats.low + 1 == stats.count)
    years: Mask = gapless & _within(table, COUNTED_YEARS)
    return years & counters(table) if years.any() else years


def _is_counter(table: NumericColumns, column: int) -> bool:
    stats, leads = table.stats, table.starts_table and column == 0
    count, low, high = stats.count[column], stats.low[column], stats.high[column]
    gapless = high - low + 1 == count
    shuffled = gapless and stats.total[column] == count * (low + high) / 2
    if vocabulary.names_numbering(table.names[column]) and count > 2:
        numbered = stats.rising[column] and (gapless or (leads and count >= MIN_COUNTER_ROWS))
        return bool(numbered or (shuffled and count >= MIN_COUNTER_ROWS))
    # With no other evidence, a counter must be long and leave something to analyse.
    if not gapless or count < MIN_COUNTER_ROWS or _has_few_columns(table):
        return False
    if stats.rising[column]:
        return bool(leads or (low in (0, 1) and count >= 2 * MIN_COUNTER_ROWS))
    if not (leads and shuffled and low in (0, 1) and count >= MIN_SHUFFLED_ROWS):
        return False
    # Several columns that each hold 1 to n are rankings.
    return bool(np.count_nonzero((stats.low == low) & (stats.high == high)) == 1)


def _has_few_columns(table: NumericColumns) -> bool:
    return bool(np.count_nonzero(table.stats.count) <= MIN_OTHER_COLUMNS)


def _first(table: NumericColumns) -> Mask:
    return np.asarray(table.undecided & (np.arange(len(table.names)) == 0) & table.starts_table)


def blank_corner(table: NumericColumns) -> Mask:
    """A first column without a name, as R and pandas write their row names."""
    return _first(table) & (any(table.names) and not table.names[0])


def saved_row_names(table: NumericColumns) -> Mask:
    """`X` or `Unnamed: 0.1` at the front, with no value twice. Not `X` beside `Y`."""
    names = set(takewhile(vocabulary.SAVED_ROW_NAMES.fullmatch, table.header)) - {""}
    # Beside a Y, X is a position.
    if "Y" in table.names:
        names.discard("X")

    def all_differ(column: int) -> bool:
        values = table.values(column)
        shuffled = len(values) >= MIN_SHUFFLED_ROWS and len(np.unique(values)) == len(values)
        return bool(table.stats.rising[column] or shuffled)

    full = table.whole & (table.stats.count == table.stats.rows) & (table.stats.low >= 0)
    long = table.stats.rows >= MIN_COUNTER_ROWS
    return table.where(all_differ, table.with_name(names.__contains__, full & long))


def serials(table: NumericColumns) -> Mask:
    """Without a header, a first column of long unrounded numbers that dwarfs five others."""
    stats, first = table.stats, _first(table) & table.whole
    if any(table.header) or not first.any():
        return np.zeros_like(first)
    if len(first) < MIN_SERIAL_COLUMNS or stats.count[0] < max(stats.rows, MIN_SERIAL_ROWS):
        return np.zeros_like(first)
    others = np.fmax.reduce(np.fmax(stats.high[1:], -stats.low[1:]))
    long = stats.low[0] >= MIN_SERIAL and stats.high[0] > MIN_SERIAL_RATIO * max(others, 100)
    return first & bool(long and np.mean(table.head[0] % 10 == 0) < MAX_ROUND_SHARE)


def stray_cells(table: NumericColumns) -> Mask:
    """A mostly empty column without a name, such as someone's side calculation."""
    sparse = (table.stats.count * 2 < table.stats.rows) & any(table.header)
    return table.with_name(lambda name: not name, sparse)


def classes(table: NumericColumns) -> Mask:
    """A few whole numbers called `class`, `outcome` or `batch`. Not a `target` that is a price."""
    stats = table.stats
    low, high, span = stats.low, stats.high, stats.high - stats.low
    few = table.whole & (span > 0) & (span < np.minimum(MAX_CLASSES, stats.count))
    digits = table.whole & (np.abs(low) <= 1) & (span > 0) & (high <= MAX_OUTCOME)
    repeated = table.whole & (low == 1) & (span > 0) & (high <= stats.count / 2)
    return (
        table.matching(vocabulary.CLASS, few)
        | table.matching(vocabulary.OUTCOME, digits)
        | table.matching(vocabulary.UNIT_OF_STUDY, repeated)
    )


def class_codes(table: NumericColumns) -> Mask:
    """Consecutive small numbers called `labels`, `sex` or `region`. Not `hours in class`."""
    stats = table.stats
    low = np.fmin(stats.inner_low, np.fmax(stats.low, 0))
    small = table.whole & (low <= 1) & (low >= 0) & (stats.inner_high <= MAX_CLASSES)
    named = table.matching(vocabulary.KIND, small & (stats.high > stats.low))
    # Among their like, "blood type" and "working class" are items or shares.
    return table.where(partial(_is_level_code, table), named) & _are_minority(table, named)


def _is_level_code(table: NumericColumns, column: int) -> bool:
    """Whether most numbers of the range occur, and each twice on average."""
    values = table.values(column)
    levels = np.unique(values[~is_code(values) | (values == -1)])
    return len(levels) <= len(values) / 2 and _are_consecutive(levels)


def _are_consecutive(levels: Floats) -> bool:
    return len(levels) > 1 and bool(len(levels) > MIN_LEVELS_USED * np.ptp(levels))


def _are_minority(table: NumericColumns, columns: Mask) -> bool:
    return bool(columns.sum() * 2 <= np.count_nonzero(table.stats.count))


def design(table: NumericColumns) -> Mask:
    """A `Judge`, or an evenly used `Session` or `Order`. Not `Judge 1` or `sessions`."""
    stats = table.stats
    from_one = table.whole & (stats.low >= 0) & (stats.low <= 1) & (stats.high > stats.low)

    def is_numbering(column: int) -> bool:
        levels, uses = np.unique(table.values(column), return_counts=True)
        return _are_consecutive(levels) and uses.max() <= MAX_IMBALANCE * np.median(uses)

    numbered = table.where(is_numbering, table.matching(vocabulary.DESIGN, from_one))
    return numbered | table.matching(vocabulary.ASSESSOR, table.whole & (stats.low >= 0))


def copies_of_text(table: NumericColumns) -> Mask:
    """A numbering that pairs off with a text column. Not a dose, or one of many like items."""
    stats, found = table.stats, np.zeros_like(table.whole)
    span = stats.high - stats.low
    possible = table.whole & (span > 0) & (stats.count >= MIN_PAIRED_ROWS)
    identifiers = named_identifiers(table)
    named = np.flatnonzero(identifiers)[:COLUMNS_COMPARED].tolist()
    texts = {**table.texts, **{table.names[each]: as_text(table.head[each]) for each in named}}
    possible &= ~identifiers
    if not (texts and possible.any()):
        return found
    _, kind, alike = np.unique(stats.low + 1j * stats.high, return_inverse=True, return_counts=True)
    numbering = possible & (stats.low >= 0) & (stats.low <= 1) & (alike[kind] <= MAX_ALIKE)
    numbering &= ~table.with_name(vocabulary.names_quantity, numbering)
    coded = table.matching(vocabulary.CODED, possible)
    for name, text in list(texts.items())[:COLUMNS_COMPARED]:
        levels = pc.count_distinct(text).as_py()
        if not 1 < levels <= len(text) / 2:
            continue
        # A dose of 10, 20 or 50 also pairs off with low, medium and high, but is no numbering.
        asked = numbering & (span <= levels) & (span >= levels - 2)
        asked |= table.with_words(_starts_with(name), coded)
        if asked.any():
            places = pc.index_in(text, pc.unique(text).drop_null()).cast(pa.float64())
            words = places.to_numpy(zero_copy_only=False)
            found |= table.where(partial(_is_one_to_one, table, words), asked)
    return found


def _starts_with(name: str) -> Callable[[str], object]:
    return re.compile(re.escape(vocabulary.words(name) or name)).match


def _is_one_to_one(table: NumericColumns, words: Floats, column: int) -> bool:
    both = ~np.isnan(words + table.head[column])
    numbers, words = table.head[column][both], words[both]
    pairs = len(np.unique(words + 1j * numbers))
    enough = pairs > 1 and len(numbers) >= max(MIN_PAIRED_ROWS, 2 * pairs)
    return enough and pairs == len(np.unique(words)) == len(np.unique(numbers))


def ranks(table: NumericColumns) -> Mask:
    """A `Rank`, or a `Position` that follows another column, unless most columns are ranks."""
    stats = table.stats
    places = (stats.low >= 1) & (stats.high > 2) & (stats.low * 2 % 1 == 0)
    places &= stats.high * 2 % 1 == 0
    named = table.matching(vocabulary.RANK, places)
    named = table.where(lambda column: not (table.values(column) * 2 % 1).any(), named)
    named &= ~table.where(partial(looks_measured, table), named & table.whole & (stats.low > 2))
    perhaps = table.matching(vocabulary.PLACE, places & table.whole & (stats.low == 1))
    found = named | table.where(partial(_orders_another, table), perhaps)
    return found & _are_minority(table, found)


def _orders_another(table: NumericColumns, column: int) -> bool:
    """Whether another column steadily rises or falls as this one counts up."""
    others = np.delete(table.head[:COLUMNS_COMPARED], np.s_[column : column + 1], axis=0)
    # Rankings may follow one another down the file, or one may be in any order.
    for order in (np.arange(table.head.shape[1]), np.argsort(table.head[column], kind="stable")):
        counts_up = np.diff(table.head[column, order]) == 1
        # A score has many ties, and follows the row numbers of a table that is sorted by it.
        if counts_up.mean() < MIN_UNTIED_SHARE:
            continue
        steps = np.diff(others[:, order], axis=1)[:, counts_up]
        moves = np.array([(steps > 0).sum(axis=1), (steps < 0).sum(axis=1)])
        if (
            moves.max(axis=0) >= np.maximum(MIN_MONOTONE_SHARE * moves.sum(axis=0), MIN_STEPS)
        ).any():
            return True
    return False


def coordinates(table: NumericColumns) -> Mask:
    """Latitude with longitude, or easting with northing.

    Only in pairs: a latitude alone is a gradient, and "long" may be a jump.
    """
    size = np.fmax(-table.stats.inner_low, table.stats.inner_high)
    found = np.zeros_like(table.whole)
    for north, east in (
        (
            table.matching(vocabulary.LATITUDE, size <= 90),
            table.matching(vocabulary.LONGITUDE, size <= 360),
        ),
        (
            table.matching(vocabulary.NORTHING, size > 0),
            table.matching(vocabulary.EASTING, size > 0),
        ),
    ):
        if north.any() and east.any():
            found |= north | east
    # The landmarks of a shape are its measurements.
    return found & _are_minority(table, found)


@dataclass(frozen=True)
class ProgramColumns:
    """What a program adds to its files. Names are in lower case, without spaces or punctuation."""

    name: str
    marks: str
    """The names by which its files are recognised."""
    own: str
    """A pattern for the numeric columns that it adds."""
    is_survey: bool = True


PROGRAMS = (
    ProgramColumns(
        "Qualtrics",
        "responseid recordeddate durationinseconds distributionchannel userlanguage finished "
        "locationlatitude externalreference recipientemail startdate",
        r"status|responsetype|progress|durationinseconds|finished|location(lat|long)itude"
        r"|locationaccuracy|external(data)?reference|q(recaptcha|relevantid|totalduration).*"
        r"|.*(firstclick|lastclick|pagesubmit|clickcount)|sc\d+",
    ),
    ProgramColumns(
        "LimeSurvey",
        "submitdate lastpage startlanguage seed datesubmitted datestamp",
        r"lastpage|seed|interviewtime|totaltime|(group|question)time.*|.*\dtime",
    ),
    ProgramColumns(
        "SoSci Survey",
        "questnnr started lastdata lastpage maxpage timesum",
        r"case|serial|time(\d+|sum|rsi)|degtime|finished|qviewer|(last|max)page|missing|missrel",
    ),
    ProgramColumns(
        "KoboToolbox",
        "uuid submissiontime validationstatus submittedby metainstanceid",
        r"index|version|deviceid|.*(latitude|longitude|altitude|precision)",
    ),
    ProgramColumns(
        "SurveyCTO",
        "submissiondate starttime endtime deviceid formdefversion instanceid",
        r"duration|formdefversion|deviceid|.*(latitude|longitude|altitude|accuracy)",
    ),
    ProgramColumns(
        "Microsoft Forms",
        "starttime completiontime email lastmodifiedtime totalpoints",
        r"totalpoints",
    ),
    ProgramColumns("PLINK", "fid iid pat mat phenotype", r"fid|iid|pat|mat|sex|phenotype", False),
)
COLUMNS_AT_EACH_END = 50
"""Programs put the names that mark them before or after the answers."""


def program_columns(table: NumericColumns) -> Mask:
    """What Qualtrics, LimeSurvey, SoSci Survey, KoboToolbox, SurveyCTO, Microsoft Forms and PLINK
    add, once three names mark the file as theirs.
    """
    patterns = [program.own for program in programs_of(table.header)]
    if not patterns:
        return np.zeros_like(table.whole)
    own = re.compile("|".join(patterns))
    return table.with_name(lambda name: own.fullmatch(_squeezed(name)), table.undecided)


def programs_of(header: Sequence[str]) -> list[ProgramColumns]:
    """The programs whose marks are among these names."""
    names = set(map(_squeezed, (*header[:COLUMNS_AT_EACH_END], *header[-COLUMNS_AT_EACH_END:])))
    return [program for program in PROGRAMS if len(names & set(program.marks.split())) >= MIN_MARKS]


def _squeezed(name: str) -> str:
    return _PUNCTUATION.sub("", name.lower())
