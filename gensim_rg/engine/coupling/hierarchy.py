"""Joining the flow's levels into one merge tree."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...runtime.arrays import Floats, Integers
from ..tree import to_linkage
from .agreement import shared_documents
from .coarsening import cheapest_merges
from .modes import Modes
from .vectors import topic_sums


def link_levels(
    modes: Modes, sizes: Sequence[int], levels: Sequence[Integers]
) -> tuple[Floats, list[Integers]]:
    """The linkage whose leaves are the topics at the first of the falling `sizes`, and each level's nodes.

    `levels` are the documents' topics at each size. Documents move as topics settle, so levels are only
    nearly nested. A topic hangs under the coarser one that took most of its documents.
    """
    num_leaves = sizes[0]
    slots = np.arange(num_leaves)
    nodes: list[Integers] = [np.arange(num_leaves)]
    merges: list[Integers] = []
    for (size, labels), (next_size, coarser) in pairwise(
        [*zip(sizes, levels, strict=True), (1, 0 * levels[0])]
    ):
        current = nodes[-1].copy()
        parents = best_matches(labels, coarser, (size, next_size))
        sums = topic_sums(modes.positions(size), labels, size)
        for kept, emptied in cheapest_merges(sums, size - next_size, parents):
            current[kept] = num_leaves + len(merges)
            merges.append(slots[[kept, emptied]])
        survivors = np.unique(parents, return_index=True)[1]  # a merge keeps the lower row
        slots = slots[survivors]
        nodes.append(current[survivors])
    return to_linkage(np.array(merges)), nodes[:-1]


def best_matches(labels: Integers, other: Integers, shape: tuple[int, int]) -> Integers:
    """For each topic, the one of `other` that holds most of it, while using as many of those as can be."""
    shared = shared_documents(labels, other, shape)
    matches = shared.argmax(axis=1)
    rows, columns = linear_sum_assignment(shared - shared.max(axis=1, keepdims=True), maximize=True)
    matches[rows] = columns
    return np.asarray(matches)
