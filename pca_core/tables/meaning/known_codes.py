"""The numbers that people and instruments write for a missing value."""

import numpy as np

from pca_core.arrays import Floats, Mask

NINES = tuple(float("9" * whole + "." + "9" * part) for whole in range(3, 10) for part in range(4))
_PLAIN_CODES = (
    *NINES,
    *(-code for code in NINES),
    *(-998, -997, -888, -777, -666, -9998, -8888, -7777, -999.25, -32767, -32768),
    *(-888.8, -6999, -7999, -9.99e8, 1e20, 1e30, -1e30, -1e34, 1e36, 9.96921e36),
    # The lowest 32-bit number, as mapping programs round it.
    *(-3.4e38, -3.402823e38, -3.4028235e38, -3.4028234663852886e38),
)
_DOUBTFUL_CODES = (-9, -9.99, -9.999, -99, -98, -88, -77, -99.9, -99.99, -99.999, 99, 99.9, 99.99)
_POWERS = tuple(10.0**power for power in range(10))


def _in_both_precisions(codes: tuple[float, ...]) -> tuple[float, ...]:
    """Many nines round up to a power of ten, and a million is an ordinary amount."""
    single = np.array(codes, np.float32).tolist()
    return tuple(dict.fromkeys((*codes, *(code for code in single if abs(code) not in _POWERS))))


PLAIN_CODES = _in_both_precisions(_PLAIN_CODES)
DOUBTFUL_CODES = _in_both_precisions(_DOUBTFUL_CODES)
"""Often real, so they need more evidence."""
ROUND_CODES = (-200, -500, -1000, -10000)
"""Without -100, which is a real change in percent."""
CUSTOMARY_CODES = frozenset(PLAIN_CODES + DOUBTFUL_CODES + ROUND_CODES)
SINGLE_PRECISION_CODES = frozenset(
    {*PLAIN_CODES, *DOUBTFUL_CODES} - {*_PLAIN_CODES, *_DOUBTFUL_CODES}
)
"""Stata's float and Parquet's float32 hold -999.9 as -999.900024."""

FAMILIES: dict[float, tuple[float, ...]] = {
    99: (98, 97, 88, 77, 66),
    999: (998, 997, 888, 777, 666),
    9999: (9998, 9997, 8888, 7777, 6666),
    99999: (99998, 99997, 88888, 77777),
    -9: (-8, -7),
    -99: (-97, -66),
}
"""Surveys tell "refused" from "do not know" by a code's relatives."""
HEAD_OF = {relative: head for head, relatives in FAMILIES.items() for relative in relatives}
MINUS_ONE = -1.0

_ALL = np.array(sorted({*CUSTOMARY_CODES, *HEAD_OF, MINUS_ONE}))


def is_code(values: Floats) -> Mask:
    return np.asarray(_ALL[np.searchsorted(_ALL[:-1], values)] == values)
