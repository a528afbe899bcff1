"""How far two labellings of the same documents agree, and how well one keeps neighbours together."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy import special

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from .neighbours import Neighbours


def shared_documents(first: Integers, second: Integers, shape: tuple[int, int]) -> Floats:
    """How many documents each topic of one labelling shares with each of the other."""
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


def overlaps(first: Integers, second: Integers, shape: tuple[int, int]) -> Floats:
    """The Jaccard index of each pair of topics: their shared documents over those of either.

    "Either" counts one more, so that two or three documents agreeing by luck do not make a topic.
    """
    shared = shared_documents(first, second, shape)
    return np.asarray(shared / (shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared + 1))


def adjusted_rand(labellings: Sequence[Integers], size: int) -> float:
    """The mean over all pairs of labellings: 1 for the same grouping, and 0 for what chance gives."""
    every = len(labellings[0]) * (len(labellings[0]) - 1)
    together = [(labels, _ordered_pairs(labels)) for labels in labellings]
    indices = []
    for (first, left), (second, right) in itertools.combinations(together, 2):
        both, expected = _ordered_pairs(first * size + second), left * right / every
        indices.append((both - expected) / max((left + right) / 2 - expected, 1e-9))
    return float(np.mean(indices))


def _ordered_pairs(labels: Integers) -> int:
    """The pairs of documents with the same label."""
    counts = np.bincount(labels)
    return int(counts @ counts) - len(labels)


def adjusted_information(first: Integers, second: Integers, size: int, shuffle: Integers) -> float:
    """Mutual information, from 0 for what remains after `shuffle` to 1 for the same grouping."""

    def entropy(counts: Floats | Integers) -> float:
        return float(special.entr(counts / len(first)).sum())

    apart = entropy(np.bincount(first)) + entropy(np.bincount(second))
    real, expected = (
        apart - entropy(shared_documents(first, x, (size, size))) for x in (second, second[shuffle])
    )
    return (real - expected) / max(apart / 2 - expected, 1e-9)


def cohesion(labels: Integers, neighbours: Neighbours) -> float:
    """Modularity: the share of the links that stay inside a topic, less the share that chance would keep."""
    inside, filled = np.zeros((2, neighbours.documents.shape[1]), np.int32)
    _count_links(labels.astype(np.int32), *neighbours, inside, filled)
    weights = neighbours.rank_weights()
    return float(inside @ weights) / max(float(filled @ weights), 1e-9) - concentration(labels)


@kernel
def _count_links(
    labels: Integers, others: Integers, similarities: Floats, inside: Integers, filled: Integers
) -> None:
    """At each rank, the links that stay inside a topic, and all links."""
    for row in range(len(labels)):
        for rank in range(len(inside)):
            is_link = similarities[row, rank] > 0
            inside[rank] += is_link & (labels[np.uint32(others[row, rank])] == labels[row])
            filled[rank] += is_link


def concentration(labels: Integers) -> float:
    """The chance that two documents share a topic."""
    return float(((np.bincount(labels) / len(labels)) ** 2).sum())
