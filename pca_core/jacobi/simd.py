"""Vector arithmetic for Numba code, on four packs of floats, single or double, at a time.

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
PACK_BYTES = 64 if "+avx512f" in get_host_cpu_features() else 32

# Numba supplies an intrinsic's first argument itself, which its type hints do not say.
intrinsic: Callable[[Any], Any] = extending.intrinsic
inlined = njit(forceinline=True, error_model="numpy")


@inlined
def lanes(matrix: Floats) -> int:
    """How many of its cells make a pack."""
    return PACK_BYTES // matrix.itemsize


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
def repeat(matrix: Floats, numbers: Floats | Four, first: int) -> Four:
    """A pack for each of numbers[first : first + 4], in the precision of `matrix`."""
    return (
        _repeat(matrix, numbers[first]),
        _repeat(matrix, numbers[first + 1]),
        _repeat(matrix, numbers[first + 2]),
        _repeat(matrix, numbers[first + 3]),
    )


@inlined
def zeros(matrix: Floats) -> Four:
    return repeat(matrix, (0.0, 0.0, 0.0, 0.0), 0)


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
    """The floats in one register."""

    def __init__(self, cell: Any) -> None:
        super().__init__(f"Pack({cell})")
        count = 8 * PACK_BYTES // cell.bitwidth
        self.cell = cell
        self.vector = ir.VectorType(
            ir.DoubleType() if cell.bitwidth == 64 else ir.FloatType(), count
        )
        self.suffix = f"v{count}f{cell.bitwidth}"


@register_model(Pack)
class _PackModel(models.PrimitiveModel):
    def __init__(self, manager: Any, pack: Pack) -> None:
        super().__init__(manager, pack, pack.vector)  # type: ignore[no-untyped-call]


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    row_start = builder.mul(args[1], builder.extract_value(matrix.shape, 1))
    cell = builder.gep(matrix.data, [builder.add(row_start, args[2])])
    return builder.bitcast(cell, Pack(signature.args[0].dtype).vector.as_pointer())


def _call(builder: Any, name: str, result: Any, args: Any, **flags: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(get_or_insert_function(builder.module, signature, name), args, **flags)


@intrinsic
def _load(_typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + lanes] of a C-ordered matrix."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return Pack(matrix.dtype)(matrix, types.intp, types.intp), emit


@intrinsic
def _store(_typing: Any, matrix: Any, row: Any, column: Any, pack: Any) -> Any:
    """matrix[row, column : column + lanes] = pack"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[3], _address(context, builder, signature, args), align=4)

    return types.void(matrix, types.intp, types.intp, pack), emit


@intrinsic
def _repeat(_typing: Any, matrix: Any, value: Any) -> Any:
    """One number in every lane."""
    kind = Pack(matrix.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pack = kind.vector(ir.Undefined)
        for lane in range(kind.vector.count):
            pack = builder.insert_element(pack, args[1], ir.IntType(32)(lane))
        return pack

    return kind(matrix, matrix.dtype), emit


@intrinsic
def _multiply_add(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.{a.suffix}", a.vector, args)

    return a(a, a, a), emit


@intrinsic
def _total(_typing: Any, pack: Any) -> Any:
    """The sum of the lanes, in any order, as a double."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name, cell = f"llvm.vector.reduce.fadd.{pack.suffix}", pack.vector.element
        total = _call(builder, name, cell, [cell(-0.0), args[0]], fastmath=("reassoc",))
        return context.cast(builder, total, pack.cell, types.float64)

    return types.float64(pack), emit
