"""The counts that moves on one side read and change, and the exact cost of a move.

The graph is bipartite, so while one side moves the other stands still. Each side's groups are
numbered through all levels, lowest first. The other side's groups are the *rows* of `edges`. At the
finest level each distinct degree is one more row, because -ln eta_rk! has the form of -ln e_rs!.
"""

from typing import NamedTuple

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import inner_kernel
from .combinatorics import log_factorial, log_labellings, log_multisets, log_partitions


class Graph(NamedTuple):
    """The moving side's items, as CSR rows whose columns lead to rows of `Blocks.edges`."""

    bounds: Integers
    neighbours: Integers
    counts: Integers
    neighbour_rows: Integers
    degree_rows: Integers  # empty above the finest level


class Blocks(NamedTuple):
    """The moving side's groups, at the level that moves and at all above it."""

    edges: Integers  # (rows, groups)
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
def load_item(bundle: Bundle, blocks: Blocks, graph: Graph, item: int) -> None:
    """Make the bundle hold one item."""
    _clear(bundle)
    length = degree = 0
    for cell in range(graph.bounds[item], graph.bounds[item + 1]):
        length = _add(bundle, length, graph.neighbour_rows[graph.neighbours[cell]], graph.counts[cell])
        degree += graph.counts[cell]
    if blocks.finest:
        length = _add(bundle, length, graph.degree_rows[item], 1)
    bundle.amounts[0], bundle.amounts[1] = 1, degree
    _add_upper_levels(bundle, blocks, length)


@inner_kernel
def load_group(bundle: Bundle, blocks: Blocks, group: int) -> None:
    """Make the bundle hold every item of a group."""
    _clear(bundle)
    length = 0
    for row in range(blocks.row_starts[1]):
        if blocks.edges[row, group]:
            length = _add(bundle, length, row, blocks.edges[row, group])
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
        bundle.weights[bundle.rows[index]] = 0


@inner_kernel
def _add(bundle: Bundle, length: int, row: int, weight: int) -> int:
    # The row is always written and kept only if new: a branch here is mispredicted half the time.
    bundle.rows[length] = row
    is_new = int(bundle.weights[row] == 0)
    bundle.weights[row] += weight
    return length + is_new


@inner_kernel
def _add_upper_levels(bundle: Bundle, blocks: Blocks, length: int) -> None:
    for level in range(1, len(bundle.starts)):
        bundle.starts[level] = length
        for index in range(bundle.starts[level - 1], length):
            row = bundle.rows[index]
            if blocks.row_parents[row] >= 0:
                length = _add(bundle, length, blocks.row_parents[row], bundle.weights[row])


@inner_kernel
def shift(blocks: Blocks, bundle: Bundle, group: int, sign: int) -> None:
    """Put the bundle into a group (sign 1) or take it out (sign -1)."""
    members = sign * bundle.amounts[0]
    blocks.totals[group] += sign * bundle.amounts[1]
    blocks.occupied[0] += members
    for level in range(len(bundle.starts) - 1):
        for index in range(bundle.starts[level], bundle.starts[level + 1]):
            row = bundle.rows[index]
            blocks.edges[row, group] += sign * bundle.weights[row]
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
                row = bundle.rows[index]
                edges = blocks.edges[row, group]
                cost += log_factorial(logs, edges) - log_factorial(logs, edges + bundle.weights[row])
        elif members == 0:
            for index in range(bundle.starts[level], bundle.starts[level + 1]):
                row = bundle.rows[index]
                edges, weight = blocks.edges[row, group], bundle.weights[row]
                slots = size * blocks.row_sizes[row] + edges - 1
                cost += log_factorial(logs, slots + weight) - log_factorial(logs, slots)
                cost -= log_factorial(logs, edges + weight) - log_factorial(logs, edges)
        else:
            cost += log_factorial(logs, size) - log_factorial(logs, size + members)
            for row in range(blocks.row_starts[level], blocks.row_starts[level + 1]):
                edges, row_size = blocks.edges[row, group], blocks.row_sizes[row]
                cost += log_multisets(logs, (size + members) * row_size, edges + bundle.weights[row])
                cost -= log_multisets(logs, size * row_size, edges)
        opened = int(size == 0)
        if opened or (level > 0 and members):
            items, groups = blocks.occupied[level], blocks.occupied[level + 1]
            unmoved = items + members if level == 0 else items
            cost += log_labellings(logs, items + members, groups + opened)
            cost -= log_labellings(logs, unmoved, groups) if groups else 0.0
        members, group = opened, blocks.parents[group]
    return cost
