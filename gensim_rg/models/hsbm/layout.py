"""Laying a hierarchy out as the plain arrays that kernels work on."""

import numpy as np

from ...runtime.arrays import Integers, Sparse
from ...runtime.kernels import kernel
from .blocks import Blocks, Bundle, Graph, edges_at
from .hierarchy import Hierarchy
from .pooling import pool

_ITEMS_PER_CALL = 5_000  # first writes to a large table are slow, and Ctrl-C must be heard


def lay_out(hierarchy: Hierarchy, side: int, newcomers: Sparse = None) -> tuple[Graph, Blocks, Bundle]:
    """The items and groups of one side, and an empty bundle. The graph holds `newcomers` if given.

    The finest level has a row for each distinct degree, and after them one for any other degree.
    """
    network, own, other = hierarchy.network, hierarchy.labels[side], hierarchy.labels[1 - side]
    degrees, degree_ranks = network.distinct_degrees[side] if network.finest else ((), own[0][:0])
    first_degree_row = hierarchy.num_groups[1 - side]
    graph = Graph(*pool(network.rows[side], None, other[0]), degree_ranks + np.int32(first_degree_row))
    occupied, row_occupied = (np.array([*map(len, levels), 1]) for levels in (own, other))
    parents, sizes, starts = _number_through(np.concatenate(own), occupied, 0)
    spare = len(degrees) + network.finest
    row_parents, row_sizes, row_starts = _number_through(np.concatenate(other), row_occupied, spare)
    offsets = _offsets(starts, row_starts)
    edges, totals = np.zeros(offsets[-1] + row_starts[-1], np.int32), hierarchy.totals(side)
    blocks = Blocks(
        edges, offsets, parents, sizes, totals, occupied, row_parents, row_sizes, row_starts, network.finest
    )
    for start in range(0, len(own[0]), _ITEMS_PER_CALL):
        _count_edges(blocks, graph, own[0], start, min(start + _ITEMS_PER_CALL, len(own[0])))
    _count_upper_edges(blocks)

    if newcomers is not None:
        new_degrees = newcomers.sum(axis=1)
        ranks = np.where(np.isin(new_degrees, degrees), np.searchsorted(degrees, new_degrees), len(degrees))
        graph = Graph(*pool(newcomers, None, other[0]), (first_degree_row + ranks).astype(np.int32))
    weights, touched = np.zeros((2, len(row_sizes) + 1), np.int64)
    return graph, blocks, Bundle(weights, touched, np.zeros(len(row_starts), np.int64), np.zeros(2, np.int64))


@kernel
def _number_through(labels: Integers, occupied: Integers, spare: int) -> tuple[Integers, Integers, Integers]:
    """Each group's parent and size, and where each level starts, with spare places after the lowest.

    `labels` holds all levels' in a row, and `occupied` counts the items and then each level's groups.
    """
    starts = np.zeros(len(occupied), np.int64)
    for level in range(1, len(occupied)):
        starts[level] = starts[level - 1] + occupied[level] + spare * (level == 1)
    parents, sizes, first = np.zeros(starts[-1], np.int64), np.zeros(starts[-1], np.int64), 0
    for group in range(len(parents)):
        parents[group] = -1
    for level in range(len(occupied) - 1):
        for item in range(occupied[level]):
            group = starts[level] + labels[first + item]
            sizes[group] += 1
            if level:
                parents[starts[level - 1] + item] = group
        first += occupied[level]
    return parents, sizes, starts


@kernel
def _offsets(starts: Integers, row_starts: Integers) -> Integers:
    offsets, end = np.zeros(starts[-1], np.int64), 0
    for level in range(len(starts) - 1):
        for group in range(starts[level], starts[level + 1]):
            offsets[group] = end - row_starts[level]
            end += row_starts[level + 1] - row_starts[level]
    return offsets


@kernel
def _count_edges(blocks: Blocks, graph: Graph, labels: Integers, start: int, stop: int) -> None:
    for item in range(start, stop):
        offset = blocks.offsets[labels[item]]
        for cell in range(np.uint32(graph.bounds[item]), np.uint32(graph.bounds[item + 1])):
            blocks.edges[np.uint64(offset + graph.rows[cell])] += graph.counts[cell]
        if blocks.finest:
            blocks.edges[offset + graph.degree_rows[item]] += 1


@kernel
def _count_upper_edges(blocks: Blocks) -> None:
    first = 0
    for level in range(len(blocks.row_starts) - 2):
        start, stop = blocks.row_starts[level], blocks.row_starts[level + 1]
        while blocks.row_parents[stop - 1] < 0:  # degrees have no parents
            stop -= 1
        for group in range(first, first + blocks.occupied[level + 1]):
            offset = blocks.offsets[blocks.parents[group]]
            for row in range(start, stop):
                parent = blocks.row_parents[np.uint64(row)]
                blocks.edges[np.uint64(offset + parent)] += edges_at(blocks, group, row)
        first += blocks.occupied[level + 1]
