"""One step of the flow: make room for what is badly explained, merge, and let the documents settle.

Documents are vectors, and a topic is the direction of the sum of its documents. The fit of a set of
topics is the total length of those sums; merging and settling both work on that one number.
"""

import math

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from .vectors import Vectors, fit_to_own, nearest_topics, squared_lengths, topic_sums

_NEWCOMERS = 1 / 6  # topics founded at each step, as a share of those that will be left


def coarsen(
    points: Vectors, labels: Integers, num_topics: int, claims: Floats, rng: np.random.Generator, steps: int
) -> Integers:
    """Labels with exactly `num_topics` topics, none of them empty, from labels with any number.

    New topics are founded on documents drawn in proportion to `claims` x (1 - cosine to their topic)^2.
    They last only if merging two others costs less.
    """
    labels = (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
    size = int(labels.max()) + 1
    fit = fit_to_own(points, labels, topic_sums(points, labels, size))
    lengths = np.sqrt(squared_lengths(points)) + 1e-20
    crowded = min(len(labels), max(size, num_topics) + max(4, round(_NEWCOMERS * num_topics)))
    while size < crowded:
        chances = claims * np.maximum(1 - fit / lengths, 1e-4).astype(np.float64) ** 2 + 1e-300
        number = min(crowded - size, max(2, num_topics // 4))
        founders = rng.choice(len(labels), number, replace=False, p=chances / chances.sum())
        nearest, closeness = nearest_topics(points, topic_sums(points[founders], np.arange(number), number))
        labels, fit = np.where(closeness > fit, size + nearest, labels), np.maximum(closeness, fit)
        size += number
    labels = _without_empty(labels, fit, size)
    return settle(points, merged(points, labels, size, num_topics), num_topics, steps)


def merged(points: Vectors, labels: Integers, size: int, num_topics: int) -> Integers:
    """The labels after the cheapest merges from `size` topics to `num_topics`."""
    owner = np.arange(size)
    for kept, emptied in cheapest_merges(topic_sums(points, labels, size), size - num_topics):
        owner[owner == emptied] = kept
    return np.asarray(np.unique(owner, return_inverse=True)[1][labels])


def settle(points: Vectors, labels: Integers, num_topics: int, steps: int) -> Integers:
    """Move each document to the nearest topic, and each topic to its documents, `steps` times at most."""
    for _ in range(steps):
        nearest, fit = nearest_topics(points, topic_sums(points, labels, num_topics))
        before, labels = labels, _without_empty(nearest, fit, num_topics)
        if np.array_equal(before, labels):
            break
    return labels


def cheapest_merges(sums: Floats, num_merges: int, groups: Integers | None = None) -> Integers:
    """Merge, again and again, the two topics of least |a| + |b| - |a + b|; if given, within `groups`.

    Returns (kept, emptied) rows of `sums`. The lower row is kept, and ties go to the lowest rows.
    """
    pairs = np.zeros((num_merges, 2), np.int64)
    groups = np.zeros(len(sums), np.int64) if groups is None else groups.astype(np.int64)
    wide = sums.astype(np.float64)
    _merge_cheapest(wide @ wide.T, groups, np.empty((len(sums), len(sums))), pairs)
    return pairs


@kernel
def _merge_cheapest(products: Floats, groups: Integers, costs: Floats, pairs: Integers) -> None:
    """Works on the dot products of the sums, in O(topics^2) a merge. An emptied topic's group becomes -1."""
    size = len(groups)
    for a in range(size):
        for b in range(a + 1, size):
            costs[a, b] = _merging_cost(products, groups, a, b)
    for step in range(len(pairs)):
        kept, emptied, least = 0, 0, np.inf
        for a in range(size):
            for b in range(a + 1, size if groups[a] >= 0 else 0):
                if costs[a, b] < least:
                    kept, emptied, least = a, b, costs[a, b]
        pairs[step, 0], pairs[step, 1], groups[emptied] = kept, emptied, -1
        products[kept, kept] += products[emptied, emptied] + 2 * products[kept, emptied]
        for other in range(size):
            if other != kept:
                products[kept, other] = products[other, kept] = (
                    products[kept, other] + products[emptied, other]
                )
            costs[other, emptied] = np.inf
            costs[other, kept] = costs[kept, other] = _merging_cost(products, groups, kept, other)


@kernel
def _merging_cost(products: Floats, groups: Integers, a: int, b: int) -> float:
    if groups[a] != groups[b]:
        return np.inf
    together = max(products[a, a] + products[b, b] + 2 * products[a, b], 0.0)
    return math.sqrt(max(products[a, a], 0.0)) + math.sqrt(max(products[b, b], 0.0)) - math.sqrt(together)


def _without_empty(labels: Integers, fit: Floats, num_topics: int) -> Integers:
    """Give each empty topic the worst-fitting document that another topic can spare."""
    empty = np.flatnonzero(np.bincount(labels, minlength=num_topics) == 0)
    if len(empty):
        best_first = np.argsort(-fit, kind="stable")
        spare = np.delete(best_first, np.unique(labels[best_first], return_index=True)[1])
        labels[spare[-len(empty) :]] = empty
    return labels
