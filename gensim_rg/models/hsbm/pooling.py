"""Adding up the cells of a sparse matrix by groups of rows and of columns."""

from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Integers, Sparse
from ...runtime.kernels import kernel
from ...runtime.parallel import run_slices, thread_count

_LEAST_CELLS, _MOST_CELLS = 250_000, 20_000_000  # of a slice: worth a thread, and short enough for Ctrl-C


class Rows(NamedTuple):
    """The int32 arrays of a CSR matrix, whose columns may be in any order."""

    indptr: Integers
    indices: Integers
    data: Integers


def row_slices(bounds: Integers) -> list[tuple[int, int]]:
    """Runs of rows with about equally many cells, for work whose result is the same however it is cut."""
    cells = int(bounds[-1])
    count = max(min(thread_count(), cells // _LEAST_CELLS), cells // _MOST_CELLS)
    if count <= 1:
        return [(0, len(bounds) - 1)]
    cuts = [*np.searchsorted(bounds, np.arange(count) * cells // count).tolist(), len(bounds) - 1]
    return list(zip(cuts[:-1], cuts[1:], strict=True))


def pool(matrix: Rows | Sparse, row_groups: Integers | None, column_groups: Integers) -> Rows:
    """(row groups, column groups) sums. Without `row_groups` each row stays alone."""
    rows = Rows(matrix.indptr, matrix.indices, matrix.data)
    if row_groups is None:
        members = firsts = np.arange(len(rows.indptr))
        bounds = rows.indptr
    else:
        members, firsts = row_groups.argsort(), np.bincount(row_groups + 1).cumsum()
        bounds = np.bincount(row_groups + 1, rows.indptr[1:] - rows.indptr[:-1]).cumsum().astype(np.int64)
    width, ends = int(column_groups.max()) + 1, np.zeros(len(bounds), np.int32)

    def sums(span: tuple[int, int]) -> Integers:
        cells = np.empty((2, bounds[span[1]] - bounds[span[0]] + 1), np.int32)
        return cells[:, : _pool(rows, members, firsts, column_groups, width, *span, cells, ends[1:])]

    parts = run_slices(sums, row_slices(bounds))
    return Rows(ends.cumsum(dtype=np.int32), *(np.hstack(parts) if len(parts) > 1 else parts[0]))


@kernel
def _pool(
    rows: Rows,
    members: Integers,
    firsts: Integers,
    column_groups: Integers,
    width: int,
    start: int,
    stop: int,
    cells: Integers,
    lengths: Integers,
) -> int:
    sums, length = np.zeros(width, np.int32), 0
    for group in range(start, stop):
        first = length
        for member in range(firsts[group], firsts[group + 1]):
            row = members[member]
            for cell in range(np.uint32(rows.indptr[row]), np.uint32(rows.indptr[row + 1])):
                column = np.uint32(column_groups[np.uint32(rows.indices[cell])])
                # Always written, and kept only if new: a branch here is mispredicted half the time.
                cells[0, np.uint64(length)] = column
                length += sums[column] == 0
                sums[column] += rows.data[cell]
        for cell in range(np.uint32(first), np.uint32(length)):
            column = np.uint32(cells[0, cell])
            cells[1, cell], sums[column] = sums[column], 0
        lengths[group] = length - first
    return length
