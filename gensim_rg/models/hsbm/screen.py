"""Estimated joining costs for all items and groups at once, to pick the few worth an exact count.

Items share few distinct terms, so the terms' costs are tabled for one *panel* of groups at a time, which
stays in the cache while every item adds up its own. The upper levels are taken as linear in the edges.
"""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import inner_kernel, kernel
from ...runtime.parallel import run_slices, thread_count
from ...runtime.simd import VECTOR_SIZE, aligned_zeros, lanes_at_most, load, lowest_bit, splat, store
from .blocks import Blocks, Graph, degree_cost, edges_at, growth_cost, wide
from .combinatorics import log_factorial, log_partitions, log_rising, log_table
from .pooling import row_slices
from .terms import Terms, find_terms

PANEL = 4 * VECTOR_SIZE
_SHORTLIST = 2
_MARGIN_PER_EDGE = 0.1  # nats; a move estimated to lose more gets no exact count
_LEAST_WORK, _MOST_WORK = 400_000, 30_000_000  # cells x panels: worth a thread, and short enough for Ctrl-C
_TERM_WORK = 16  # tabling a term takes about as long as adding up so many cells


class Lists(NamedTuple):
    """Each item's best groups so far, least cost first, and then -1 at the cost that a group must beat."""

    groups: Integers
    costs: Floats


