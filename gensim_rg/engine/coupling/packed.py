"""Chains of sparse products on 64 columns at a time, which are rounded to bfloat16 before each.

Such products wait for the memory, so half the bytes take half the time. Each factor is off by up to 0.4%,
and sums are in float32.
"""

from collections.abc import Sequence

import numpy as np

from ...runtime.arrays import Floats, Sparse
from ...runtime.kernels import kernel
from ...runtime.parallel import checkpoint
from ...runtime.simd import (
    VECTOR_SIZE,
    aligned_zeros,
    load,
    local_vectors,
    multiply_add,
    pack,
    prefetch,
    splat,
    store,
    unpack,
)
from ...runtime.tables import packed_rows
from .panels import PANEL, Cells

WIDE_PANEL = 2 * PANEL
_AHEAD = 80  # cells, whose rows of the panel are asked of the memory before they are needed


def rounded_product(matrices: Sequence[Sparse], block: Floats) -> Floats:
    """The product of the `matrices` and a block of at most `WIDE_PANEL` columns, filled up with zeros."""
    if block.shape[1] < WIDE_PANEL:
        block = np.pad(block, ((0, 0), (0, WIDE_PANEL - block.shape[1])))
    panel = packed_rows(np.ascontiguousarray(block, np.float32))
    for place, matrix in reversed(list(enumerate(matrices))):
        checkpoint()
        factor, panel = panel, aligned_zeros(matrix.shape[0], PANEL if place else WIDE_PANEL)
        _multiply((matrix.indptr, matrix.indices, matrix.data), factor, panel)
    return panel


@kernel
def _multiply(cells: Cells, panel: Floats, out: Floats) -> None:
    """`out` is packed too, unless it has room for float32."""
    (bounds, columns, values), sums = cells, local_vectors()
    for row in range(len(out)):
        for k in range(4):
            sums[k] = splat(0)
        for i in range(np.int64(bounds[row]), bounds[row + 1]):
            value, start = splat(values[np.uint64(i)]), columns[np.uint64(i)] * PANEL
            coming = columns[np.uint64(min(i + _AHEAD, len(columns) - 1))] * PANEL
            for k in range(2):
                prefetch(panel, coming + k * VECTOR_SIZE)
                first, second = unpack(load(panel, start + k * VECTOR_SIZE))
                sums[2 * k] = multiply_add(value, first, sums[2 * k])
                sums[2 * k + 1] = multiply_add(value, second, sums[2 * k + 1])
        if out.shape[1] == PANEL:
            for k in range(2):
                store(out, row * PANEL + k * VECTOR_SIZE, pack(sums[2 * k], sums[2 * k + 1]))
        else:
            for k in range(4):
                store(out, row * WIDE_PANEL + k * VECTOR_SIZE, sums[k])
