"""Sixteen float32 values as one SIMD operand inside kernels.

LLVM's own vectoriser sends loops as short as a row of topics to its scalar remainder. These
operations compile to whatever vector width the processor has.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic, models, overload, register_model

from .arrays import Floats

VECTOR_SIZE = 16
SEARCH_SIZE = 64  # 16-bit integers that `lanes_equal` compares at once
_FEATURES = config.CPU_FEATURES  # type: ignore[attr-defined]
if _FEATURES is None:
    _FEATURES = codegen.get_host_cpu_features()
VECTOR_REGISTERS = 32 if "+avx512f" in _FEATURES else 8  # how many of these vectors the processor holds
HAS_FAST_PAIRS = "+avx2" in _FEATURES  # whether `multiply_pairs` beats two of `multiply_add`
_INDEX = ir.IntType(32)
_VECTOR, _BITS = ir.VectorType(ir.FloatType(), VECTOR_SIZE), ir.VectorType(_INDEX, VECTOR_SIZE)


def aligned_zeros(*shape: int) -> Floats:
    """A float32 array that starts on a cache line."""
    memory = np.zeros(math.prod(shape) + VECTOR_SIZE, np.float32)
    start = -memory.ctypes.data // memory.itemsize % VECTOR_SIZE
    return memory[start : start - VECTOR_SIZE].reshape(shape)


def padded(matrix: Floats) -> Floats:
    """A float32 copy whose rows start on cache lines and are filled with zeros to whole vectors."""
    rows = aligned_zeros(len(matrix), -(-matrix.shape[1] // VECTOR_SIZE) * VECTOR_SIZE)
    rows[:, : matrix.shape[1]] = matrix
    return rows


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Float32Vector")


_vector = _VectorType()
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, len(order)), order))


def _load(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, array, *args)
        if array.dtype != types.int16:
            return builder.load(address, align=4)
        shorts = builder.bitcast(address, ir.VectorType(ir.IntType(16), VECTOR_SIZE).as_pointer())
        return builder.sitofp(builder.load(shorts, align=2), _VECTOR)

    return _vector(array, types.int64), emit


def _store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=4)
        return context.get_dummy_value()

    return types.none(array, types.int64, _vector), emit


def _splat(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _shuffle(builder, builder.insert_element(_VECTOR(None), args[0], _INDEX(0)), [0] * VECTOR_SIZE)

    return _vector(types.float32), emit


def _multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.fmuladd.v16f32"), args)

    return _vector(_vector, _vector, _vector), emit


def _multiply_pairs(_: Any, left: Any, right: Any, addend: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        short, long = (ir.VectorType(ir.IntType(bits), 2 * VECTOR_SIZE) for bits in (16, 32))
        products = builder.mul(*(builder.sext(builder.bitcast(each, short), long) for each in args[:2]))
        even, odd = (_shuffle(builder, products, list(range(i, 2 * VECTOR_SIZE, 2))) for i in (0, 1))
        return builder.bitcast(builder.add(builder.add(even, odd), builder.bitcast(args[2], _BITS)), _VECTOR)

    return _vector(_vector, _vector, _vector), emit


def _from_integers(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sitofp(builder.bitcast(args[0], _BITS), _VECTOR)

    return _vector(_vector), emit


def _every(number: int) -> Any:
    return _BITS([number] * VECTOR_SIZE)


def _pack(_: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        low, high = (builder.add(builder.bitcast(each, _BITS), _every(1 << 15)) for each in args)
        both = builder.or_(builder.lshr(low, _every(16)), builder.and_(high, _every(-1 << 16)))
        return builder.bitcast(both, _VECTOR)

    return _vector(_vector, _vector), emit


def _unpack(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(args[0], _BITS)
        both = builder.shl(bits, _every(16)), builder.and_(bits, _every(-1 << 16))
        return context.make_tuple(builder, signature.return_type, [builder.bitcast(x, _VECTOR) for x in both])

    return types.UniTuple(_vector, 2)(_vector), emit


def _folded(builder: Any, vector: Any, combine: Any) -> Any:
    half = VECTOR_SIZE // 2
    while half:
        low, high = (_shuffle(builder, vector, list(range(start, start + half))) for start in (0, half))
        vector, half = combine(low, high), half // 2
    return builder.extract_element(vector, _INDEX(0))


def _total(_: Any, vector: Any) -> Any:
    return types.float32(_vector), lambda _, builder, __, args: _folded(builder, args[0], builder.fadd)


def _largest(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _folded(builder, args[0], lambda a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))

    return types.float32(_vector), emit


def _where_greater(_: Any, left: Any, right: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return _vector(_vector, _vector, _vector, _vector), emit


def _running_sum(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for step in (1, 2, 4, 8):
            shift = ir.VectorType(_INDEX, VECTOR_SIZE)(
                list(range(VECTOR_SIZE - step, 2 * VECTOR_SIZE - step))
            )
            sums = builder.fadd(sums, builder.shuffle_vector(_VECTOR(None), sums, shift))
        return sums

    return _vector(_vector), emit


def _count_at_most(_: Any, vector: Any, bounds: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<=", *args), ir.IntType(VECTOR_SIZE))
        return builder.zext(builder.ctpop(bits), ir.IntType(64))

    return types.int64(_vector, _vector), emit


def _lanes_at_most(_: Any, vector: Any, bounds: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<=", *args), ir.IntType(VECTOR_SIZE))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(_vector, _vector), emit


def _lanes_equal(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.VectorType(ir.IntType(16), SEARCH_SIZE)
        address = builder.bitcast(_address(context, builder, array, *args[:2]), kind.as_pointer())
        wanted = _shuffle(builder, builder.insert_element(kind(None), args[2], _INDEX(0)), [0] * SEARCH_SIZE)
        are_equal = builder.icmp_signed("==", builder.load(address, align=2), wanted)
        return builder.bitcast(are_equal, ir.IntType(SEARCH_SIZE))

    return types.int64(array, types.int64, types.int16), emit


def _lowest_bit(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], cgutils.false_bit)


def _prefetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, array, *args)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INDEX(0), _INDEX(3), _INDEX(1)])  # to read, to keep, as data

    return types.none(array, types.int64), emit


def _local_integers(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once(builder, ir.IntType(64), size=VECTOR_SIZE)

    return types.CPointer(types.int64)(), emit


def _local_vectors(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once(builder, _VECTOR, size=VECTOR_SIZE)

    return types.CPointer(_vector)(), emit


def _vectors_in(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _address(context, builder, array, *args)

    return types.CPointer(_vector)(array, types.int64), emit


def _define_operator(operation: Any, instruction: str) -> None:
    def typed(_: Any, left: Any, right: Any) -> Any:
        return _vector(_vector, _vector), lambda _, builder, __, args: getattr(builder, instruction)(*args)

    apply: Any = intrinsic(typed)
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _vector else None)


load: Any = intrinsic(_load)  # load(array of float32 or int16, flat offset) -> vector
store: Any = intrinsic(_store)  # store(array, flat offset, vector)
splat: Any = intrinsic(_splat)  # splat(number) -> vector
multiply_add: Any = intrinsic(_multiply_add)  # multiply_add(a, b, c) -> a * b + c
multiply_pairs: Any = intrinsic(_multiply_pairs)  # likewise for two int16 in each lane, into an int32
from_integers: Any = intrinsic(_from_integers)  # from_integers(those int32) -> vector
pack: Any = intrinsic(_pack)  # pack(a, b) -> both in one vector, rounded to bfloat16
unpack: Any = intrinsic(_unpack)  # unpack(packed) -> a, b
total: Any = intrinsic(_total)  # total(vector) -> number
largest: Any = intrinsic(_largest)  # largest(vector) -> number
where_greater: Any = intrinsic(_where_greater)  # where_greater(a, b, c, d) -> c where a > b, else d
running_sum: Any = intrinsic(_running_sum)  # running_sum(vector) -> the sum up to and including each element
count_at_most: Any = intrinsic(_count_at_most)  # count_at_most(vector, bounds) -> how many are
lanes_at_most: Any = intrinsic(_lanes_at_most)  # lanes_at_most(vector, bounds) -> a bit for each that is
lanes_equal: Any = intrinsic(_lanes_equal)  # lanes_equal(16-bit array, offset, number) -> a bit for each
lowest_bit: Any = intrinsic(_lowest_bit)  # lowest_bit(bits) -> the place of the first that is set
prefetch: Any = intrinsic(_prefetch)  # prefetch(array, flat offset) starts to bring it into the cache
local_integers: Any = intrinsic(_local_integers)  # 16 integers on the stack, which can stay in registers
local_vectors: Any = intrinsic(_local_vectors)  # likewise 16 vectors
vectors_in: Any = intrinsic(_vectors_in)  # vectors_in(aligned array, flat offset) -> indexed like those
_define_operator(operator.add, "fadd")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