def shortlists(
    graph: Graph, blocks: Blocks, labels: Integers, degrees: Integers, noise: Floats, windows: Integers
) -> Integers:
    """For each item, the other groups with the least estimated cost plus noise, or -1 if staying is clear.

    An item's noise for a group is `noise[windows[item] + group]`.
    """
    logs, upper, terms = log_table(), _upper_costs(blocks), find_terms(graph, blocks, degrees)
    firsts, work = np.arange(0, len(blocks.totals), PANEL), len(graph.rows) + _TERM_WORK * len(terms.weights)
    num_threads = max(1, min(thread_count(), len(firsts), len(firsts) * work // _LEAST_WORK))
    groups = np.full((num_threads, len(labels), _SHORTLIST), -1, np.int32)
    costs = np.empty(groups.shape, np.float32)
    run_slices(
        lambda span: _limits(logs, graph, blocks, upper, labels, noise, windows, *span, costs[0]),
        row_slices(graph.bounds),
    )
    costs[1:] = costs[0]
    tables = [aligned_zeros(len(terms.weights) + 1, PANEL) for _ in groups]

    def screen(job: tuple[int, Integers]) -> None:
        thread, own = job
        lists = Lists(groups[thread], costs[thread])
        _screen(logs, graph, blocks, upper, terms, labels, noise, windows, own, tables[thread], lists)

    step = num_threads * max(1, _MOST_WORK // work)
    for start in range(0, len(firsts), step):
        batch = firsts[start : start + step]
        run_slices(screen, [(thread, batch[thread::num_threads].copy()) for thread in range(num_threads)])
    if num_threads > 1:
        _gather(groups, costs)
    return np.asarray(groups[0])


@kernel
def _upper_costs(blocks: Blocks) -> Floats:
    """The cost of one more edge in each upper cell and in all above it, laid out as their edges are."""
    start, stop = _upper_start(blocks), len(blocks.sizes)
    costs = np.zeros(len(blocks.edges) - start, np.float32)
    for level in range(len(blocks.row_starts) - 2, 0, -1):
        for group in range(stop - blocks.occupied[level + 1], stop):
            parent = blocks.parents[group]
            for row in range(blocks.row_starts[level], blocks.row_starts[level + 1]):
                edges, slots = edges_at(blocks, group, row), blocks.sizes[group] * blocks.row_sizes[row]
                cost = math.log(np.float32((slots + edges) / (edges + 1)))
                if parent >= 0:
                    cost += costs[blocks.offsets[parent] + blocks.row_parents[row] - start]
                costs[blocks.offsets[group] + row - start] = cost
        stop -= blocks.occupied[level + 1]
    return costs


@inner_kernel
def _upper_start(blocks: Blocks) -> int:
    """Where the upper levels begin in `blocks.edges`."""
    return int(len(blocks.totals) * blocks.row_starts[1])


@inner_kernel
def _limits(
    logs: Floats,
    graph: Graph,
    blocks: Blocks,
    upper: Floats,
    labels: Integers,
    noise: Floats,
    windows: Integers,
    start: int,
    stop: int,
    costs: Floats,
) -> None:
    """Fill each item's list with the cost that another group must beat."""
    for item in range(start, stop):
        group = wide(labels[item])
        limit = _staying_cost(logs, graph, blocks, upper, item, group) + noise[windows[item] + group]
        for rank in range(costs.shape[1]):
            costs[item, rank] = limit


@inner_kernel
def _staying_cost(logs: Floats, graph: Graph, blocks: Blocks, upper: Floats, item: int, group: int) -> float:
    """The estimate for an item's own group, as if it had left, plus the margin. A lone item has none."""
    parent, size = blocks.parents[group], blocks.sizes[group]
    if size == 1:
        return math.inf
    cost, degree, above = 0.0, 0, blocks.offsets[parent] - _upper_start(blocks)
    for cell in range(np.uint32(graph.bounds[item]), np.uint32(graph.bounds[item + 1])):
        row, weight = wide(np.uint32(graph.rows[cell])), wide(graph.counts[cell])
        row_parent, others = blocks.row_parents[row], edges_at(blocks, group, row) - weight
        shared = edges_at(blocks, parent, row_parent)  # `upper` counts the item's own edges among these
        each = log_rising(logs, shared, 1) - log_rising(logs, shared - weight, 1)
        cost += weight * (each + upper[np.uint64(above + row_parent)])
        cost += log_factorial(logs, weight) - log_rising(logs, others, weight)
        if not blocks.finest:
            cost += log_rising(logs, (size - 1) * blocks.row_sizes[row] + others - 1, weight)
        degree += weight
    if blocks.finest:
        total = blocks.totals[group]
        cost += degree_cost(logs, total, size) - degree_cost(logs, total - degree, size - 1)
        cost -= log_rising(logs, edges_at(blocks, group, wide(graph.degree_rows[item])) - 1, 1)
    else:
        cost += growth_cost(logs, blocks, group, 0, size - 1, 1)
    return cost + _MARGIN_PER_EDGE * degree


@kernel
def _screen(
    logs: Floats,
    graph: Graph,
    blocks: Blocks,
    upper: Floats,
    terms: Terms,
    labels: Integers,
    noise: Floats,
    windows: Integers,
    firsts: Integers,
    table: Floats,
    lists: Lists,
) -> None:
    """Offer every item the groups of the panels that begin at `firsts`. The table's last row is scratch."""
    scratch = np.empty((3, PANEL), np.int64)
    for first in firsts:
        width = min(PANEL, len(blocks.totals) - first)
        _table_edges(logs, blocks, upper, terms, first, width, scratch, table)
        _table_degrees(logs, blocks, terms, first, width, table)
        _add_up(graph, terms, labels, noise, windows, first, width, table, lists)


@inner_kernel
def _table_edges(
    logs: Floats,
    blocks: Blocks,
    upper: Floats,
    terms: Terms,
    first: int,
    width: int,
    scratch: Integers,
    table: Floats,
) -> None:
    """Each cost includes the same ln weight!, which leaves nothing to look up for an empty finest cell."""
    above, edges, filled, spare = scratch[0], scratch[1], scratch[2], len(table) - 1
    for lane in range(width):
        above[lane] = blocks.offsets[blocks.parents[first + lane]] - _upper_start(blocks)
    for row in range(len(terms.firsts) - 1):
        count, parent = 0, blocks.row_parents[row]
        for lane in range(width):
            edges[lane] = edges_at(blocks, first + lane, row)
            table[spare, lane] = upper[np.uint64(above[lane] + parent)]
            filled[np.uint64(count)] = lane
            count += edges[lane] > 0
        for term in range(terms.firsts[row], terms.firsts[row + 1]):
            weight, costs = terms.weights[term], table[term]
            for lane in range(0, PANEL, VECTOR_SIZE):
                store(costs, lane, splat(weight) * load(table, spare * PANEL + lane))
            common = log_factorial(logs, weight)
            for place in range(count):
                own = np.uint64(filled[place])
                costs[own] += np.float32(common - log_rising(logs, edges[own], weight))
            if not blocks.finest:
                for lane in range(width):
                    slots = (blocks.sizes[np.uint64(first + lane)] + 1) * blocks.row_sizes[row]
                    costs[lane] += np.float32(log_rising(logs, slots + edges[lane] - 1, weight))


@inner_kernel
def _table_degrees(logs: Floats, blocks: Blocks, terms: Terms, first: int, width: int, table: Floats) -> None:
    """The cost of each group's growth by one item. ln q is dear and smooth, so it is taken along chords."""
    start = terms.firsts[-1]
    for lane in range(width):
        group = first + lane
        if not blocks.finest:
            table[start, lane] = growth_cost(logs, blocks, group, 0, blocks.sizes[group], 1)
            continue
        total, size = blocks.totals[group], blocks.sizes[group]
        present, reach, height, slope = degree_cost(logs, total, size), 0, 0.0, 0.0
        for term in range(start, len(terms.weights)):
            grown = total + terms.weights[term]
            if grown > reach:
                reach = grown + 1 + grown // 16
                height = log_partitions(logs, reach, size + 1)
                slope = (height - log_partitions(logs, grown, size + 1)) / (reach - grown)
            alike = edges_at(blocks, group, len(terms.firsts) - 1 + term - start)
            cost = log_factorial(logs, grown) + height - slope * (reach - grown) - present
            table[term, lane] = cost - log_rising(logs, alike, 1)


@inner_kernel
def _add_up(
    graph: Graph,
    terms: Terms,
    labels: Integers,
    noise: Floats,
    windows: Integers,
    first: int,
    width: int,
    table: Floats,
    lists: Lists,
) -> None:
    """The panel's four vectors of sums are named, so that they stay in registers."""
    spare, used = len(table) - 1, ~(-2 << (width - 1))  # a bit for each lane with a group
    for item in range(len(labels)):
        own, window = terms.of_items[item] * PANEL, windows[item] + first
        a = load(table, own) + load(noise, window)
        b = load(table, own + VECTOR_SIZE) + load(noise, window + VECTOR_SIZE)
        c = load(table, own + 2 * VECTOR_SIZE) + load(noise, window + 2 * VECTOR_SIZE)
        d = load(table, own + 3 * VECTOR_SIZE) + load(noise, window + 3 * VECTOR_SIZE)
        for cell in range(np.uint32(graph.bounds[item]), np.uint32(graph.bounds[item + 1])):
            term = terms.of_cells[cell] * PANEL
            a = a + load(table, term)
            b = b + load(table, term + VECTOR_SIZE)
            c = c + load(table, term + 2 * VECTOR_SIZE)
            d = d + load(table, term + 3 * VECTOR_SIZE)
        worst, lanes = splat(lists.costs[item, -1]), 0
        for sums in (d, c, b, a):
            lanes = lanes << VECTOR_SIZE | lanes_at_most(sums, worst)
        lanes &= used
        if lanes:
            for place, sums in enumerate((a, b, c, d)):
                store(table, spare * PANEL + place * VECTOR_SIZE, sums)
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            cost = table[spare, lane]
            if cost <= lists.costs[item, -1] and first + lane != labels[item]:
                _offer(lists, item, first + lane, cost)


@inner_kernel
def _offer(lists: Lists, item: int, group: int, cost: float) -> None:
    """Ties go to the lower number, so that the order of the offers does not matter."""
    for rank in range(lists.groups.shape[1]):
        held, least = lists.groups[item, rank], lists.costs[item, rank]
        if cost < least or (cost == least and group < held):
            lists.groups[item, rank], lists.costs[item, rank] = group, cost
            group, cost = held, least


@inner_kernel
def _gather(groups: Integers, costs: Floats) -> None:
    """Offer the first thread's lists what the others found."""
    lists = Lists(groups[0], costs[0])
    for thread in range(1, len(groups)):
        for item in range(groups.shape[1]):
            for rank in range(groups.shape[2]):
                if groups[thread, item, rank] >= 0:
                    _offer(lists, item, groups[thread, item, rank], costs[thread, item, rank])
