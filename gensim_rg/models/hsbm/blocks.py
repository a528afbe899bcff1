"""The counts that moves on one side read and change, and the exact cost of a move.

The graph is bipartite, so while one side moves the other stands still. Each side's groups are
numbered through all levels, lowest first. The other side's groups are the *rows* of `edges`. At the
finest level each distinct degree is one more row, because -ln eta_rk! has the form of -ln e_rs!.
"""

from typing import Any, NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import inner_kernel
from .combinatorics import log_factorial, log_labellings, log_partitions, log_rising

wide: Any = np.int64  # numba's int() keeps an int32, and each further type compiles the callee again


class Graph(NamedTuple):
    """The moving side's items: the edges of each to the other side's lowest groups, as CSR rows."""

    bounds: Integers
    rows: Integers
    counts: Integers
    degree_rows: Integers  # empty above the finest level


class Blocks(NamedTuple):
    """The moving side's groups, at the level that moves and at all above it."""

    edges: Integers  # at offsets[group] + row, for the rows of the group's own level
    offsets: Integers
    parents: Integers  # -1 at the top
    sizes: Integers  # members of each group: items, or occupied groups of the level below
    totals: Integers  # edges of each group of the lowest level
    occupied: Integers  # the number of items, then of occupied groups at each level
    row_parents: Integers  # -1 at the top and for degrees
    row_sizes: Integers  # 0 for degrees
    row_starts: Integers  # where each level's rows begin
    finest: bool


class Bundle(NamedTuple):
    """What moves as one: an item, or all the items of a group."""

    weights: Integers  # its edges to each row
    rows: Integers  # the rows where that is not 0, level by level
    starts: Integers  # where each level begins in `rows`
    amounts: Integers  # its items and its edges


@inner_kernel
def edges_at(blocks: Blocks, group: int, row: int) -> Any:
    return wide(blocks.edges[np.uint64(blocks.offsets[np.uint64(group)] + row)])


@inner_kernel
def _entry(bundle: Bundle, index: int) -> tuple[int, int]:
    """One of the bundle's rows, and its weight. Unsigned, which spares the tests for a negative index."""
    row = bundle.rows[np.uint64(index)]
    return row, bundle.weights[np.uint64(row)]


@inner_kernel
def load_item(bundle: Bundle, blocks: Blocks, graph: Graph, item: int) -> None:
    """Make the bundle hold one item."""
    _clear(bundle)
    length = degree = 0
    for cell in range(np.uint32(graph.bounds[item]), np.uint32(graph.bounds[item + 1])):
        length = _add(bundle, length, wide(graph.rows[cell]), wide(graph.counts[cell]))
        degree += graph.counts[cell]
    if blocks.finest:
        length = _add(bundle, length, wide(graph.degree_rows[item]), wide(1))
    bundle.amounts[0], bundle.amounts[1] = 1, degree
    _add_upper_levels(bundle, blocks, length)


@inner_kernel
def load_group(bundle: Bundle, blocks: Blocks, group: int) -> None:
    """Make the bundle hold every item of a group."""
    _clear(bundle)
    length = 0
    for row in range(blocks.row_starts[1]):
        edges = edges_at(blocks, group, row)
        if edges:
            length = _add(bundle, length, row, edges)
    bundle.amounts[0], bundle.amounts[1] = blocks.sizes[group], blocks.totals[group]
    _add_upper_levels(bundle, blocks, length)


@inner_kernel
def load_edges(bundle: Bundle, blocks: Blocks, rows: Integers, items: int) -> None:
    """Make the bundle hold one edge to each of these rows, and so many items."""
    _clear(bundle)
    length = 0
    for row in rows:
        length = _add(bundle, length, row, 1)
    bundle.amounts[0], bundle.amounts[1] = items, len(rows)
    _add_upper_levels(bundle, blocks, length)


@inner_kernel
def _clear(bundle: Bundle) -> None:
    for index in range(bundle.starts[-1]):
        bundle.weights[np.uint64(_entry(bundle, index)[0])] = 0


