"""Documents times 32 columns at a time, so that the columns stay in the cache and the sums in registers.

Each sum is taken in one fixed order, so neither slices nor tiles change a result.
"""

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from ...runtime.simd import (
    VECTOR_REGISTERS,
    VECTOR_SIZE,
    aligned_zeros,
    from_integers,
    largest,
    load,
    local_integers,
    local_vectors,
    multiply_add,
    multiply_pairs,
    prefetch,
    splat,
    store,
    where_greater,
)

Cells = tuple[Integers, Integers, Floats]  # of a CSR matrix: the bounds of its rows, columns and values

PANEL = 2 * VECTOR_SIZE
WHOLE_LENGTH = 32_000  # of a vector of int16 at most, so that any dot product fits an int32
_TILE = 8 if VECTOR_REGISTERS > 16 else 2  # documents at a time, with two vectors of sums each
_LANES = np.arange(VECTOR_SIZE, dtype=np.float32)


def column_panels(block: Floats) -> Floats:
    """The block as (panels, rows, 32), filled up with zeros."""
    panels = aligned_zeros(-(-block.shape[1] // PANEL), len(block), PANEL)
    for panel, first in zip(panels, range(0, block.shape[1], PANEL), strict=True):
        panel[:, : block.shape[1] - first] = block[:, first : first + PANEL]
    return panels


def direction_panels(sums: Floats, in_pairs: bool = False) -> Floats:
    """The rows of `sums` at length 1, as the columns of (panels, dimensions, 32).

    `in_pairs`, they have length `WHOLE_LENGTH`, and each cell holds two dimensions as int16.
    """
    lengths = np.maximum(np.sqrt(np.einsum("tm,tm->t", sums, sums)), 1e-20)[:, None]
    if in_pairs:
        return column_panels(np.rint(sums * (WHOLE_LENGTH / lengths)).astype(np.int16).view(np.float32).T)
    return column_panels((sums / lengths).T)


@kernel
def dense_products(points: Floats, rows: Integers, panels: Floats, out: Floats, in_pairs: bool) -> None:
    """`out` = `points[rows]` @ the panels side by side. Pairs of int16 go twice as fast."""
    sums, starts, depth, last = local_vectors(), local_integers(), points.shape[1], len(rows) - 1
    cells, unit = points.reshape(points.size), splat(1 / WHOLE_LENGTH)
    for first in range(0, len(rows), _TILE):
        for i in range(_TILE):
            starts[i] = rows[np.uint64(min(first + i, last))] * depth
        for panel in range(len(panels)):
            for i in range(2 * _TILE):
                sums[i] = splat(0)
            for m in range(depth):
                coming = rows[np.uint64(min(first + _TILE + m % _TILE, last))]
                prefetch(points, coming * depth + m)
                start = (panel * depth + m) * PANEL
                low, high = load(panels, start), load(panels, start + VECTOR_SIZE)
                if in_pairs:
                    for i in range(_TILE):
                        value = splat(cells[np.uint64(starts[i] + m)])
                        sums[2 * i] = multiply_pairs(value, low, sums[2 * i])
                        sums[2 * i + 1] = multiply_pairs(value, high, sums[2 * i + 1])
                else:
                    for i in range(_TILE):
                        value = splat(cells[np.uint64(starts[i] + m)])
                        sums[2 * i] = multiply_add(value, low, sums[2 * i])
                        sums[2 * i + 1] = multiply_add(value, high, sums[2 * i + 1])
            for i in range(2 * _TILE):
                start = min(first + i // 2, last) * out.shape[1] + panel * PANEL + i % 2 * VECTOR_SIZE
                store(out, start, from_integers(sums[i]) * unit if in_pairs else sums[i])


@kernel
def sparse_products(cells: Cells, rows: Integers, panels: Floats, out: Floats) -> None:
    """The same for the rows of a CSR matrix."""
    bounds, columns, values = cells
    for panel in range(len(panels)):
        for place in range(len(rows)):
            low = high = splat(0)
            for i in range(np.uint32(bounds[rows[place]]), np.uint32(bounds[rows[place] + 1])):
                value, start = splat(values[i]), (panel * panels.shape[1] + columns[i]) * PANEL
                low = multiply_add(value, load(panels, start), low)
                high = multiply_add(value, load(panels, start + VECTOR_SIZE), high)
            store(out, place * out.shape[1] + panel * PANEL, low)
            store(out, place * out.shape[1] + panel * PANEL + VECTOR_SIZE, high)


@kernel
def choose_largest(
    products: Floats, first: int, stop: int, labels: Integers, fit: Floats, margins: Floats
) -> None:
    """Each row's first largest product in this range of columns, and its lead over the next largest."""
    lanes, nothing = load(_LANES, 0), splat(-np.inf)
    for row in range(len(labels)):
        best = second = nothing
        places = lanes
        for start in range(first - first % VECTOR_SIZE, stop, VECTOR_SIZE):
            here, values = lanes + splat(start), load(products, row * products.shape[1] + start)
            values = where_greater(
                splat(first), here, nothing, where_greater(splat(stop), here, values, nothing)
            )
            places = where_greater(values, best, here, places)
            second = where_greater(values, best, best, where_greater(values, second, values, second))
            best = where_greater(values, best, values, best)
        top = largest(best)
        earliness = where_greater(splat(top), best, nothing, places * splat(-1))
        earliest = largest(earliness)
        labels[row], fit[row] = int(-earliest), top
        margins[row] = top - largest(where_greater(splat(earliest), earliness, best, second))
