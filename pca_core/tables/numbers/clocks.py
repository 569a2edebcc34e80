"""Times written in several parts, such as 4:45.60 and 1h 30m, and their seconds."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats

SHORT, LONG, LAP, SPAN = "m:ss", "h:mm:ss", "m:ss.cc", "h m s"
"""The ways to write them. A column's notation keeps these as it keeps units."""
SECONDS = {"d": 86_400.0, "h": 3600.0, "m": 60.0, "s": 1.0}
TIME_UNITS = {
    "d": r"days?|d|ngày",
    "h": r"hours?|hrs?|h|giờ|tiếng",
    "m": r"minutes?|mins?|m|phút|ph|p",
    "s": r"seconds?|secs?|s|giây",
}
_FRACTION = r"\d+(?:[.,]\d+)?"
# Both Python and Arrow read these patterns.
_COLONS = r"^(?:(?P<d>\d+) days?,? )?(?:(?P<h>\d{1,3}):)?(?P<m>\d{1,3}):(?P<s>\d\d(?:[.,]\d+)?)$"
_PRIMES = rf"^(?P<m>\d+)['′’] ?(?P<s>{_FRACTION})(?:\x22|″|''|”)$"
_HOUR_AND_MINUTES = r"(?i)^(?P<h>\d\d?) ?h ?(?P<m>\d\d)$"
_LETTERED = "(?i)^(?:PT)?{}$".format(
    "".join(rf"(?:(?P<{unit}>{_FRACTION}) ?(?:{names}),? ?)?" for unit, names in TIME_UNITS.items())
)


def clock_unit(text: str) -> str | None:
    """Return how the text writes a time, if it does. "45 min" is only a number with a unit."""
    if found := re.match(_COLONS, text):
        if found["d"]:
            return SPAN
        return LONG if found["h"] else SHORT if found["s"].isdigit() else LAP
    if re.match(_HOUR_AND_MINUTES, text):
        return LONG
    if found := re.match(_LETTERED, text):
        parts = sum(part is not None for part in found.groups())
        return SPAN if parts > (0 if text.startswith("PT") else 1) else None
    # With no fraction, 5'11" is more often a height.
    found = re.match(_PRIMES, text)
    return LAP if found and not found["s"].isdigit() else None


def seconds_of(cells: pa.Array) -> Floats:
    """Return the cells in seconds; infinite where one is no time, as the ratio 30:70 is not."""
    seconds = np.full(len(cells), np.inf)
    left = np.arange(len(cells))
    for pattern in (_COLONS, _HOUR_AND_MINUTES, _LETTERED, _PRIMES):
        found = pc.extract_regex(cells.take(left), pattern)
        matched = np.asarray(found.is_valid())
        found = found.filter(matched)
        parts = {field.name: _numbers(found.field(field.name)) for field in found.type}
        total = np.sum([SECONDS[name] * part for name, part in parts.items()], axis=0)
        if pattern == _COLONS:
            total[(parts["s"] >= 60) | ((parts["h"] > 0) & (parts["m"] >= 60))] = np.inf
        seconds[left[matched]] = total
        if not len(left := left[~matched]):
            break
    return seconds


def _numbers(texts: pa.Array) -> Floats:
    written = pc.replace_substring(pc.utf8_lpad(texts, 1, "0"), ",", ".")
    return np.asarray(pc.cast(written, pa.float64()))
