"""Which variable an SPSS file's cases are weighted by. pyreadstat does not say."""

import struct

_LAYOUT_CODE, _WEIGHT_INDEX, _HEADER_SIZE = 64, 76, 176
_VARIABLE_RECORD, _RECORD_SIZE = 2, 32


def weight_variable(data: bytes) -> int | None:
    """Return its place among the numeric variables of a sound file, or None if it has none."""
    order = "<" if struct.unpack_from("<i", data, _LAYOUT_CODE)[0] in (2, 3) else ">"
    # The header counts records from 1, and a text variable has one for every eight bytes.
    (wanted,) = struct.unpack_from(f"{order}i", data, _WEIGHT_INDEX)
    offset, numeric = _HEADER_SIZE, 0
    for record in range(1, wanted + 1):
        kind, width, has_label, missing_values = struct.unpack_from(f"{order}4i", data, offset)
        if kind != _VARIABLE_RECORD:
            break
        if record == wanted:
            return numeric if width == 0 else None
        numeric += width == 0
        offset += _RECORD_SIZE
        if has_label:
            offset += 4 + (struct.unpack_from(f"{order}i", data, offset)[0] + 3) // 4 * 4
        offset += 8 * abs(missing_values)
    return None
