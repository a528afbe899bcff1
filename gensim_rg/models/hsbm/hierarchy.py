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

DOCUMENTS, WORDS = SIDES = (0, 1)


def sum_log_factorials(counts: Any) -> float:
    return float(special.gammaln(np.asarray(counts, dtype=np.float64) + 1).sum())


def int32_rows(counts: Any) -> Sparse:
    """A CSR array in the types that these kernels are compiled for."""
    rows = sparse.csr_array(counts, dtype=np.int32)
    rows.indptr, rows.indices = rows.indptr.astype(np.int32), rows.indices.astype(np.int32)
    return rows


class Network:
    """A bipartite multigraph with no isolated item: documents and words, or one level's groups."""

    def __init__(self, counts: Any, *, finest: bool) -> None:
        by_document = int32_rows(counts)
        self.finest = finest
        self.rows: tuple[Sparse, Sparse] = (by_document, int32_rows(by_document.T))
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
        sides = [_without_gaps(levels) for levels in labels]
        if any(levels[-1].any() for levels in sides):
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
    def edges(self) -> Integers:
        """e_rs of the lowest level: (document groups, word groups)."""
        rows, edges = self.network.rows[DOCUMENTS], np.zeros(self.num_groups, np.int32)
        _count_edges(rows.indptr, rows.indices, rows.data, self.labels[0][0], self.labels[1][0], edges)
        return edges

    def relabelled(self, side: int, lowest: Integers, origins: Integers | None = None) -> "Hierarchy":
        """With new lowest groups on one side. Group g takes the parent of the present group `origins[g]`."""
        labels = [
            list(levels) if self.depth > 1 else [*levels, np.zeros(1, np.int32)] for levels in self.labels
        ]
        labels[side][0] = lowest
        if origins is not None:
            labels[side][1] = labels[side][1][origins]
        return Hierarchy.of(self.network, labels)

    def above(self) -> "Hierarchy":
        """The upper levels, as a hierarchy on the network of the lowest groups."""
        network = Network(self.edges, finest=False)
        if self.depth == 1:
            return Hierarchy.undivided(network)
        return Hierarchy(network, tuple(levels[1:] for levels in self.labels))

    def topped_with(self, upper: "Hierarchy") -> "Hierarchy":
        """The same lowest level under other upper levels."""
        return Hierarchy.of(
            self.network, [(own[0], *new) for own, new in zip(self.labels, upper.labels, strict=True)]
        )

    def without_level(self, level: int) -> "Hierarchy":
        """With one level's items placed straight into the groups of the next."""
        skipped = [(*own[:level], own[level + 1][own[level]], *own[level + 2 :]) for own in self.labels]
        return Hierarchy.of(self.network, skipped)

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
        logs, edges, length = log_table(), self.edges, 0.0
        for level, (documents, words) in enumerate(zip(*self.labels, strict=True)):
            sizes = np.bincount(documents), np.bincount(words)
            length += log_labellings(logs, len(documents), len(sizes[0]))
            length += log_labellings(logs, len(words), len(sizes[1]))
            if level > 0:
                edges = _pooled(edges, documents, words, np.zeros((len(sizes[0]), len(sizes[1])), np.int32))
            if level == 0 and self.network.finest:
                length += self.network.fixed_length - _log_factorials(logs, edges)
                length += sum(self._degree_length(side, sizes[side]) for side in SIDES)
            else:
                length += _edge_length(logs, edges, *sizes) - sum(map(sum_log_factorials, sizes))
        return length

    def finest_prior(self, side: int) -> float:
        """The part of `length` that gives one side's finest groups and degrees."""
        sizes = np.bincount(self.labels[side][0])
        length = log_labellings(log_table(), sizes.sum(), len(sizes)) + self._degree_length(side, sizes)
        return length - sum_log_factorials(self.edges.sum(axis=1 - side, dtype=np.int64))

    def _degree_length(self, side: int, sizes: Integers) -> float:
        degrees, ranks = self.network.distinct_degrees[side]
        histograms = np.bincount(self.labels[side][0] * len(degrees) + ranks)
        totals = self.edges.sum(axis=1 - side, dtype=np.int64)
        return _degree_costs(log_table(), totals, sizes) - sum_log_factorials(histograms[histograms > 1])


def _without_gaps(levels: Sequence[Integers]) -> list[Integers]:
    renumbered, kept = [], np.arange(len(levels[0]))
    for labels in levels:
        is_used = np.bincount(labels := labels[kept]) > 0
        renumbered.append((is_used.cumsum(dtype=np.int32) - 1)[labels])
        kept = is_used.nonzero()[0]
    return renumbered


@kernel
def _count_edges(
    bounds: Integers,
    columns: Integers,
    counts: Integers,
    documents: Integers,
    words: Integers,
    edges: Integers,
) -> None:
    for document in range(len(documents)):
        row = edges[documents[document]]
        for cell in range(bounds[document], bounds[document + 1]):
            row[words[columns[cell]]] += counts[cell]


@kernel
def _pooled(edges: Integers, documents: Integers, words: Integers, pooled: Integers) -> Integers:
    for document in range(len(documents)):
        for word in range(len(words)):
            pooled[documents[document], words[word]] += edges[document, word]
    return pooled


@kernel
def _log_factorials(logs: Floats, edges: Integers) -> float:
    length = 0.0
    for count in edges.flat:
        length += log_factorial(logs, int(count))
    return length


@kernel
def _edge_length(logs: Floats, edges: Integers, document_sizes: Integers, word_sizes: Integers) -> float:
    length = 0.0
    for row in range(len(document_sizes)):
        for column in range(len(word_sizes)):
            length += log_multisets(logs, document_sizes[row] * word_sizes[column], edges[row, column])
    return length


@kernel
def _degree_costs(logs: Floats, totals: Integers, sizes: Integers) -> float:
    length = 0.0
    for group in range(len(sizes)):
        length += degree_cost(logs, totals[group], sizes[group])
    return length
