"""Nested partitions of a bipartite network, and their description length counted in full."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

import numpy as np
from scipy import sparse, special

from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import kernel
from .blocks import degree_cost
from .combinatorics import log_factorial, log_labellings, log_multisets, log_table
from .pooling import Rows, pool

DOCUMENTS, WORDS = SIDES = (0, 1)


def sum_log_factorials(counts: Any) -> float:
    return float(special.gammaln(np.asarray(counts, dtype=np.float64) + 1).sum())


def int32_rows(counts: Any) -> Sparse:
    """A CSR array in the types that these kernels are compiled for."""
    is_ready = isinstance(counts, sparse.csr_array) and counts.dtype == np.int32
    rows = counts if is_ready else sparse.csr_array(counts, dtype=np.int32)
    rows.indptr, rows.indices = np.asarray(rows.indptr, np.int32), np.asarray(rows.indices, np.int32)
    return rows


class Network:
    """A bipartite multigraph with no isolated item: documents and words, or one level's groups."""

    def __init__(self, counts: Any, *, finest: bool) -> None:
        by_document = int32_rows(counts)
        self.finest = finest
        self.rows: tuple[Sparse, Sparse] = (by_document, int32_rows(by_document.T.tocsr()))
        self.degrees = [np.add.reduceat(rows.data, rows.indptr[:-1], dtype=np.int64) for rows in self.rows]

    @cached_property
    def distinct_degrees(self) -> list[tuple[Integers, Integers]]:
        """For each side, its degrees in order and each item's place among them."""
        found = (np.unique(degrees, return_inverse=True) for degrees in self.degrees)
        return [(values, ranks.astype(np.int32)) for values, ranks in found]

    @cached_property
    def fixed_length(self) -> float:
        """The terms that no partition changes. The last two keep lengths equal to graph-tool's."""
        cells = sum_log_factorials(self.rows[DOCUMENTS].data) - sum(map(sum_log_factorials, self.degrees))
        return cells + math.log(math.comb(int(self.degrees[DOCUMENTS].sum()) + 2, 2)) + 2 * math.log(2)


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """`labels[side][level]` gives the group of each item of that level, numbered from 0 without gaps.

    The lowest level's items are the network's, and each further level's are the groups below it. The
    last level has one group a side; repeating it adds nothing to the length.
    """

    network: Network
    labels: tuple[tuple[Integers, ...], ...]

    @classmethod
    def of(cls, network: Network, labels: Sequence[Sequence[Integers]]) -> Self:
        """From equally many levels a side, closing gaps in the numbering and ending at one group a side."""
        return cls._with_one_top(network, [_without_gaps(levels) for levels in labels])

    @classmethod
    def _with_one_top(cls, network: Network, sides: Sequence[Sequence[Integers]]) -> Self:
        if any(np.count_nonzero(levels[-1]) for levels in sides):
            sides = [[*levels, np.zeros(levels[-1].max() + 1, np.int32)] for levels in sides]
        while len(sides[0]) > 1 and all(len(levels[-1]) == 1 for levels in sides):
            sides = [levels[:-1] for levels in sides]
        return cls(network, tuple(map(tuple, sides)))

    @classmethod
    def undivided(cls, network: Network) -> Self:
        return cls.of(network, [[np.zeros(len(degrees), np.int32)] for degrees in network.degrees])

    @property
    def depth(self) -> int:
        return len(self.labels[DOCUMENTS])

    @cached_property
    def num_groups(self) -> tuple[int, ...]:
        """The lowest level's groups on each side."""
        return tuple(len(levels[1]) if len(levels) > 1 else 1 for levels in self.labels)

    @cached_property
    def _edge_rows(self) -> Rows:
        return pool(self.network.rows[DOCUMENTS], self.labels[DOCUMENTS][0], self.labels[WORDS][0])

    def group_edges(self) -> Sparse:
        """e_rs of the lowest level: (document groups, word groups)."""
        return sparse.csr_array(self._edge_rows[::-1], shape=self.num_groups)

    def totals(self, side: int) -> Integers:
        """e_r of each lowest group of one side."""
        return np.bincount(self.labels[side][0], self.network.degrees[side]).astype(np.int64)

    def relabelled(self, side: int, lowest: Integers, origins: Integers | None = None) -> "Hierarchy":
        """With new lowest groups on one side. Group g takes the parent of the present group `origins[g]`."""
        labels = [
            list(levels) if self.depth > 1 else [*levels, np.zeros(1, np.int32)] for levels in self.labels
        ]
        labels[side][0] = lowest
        if origins is not None:
            labels[side][1] = labels[side][1][origins]
        labels[side] = _without_gaps(labels[side])
        return self._with_one_top(self.network, labels)

    def above(self) -> "Hierarchy":
        """The upper levels, as a hierarchy on the network of the lowest groups."""
        network = Network(self.group_edges(), finest=False)
        if self.depth == 1:
            return Hierarchy.undivided(network)
        return Hierarchy(network, tuple(levels[1:] for levels in self.labels))

    def topped_with(self, upper: "Hierarchy") -> "Hierarchy":
        """The same lowest level under other upper levels."""
        sides = [(own[0], *new) for own, new in zip(self.labels, upper.labels, strict=True)]
        return self._with_one_top(self.network, sides)

    def without_lowest(self) -> "Hierarchy":
        """With the items placed straight into the groups of the second level."""
        return self._with_one_top(self.network, [(own[1][own[0]], *own[2:]) for own in self.labels])

    def groups_of_nodes(self, side: int) -> list[Integers]:
        """For each level, the group of each of the network's items."""
        return list(accumulate(self.labels[side], lambda groups, parents: parents[groups]))

    def in_tree_order(self) -> "Hierarchy":
        """Renumbered so that siblings are neighbours, those with the most edges first."""
        sides = []
        for side, levels in enumerate(self.labels):
            ranks, renumbered = np.arange(1), list(levels)
            for level, groups in reversed(list(enumerate(self.groups_of_nodes(side)[:-1]))):
                parents = ranks[levels[level + 1]]
                order = np.lexsort((-np.bincount(groups, self.network.degrees[side]), parents))
                ranks = np.argsort(order)
                renumbered[level : level + 2] = ranks[levels[level]], renumbered[level + 1][order]
            sides.append(renumbered)
        return Hierarchy.of(self.network, sides)

    @cached_property
    def length(self) -> float:
        """The description length in nats; the formula is in docs/block-model.md."""
        logs, edges, length = log_table(), self._edge_rows, 0.0
        for level, (documents, words) in enumerate(zip(*self.labels, strict=True)):
            if level > 0:
                edges = pool(edges, documents, words)
            if level == 0 and self.network.finest:
                length += self.network.fixed_length - _log_factorials(logs, edges.data)
                length += sum(map(self._finest_side, SIDES))
            else:
                length += _upper_length(logs, edges, np.bincount(documents), np.bincount(words))
        return length

    def finest_prior(self, side: int) -> float:
        """The part of `length` that gives one side's finest groups and degrees."""
        return self._finest_side(side) - sum_log_factorials(self.totals(side))

    def _finest_side(self, side: int) -> float:
        (degrees, ranks), labels = self.network.distinct_degrees[side], self.labels[side][0]
        histograms = np.bincount(labels * len(degrees) + ranks).astype(np.int32)
        length = _degree_costs(log_table(), self.totals(side), np.bincount(labels))
        return length - _log_factorials(log_table(), histograms)