@inner_kernel
def _add(bundle: Bundle, length: int, row: int, weight: int) -> int:
    # The row is always written and kept only if new: a branch here is mispredicted half the time.
    bundle.rows[np.uint64(length)] = row
    is_new = int(bundle.weights[np.uint64(row)] == 0)
    bundle.weights[np.uint64(row)] += weight
    return length + is_new


@inner_kernel
def _add_upper_levels(bundle: Bundle, blocks: Blocks, length: int) -> None:
    for level in range(1, len(bundle.starts)):
        bundle.starts[level] = length
        for index in range(bundle.starts[level - 1], length):
            row, weight = _entry(bundle, index)
            parent = blocks.row_parents[np.uint64(row)]
            if parent >= 0:
                length = _add(bundle, length, parent, weight)


@inner_kernel
def shift(blocks: Blocks, bundle: Bundle, group: int, sign: int) -> None:
    """Put the bundle into a group (sign 1) or take it out (sign -1)."""
    members = sign * bundle.amounts[0]
    blocks.totals[group] += sign * bundle.amounts[1]
    blocks.occupied[0] += members
    for level in range(len(bundle.starts) - 1):
        offset = blocks.offsets[group]
        for index in range(bundle.starts[level], bundle.starts[level + 1]):
            row, weight = _entry(bundle, index)
            blocks.edges[np.uint64(offset + row)] += sign * weight
        was_occupied = int(blocks.sizes[group] > 0)
        blocks.sizes[group] += members
        members = int(blocks.sizes[group] > 0) - was_occupied
        blocks.occupied[level + 1] += members
        group = blocks.parents[group]


@inner_kernel
def degree_cost(logs: Floats, total: int, size: int) -> float:
    """ln e_r! + ln q(e_r, n_r) of a finest group. Its ln n_r! cancels against the partition's."""
    return log_factorial(logs, total) + log_partitions(logs, total, size)


@inner_kernel
def growth_cost(logs: Floats, blocks: Blocks, group: int, level: int, size: int, members: int) -> float:
    """The nats that more members add to an upper group of this size, for the edges that it has."""
    cost = -log_rising(logs, size, members)
    if size:
        for row in range(blocks.row_starts[level], blocks.row_starts[level + 1]):
            edges, row_size = edges_at(blocks, group, row), blocks.row_sizes[np.uint64(row)]
            after, before = (size + members) * row_size - 1, size * row_size - 1
            cost += log_rising(logs, after, edges) - log_rising(logs, before, edges)
    return cost


@inner_kernel
def joining_cost(logs: Floats, blocks: Blocks, bundle: Bundle, group: int) -> float:
    """The nats that a bundle, now in no group, adds to the length by joining this one.

    Terms that are the same for all groups may be missing, so only differences mean anything.
    """
    cost, members = 0.0, int(bundle.amounts[0])
    for level in range(len(bundle.starts) - 1):
        size = int(blocks.sizes[group])
        if level == 0 and blocks.finest:
            total = blocks.totals[group]
            cost += degree_cost(logs, total + bundle.amounts[1], size + members)
            cost -= degree_cost(logs, total, size)
            for index in range(bundle.starts[1]):
                row, weight = _entry(bundle, index)
                cost -= log_rising(logs, edges_at(blocks, group, row), weight)
        else:
            if members:
                cost += growth_cost(logs, blocks, group, level, size, members)
            for index in range(bundle.starts[level], bundle.starts[level + 1]):
                row, weight = _entry(bundle, index)
                edges, row_size = edges_at(blocks, group, row), blocks.row_sizes[np.uint64(row)]
                cost += log_rising(logs, (size + members) * row_size + edges - 1, weight)
                cost -= log_rising(logs, edges, weight)
        opened = int(size == 0)
        if opened or (level > 0 and members):
            items, groups = blocks.occupied[level], blocks.occupied[level + 1]
            unmoved = items + members if level == 0 else items
            cost += log_labellings(logs, items + members, groups + opened)
            cost -= log_labellings(logs, unmoved, groups) if groups else 0.0
        members, group = opened, blocks.parents[group]
    return cost
