"""Adding up the cells of a sparse matrix by groups of rows and of columns."""

from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Integers, Sparse
from ...runtime.kernels import inner_kernel, kernel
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
    if row_groups is not None:
        members, firsts, bounds = _by_group(row_groups, rows.indptr)
    else:
        members = firsts = np.arange(len(rows.indptr))
        bounds = rows.indptr
    ends = np.zeros(len(bounds), np.int32)

    def sums(span: tuple[int, int]) -> Integers:
        cells = np.empty((2, bounds[span[1]] - bounds[span[0]] + 1), np.int32)
        return cells[:, : _pool(rows, members, firsts, column_groups, *span, cells, ends[1:])]

    parts = run_slices(sums, row_slices(bounds))
    return Rows(ends.cumsum(dtype=np.int32), *(np.hstack(parts) if len(parts) > 1 else parts[0]))


@inner_kernel
def count_groups(labels: Integers) -> int:
    last = 0
    for label in labels:
        last = max(last, label)
    return last + 1


@kernel
def _by_group(groups: Integers, indptr: Integers) -> tuple[Integers, Integers, Integers]:
    """The rows in order of their groups, and the rows and the cells that come before each group."""
    num_groups, members = count_groups(groups), np.zeros(len(groups), np.int64)
    firsts, bounds = np.zeros(num_groups + 1, np.int64), np.zeros(num_groups + 1, np.int64)
    for row in range(len(groups)):
        firsts[groups[row]] += 1
        bounds[groups[row] + 1] += indptr[row + 1] - indptr[row]
    for group in range(num_groups):
        firsts[group + 1] += firsts[group]
        bounds[group + 1] += bounds[group]
    for row in range(len(groups) - 1, -1, -1):
        firsts[groups[row]] -= 1
        members[firsts[groups[row]]] = row
    return members, firsts, bounds


@kernel
def _pool(
    rows: Rows,
    members: Integers,
    firsts: Integers,
    column_groups: Integers,
    start: int,
    stop: int,
    cells: Integers,
    lengths: Integers,
) -> int:
    sums, length = np.zeros(count_groups(column_groups), np.int32), 0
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