def _without_gaps(levels: Sequence[Integers]) -> list[Integers]:
    renumbered = []
    kept: Integers = np.arange(len(levels[0]))
    for labels in levels:
        labels, kept = _close_gaps(np.asarray(labels, np.int32), kept)
        renumbered.append(labels)
    return renumbered


@kernel
def _close_gaps(labels: Integers, kept: Integers) -> tuple[Integers, Integers]:
    """The `kept` items' groups, renumbered in order, and those groups' former numbers."""
    last = 0
    for item in kept:
        last = max(last, labels[item])
    numbers, renumbered = np.zeros(last + 1, np.int64), np.empty(len(kept), np.int32)
    for item in kept:
        numbers[labels[item]] = 1
    used, count = np.zeros(last + 1, np.int64), 0
    for group in range(last + 1):
        if numbers[group]:
            numbers[group], used[count] = count, group
            count += 1
    for place in range(len(kept)):
        renumbered[place] = numbers[labels[kept[place]]]
    return renumbered, used[:count]


@kernel
def _log_factorials(logs: Floats, counts: Integers) -> float:
    length = 0.0
    for count in counts:
        length += log_factorial(logs, int(count))
    return length


@kernel
def _upper_length(logs: Floats, edges: Rows, document_sizes: Integers, word_sizes: Integers) -> float:
    """One level's two partitions and its edges."""
    length = 0.0
    for sizes in (document_sizes, word_sizes):
        items = 0
        for size in sizes:
            items += size
            length -= log_factorial(logs, size)
        length += log_labellings(logs, items, len(sizes))
    for row in range(len(document_sizes)):
        for cell in range(edges.indptr[row], edges.indptr[row + 1]):
            slots = document_sizes[row] * word_sizes[edges.indices[cell]]
            length += log_multisets(logs, slots, edges.data[cell])
    return length


@kernel
def _degree_costs(logs: Floats, totals: Integers, sizes: Integers) -> float:
    """One side's finest partition and degrees, but for the histograms of those."""
    length, items = 0.0, 0
    for group in range(len(sizes)):
        length += degree_cost(logs, totals[group], sizes[group])
        items += sizes[group]
    return length + log_labellings(logs, items, len(sizes))
