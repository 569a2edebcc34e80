"""Vector arithmetic for Numba code, on four packs of LANES floats at a time.

Numba's own vectorizer gives up on a loop that writes eight rows of one array, since it cannot tell
that they do not overlap. LLVM lowers these types to whatever vector instructions the processor has.
Nothing here checks bounds: callers pad their rows to whole packs.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, njit, types
from numba.core.cgutils import get_or_insert_function
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, register_model

from pca_core.arrays import Floats

Four: TypeAlias = tuple[Any, Any, Any, Any]

# A pack wider than a register would push the sums out to memory.
LANES = 8 if "+avx512f" in get_host_cpu_features() else 4
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)

# Numba supplies an intrinsic's first argument itself, which its type hints do not say.
intrinsic: Callable[[Any], Any] = extending.intrinsic
inlined = njit(forceinline=True, error_model="numpy")


@inlined
def load(matrix: Floats, rows: Four, column: int) -> Four:
    a, b, c, d = rows
    return (
        _load(matrix, a, column),
        _load(matrix, b, column),
        _load(matrix, c, column),
        _load(matrix, d, column),
    )


@inlined
def store(matrix: Floats, rows: Four, column: int, packs: Four) -> None:
    _store(matrix, rows[0], column, packs[0])
    _store(matrix, rows[1], column, packs[1])
    _store(matrix, rows[2], column, packs[2])
    _store(matrix, rows[3], column, packs[3])


@inlined
def repeat(numbers: Floats | Four, first: int) -> Four:
    """A pack for each of numbers[first : first + 4]."""
    return (
        _repeat(numbers[first]),
        _repeat(numbers[first + 1]),
        _repeat(numbers[first + 2]),
        _repeat(numbers[first + 3]),
    )


@inlined
def zeros() -> Four:
    return repeat((0.0, 0.0, 0.0, 0.0), 0)


@inlined
def multiply_add(a: Four, b: Four, c: Four) -> Four:
    return (
        _multiply_add(a[0], b[0], c[0]),
        _multiply_add(a[1], b[1], c[1]),
        _multiply_add(a[2], b[2], c[2]),
        _multiply_add(a[3], b[3], c[3]),
    )


@inlined
def totals(packs: Four) -> Four:
    return _total(packs[0]), _total(packs[1]), _total(packs[2]), _total(packs[3])


@inlined
def cycled(four: Four) -> Four:
    return four[1], four[2], four[3], four[0]


class Pack(types.Type):
    """LANES floats in one register."""


@register_model(Pack)
class _PackModel(models.PrimitiveModel):
    def __init__(self, manager: Any, pack: Pack) -> None:
        super().__init__(manager, pack, _VECTOR)  # type: ignore[no-untyped-call]


_PACK = Pack("Pack")


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    row_start = builder.mul(args[1], builder.extract_value(matrix.shape, 1))
    cell = builder.gep(matrix.data, [builder.add(row_start, args[2])])
    return builder.bitcast(cell, _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, args: Any, **flags: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(get_or_insert_function(builder.module, signature, name), args, **flags)


@intrinsic
def _load(_typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + LANES] of a C-ordered float64 matrix."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _PACK(matrix, types.intp, types.intp), emit


@intrinsic
def _store(_typing: Any, matrix: Any, row: Any, column: Any, pack: Any) -> Any:
    """matrix[row, column : column + LANES] = pack"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[3], _address(context, builder, signature, args), align=8)

    return types.void(matrix, types.intp, types.intp, _PACK), emit


@intrinsic
def _repeat(_typing: Any, value: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pack = _VECTOR(ir.Undefined)
        for lane in range(LANES):
            pack = builder.insert_element(pack, args[0], ir.IntType(32)(lane))
        return pack

    return _PACK(types.float64), emit


@intrinsic
def _multiply_add(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{LANES}f64", _VECTOR, args)

    return _PACK(_PACK, _PACK, _PACK), emit


@intrinsic
def _total(_typing: Any, pack: Any) -> Any:
    """The sum of the lanes, in any order."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name, start = f"llvm.vector.reduce.fadd.v{LANES}f64", _VECTOR.element(-0.0)
        return _call(builder, name, _VECTOR.element, [start, args[0]], fastmath=("reassoc",))

    return types.float64(_PACK), emit
