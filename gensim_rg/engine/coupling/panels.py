"""Documents times 32 columns at a time, so that the columns stay in the cache and the sums in registers.

Each sum is taken in one fixed order, so neither slices nor tiles change a result.
"""

import math
from typing import Any

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import inner_kernel, kernel, summing_kernel
from ...runtime.simd import (
    VECTOR_REGISTERS,
    VECTOR_SIZE,
    aligned_zeros,
    largest,
    load,
    local_vectors,
    multiply_add,
    splat,
    store,
    where_greater,
)

Cells = tuple[Integers, Integers, Floats]  # of a CSR matrix: the bounds of its rows, columns and values

PANEL = 2 * VECTOR_SIZE
_TILE = 8 if VECTOR_REGISTERS > 16 else 2  # documents at a time, with two vectors of sums each
_LANES = np.arange(VECTOR_SIZE, dtype=np.float32)


def column_panels(block: Floats) -> Floats:
    """The block as (panels, rows, 32), filled up with zeros."""
    panels = aligned_zeros(-(-block.shape[1] // PANEL), len(block), PANEL)
    for panel, first in zip(panels, range(0, block.shape[1], PANEL), strict=True):
        panel[:, : block.shape[1] - first] = block[:, first : first + PANEL]
    return panels


def direction_panels(sums: Floats) -> Floats:
    """The rows of `sums` at length 1, as the columns of (panels, dimensions, 32)."""
    panels = aligned_zeros(-(-len(sums) // PANEL), sums.shape[1], PANEL)
    _fill_panels(np.ascontiguousarray(sums, np.float32), panels)
    return panels


@summing_kernel
def _fill_panels(sums: Floats, panels: Floats) -> None:
    for topic in range(len(sums)):
        squared = np.float32(0)
        for i in range(sums.shape[1]):
            squared += sums[topic, i] * sums[topic, i]
        scale = np.float32(1 / max(math.sqrt(squared), 1e-20))
        for i in range(sums.shape[1]):
            panels[topic // PANEL, i, topic % PANEL] = sums[topic, i] * scale


@kernel
def dense_products(points: Floats, rows: Integers, panels: Floats, out: Floats) -> None:
    """`out` = `points[rows]` @ the panels side by side."""
    sums, depth, last = local_vectors(), points.shape[1], len(rows) - 1
    for first in range(0, len(rows), _TILE):
        for panel in range(len(panels)):
            for i in range(2 * _TILE):
                sums[i] = splat(0)
            for m in range(depth):
                start = (panel * depth + m) * PANEL
                low, high = load(panels, start), load(panels, start + VECTOR_SIZE)
                for i in range(_TILE):
                    value = splat(points[np.uint64(rows[np.uint64(min(first + i, last))]), np.uint64(m)])
                    sums[2 * i] = multiply_add(value, low, sums[2 * i])
                    sums[2 * i + 1] = multiply_add(value, high, sums[2 * i + 1])
            for i in range(_TILE):
                start = min(first + i, last) * out.shape[1] + panel * PANEL
                store(out, start, sums[2 * i])
                store(out, start + VECTOR_SIZE, sums[2 * i + 1])


@kernel
def sparse_products(cells: Cells, rows: Integers, panels: Floats, out: Floats) -> None:
    """The same for the rows of a CSR matrix."""
    bounds = cells[0]
    for panel in range(len(panels)):
        for place in range(len(rows)):
            # Two cells at a time, into sums of their own, or each addition would wait for the last.
            low = high = other_low = other_high = splat(0)
            i, stop = np.int64(bounds[rows[place]]), bounds[rows[place] + 1]
            if (stop - i) % 2:
                low, high = _add_cell(cells, i, panels, panel, low, high)
                i += 1
            while i < stop:
                low, high = _add_cell(cells, i, panels, panel, low, high)
                other_low, other_high = _add_cell(cells, i + 1, panels, panel, other_low, other_high)
                i += 2
            store(out, place * out.shape[1] + panel * PANEL, low + other_low)
            store(out, place * out.shape[1] + panel * PANEL + VECTOR_SIZE, high + other_high)


@inner_kernel
def _add_cell(cells: Cells, i: Any, panels: Floats, panel: int, low: Any, high: Any) -> tuple[Any, Any]:
    _, columns, values = cells
    value, start = splat(values[np.uint64(i)]), (panel * panels.shape[1] + columns[np.uint64(i)]) * PANEL
    return (
        multiply_add(value, load(panels, start), low),
        multiply_add(value, load(panels, start + VECTOR_SIZE), high),
    )


@kernel
def choose_largest(products: Floats, width: int, labels: Integers, fit: Floats, margins: Floats) -> None:
    """The first largest of each row's leading `width` products, and its lead over the next largest."""
    lanes, nothing = load(_LANES, 0), splat(-np.inf)
    for row in range(len(labels)):
        best = second = nothing
        places = lanes
        for start in range(0, width, VECTOR_SIZE):
            here = lanes + splat(start)
            values = where_greater(
                splat(width), here, load(products, row * products.shape[1] + start), nothing
            )
            places = where_greater(values, best, here, places)
            second = where_greater(values, best, best, where_greater(values, second, values, second))
            best = where_greater(values, best, values, best)
        top = largest(best)
        earliness = where_greater(splat(top), best, nothing, places * splat(-1))
        earliest = largest(earliness)
        labels[row], fit[row] = int(-earliest), top
        margins[row] = top - largest(where_greater(splat(earliest), earliness, best, second))
