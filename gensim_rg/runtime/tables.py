"""A large dense table, a block of rows at a time: in the cache, on all threads, and open to Ctrl-C."""

from collections.abc import Callable

from .arrays import Floats
from .kernels import kernel
from .parallel import Result, run_slices
from .simd import VECTOR_SIZE, aligned_zeros, load, pack, store

_CELLS_PER_BLOCK = 1_000_000


def in_blocks(function: Callable[[slice], Result], shape: tuple[int, ...]) -> list[Result]:
    """Call `function` on ranges that cover the rows of a table of this shape, and at least once."""
    step = max(1, _CELLS_PER_BLOCK // max(shape[1], 1))
    return run_slices(function, [slice(start, start + step) for start in range(0, max(shape[0], 1), step)])


def packed_rows(table: Floats) -> Floats:
    """A float32 table whose rows are whole vectors, with each two packed into one. An odd one is doubled."""
    packed = aligned_zeros(len(table), -(-table.shape[1] // (2 * VECTOR_SIZE)) * VECTOR_SIZE)
    _pack_rows(table, packed)
    return packed


@kernel
def _pack_rows(table: Floats, packed: Floats) -> None:
    width = table.shape[1]
    for row in range(len(table)):
        for t in range(0, packed.shape[1], VECTOR_SIZE):
            first, second = row * width + 2 * t, row * width + min(2 * t + VECTOR_SIZE, width - VECTOR_SIZE)
            store(packed, row * packed.shape[1] + t, pack(load(table, first), load(table, second)))
