"""One step of the flow: make room for what is badly explained, merge, and let the documents settle.

Documents are vectors, and a topic is the direction of the sum of its documents. The fit of a set of
topics is the total length of those sums; merging and settling both work on that one number.
"""

import math

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from .panels import PANEL
from .vectors import (
    Vectors,
    add_rows,
    fit_to_own,
    move_rows,
    nearest_with_margins,
    topic_sums,
)

_DOUBTFUL, _FEW_DOCUMENTS = 0.25, 500  # the share that later steps ask again, and the least number
_FIRM_COSINE = 0.7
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
    crowded = max(size, min(len(labels), max(size, num_topics) + max(4, round(_NEWCOMERS * num_topics))))
    sums = topic_sums(points, labels, crowded)
    before, (fit, lengths) = labels, fit_to_own(points, labels, sums)
    asks_all = len(labels) <= _FEW_DOCUMENTS or num_topics <= PANEL  # which then costs little more
    labels, rows = labels.copy(), np.arange(len(labels)) if asks_all else _loose(fit, lengths)
    while size < crowded:
        chances = claims * np.maximum(1 - fit / (lengths + 1e-20), 1e-4) ** 2 + 1e-30
        number = min(crowded - size, max(2, num_topics // 4))
        waits = rng.standard_exponential(len(labels), np.float32) / chances
        founders = np.sort(np.argpartition(waits, number - 1)[:number])  # a draw without replacement
        newcomers = np.zeros((number, points.shape[1]), np.float32)
        add_rows(points, founders, np.arange(number), 1, newcomers)
        nearest, closeness, _ = nearest_with_margins(points, rows, newcomers)
        won = np.flatnonzero(closeness > fit[rows])
        labels[rows[won]], fit[rows[won]] = size + nearest[won], closeness[won]
        size += number
    labels = _without_empty(labels, fit, size)
    move_rows(points, before, labels, sums)
    owners = _owners(sums, num_topics)
    labels, sums = owners[labels], topic_sums(sums, owners, num_topics)
    if not asks_all:
        fit, _ = fit_to_own(points, labels, sums)
        rows = _loose(fit, lengths)
    return _settle(points, labels, sums, fit, rows, steps)


def settle(points: Vectors, labels: Integers, num_topics: int, steps: int) -> Integers:
    """Move each document to the nearest topic, and each topic to its documents, `steps` times at most."""
    sums, fit = topic_sums(points, labels, num_topics), np.empty(len(labels), np.float32)
    return _settle(points, labels, sums, fit, np.arange(len(labels)), steps)


def _loose(fit: Floats, lengths: Floats) -> Integers:
    """All but the documents that fit their topics well, and better than most. Those hardly ever leave."""
    cosines, middle = fit / (lengths + 1e-20), len(fit) // 2
    return np.flatnonzero(cosines <= max(_FIRM_COSINE, np.partition(cosines, middle)[middle]))


def _settle(
    points: Vectors, labels: Integers, sums: Floats, fit: Floats, rows: Integers, steps: int
) -> Integers:
    """The first step asks `rows`, and later ones those of them that came nearest to another topic."""
    num_doubtful = max(_FEW_DOCUMENTS, int(_DOUBTFUL * len(labels)))
    for step in range(steps):
        before, labels = labels, labels.copy()
        labels[rows], fit[rows], margins = nearest_with_margins(points, rows, sums)
        labels = _without_empty(labels, fit, len(sums))
        if step == steps - 1 or np.array_equal(before, labels):
            break
        move_rows(points, before, labels, sums)
        if len(rows) > num_doubtful and step == 0:
            margins /= np.abs(fit[rows]) + 1e-20
            rows = rows[margins <= np.partition(margins, num_doubtful)[num_doubtful]]
    return labels


def _owners(sums: Floats, num_topics: int) -> Integers:
    """For each row of `sums`, the topic that holds it after the cheapest merges to `num_topics`."""
    owners = np.arange(len(sums))
    for kept, emptied in cheapest_merges(sums, len(sums) - num_topics)[::-1].tolist():
        owners[emptied] = owners[kept]
    return np.asarray(np.cumsum(owners == np.arange(len(sums)))[owners] - 1)


def cheapest_merges(sums: Floats, num_merges: int, groups: Integers | None = None) -> Integers:
    """Merge, again and again, the two topics of least |a| + |b| - |a + b|; if given, within `groups`.

    Returns (kept, emptied) rows of `sums`. The lower row is kept, and ties go to the lowest rows.
    """
    pairs = np.zeros((num_merges, 2), np.int64)
    groups = np.zeros(len(sums), np.int64) if groups is None else groups.astype(np.int64)
    wide = sums.astype(np.float64)
    lengths, costs = np.empty((2, len(sums)))
    _merge_cheapest(wide @ wide.T, groups, lengths, costs, np.empty_like(groups), pairs)
    return pairs


@kernel
def _merge_cheapest(
    products: Floats, groups: Integers, lengths: Floats, costs: Floats, partners: Integers, pairs: Integers
) -> None:
    """Works on the dot products of the sums, in about O(topics) a merge. An emptied topic's group becomes -1.

    `costs` holds a floor under each topic's merges with later ones, which is exact unless its partner is -1.
    """
    size = len(groups)
    for a in range(size):
        lengths[a], costs[a], partners[a] = math.sqrt(products[a, a]), -np.inf, -1
    step = 0
    while step < len(pairs):
        kept = 0
        for a in range(size):
            if costs[a] < costs[kept]:
                kept = a
        emptied = partners[kept]
        if emptied < 0:
            least, partners[kept] = np.inf, kept
            for b in range(kept + 1, size):
                cost = _merging_cost(lengths[kept], lengths[b], products[kept, b])
                if cost < least and groups[b] == groups[kept]:
                    least, partners[kept] = cost, b
            costs[kept] = least
            continue
        pairs[step, 0], pairs[step, 1], groups[emptied], costs[emptied] = kept, emptied, -1, np.inf
        step += 1
        squared = lengths[kept] ** 2 + lengths[emptied] ** 2 + 2 * products[kept, emptied]
        lengths[kept], costs[kept] = math.sqrt(max(squared, 0.0)), -np.inf
        for a in range(size):
            products[kept, a] = products[a, kept] = products[kept, a] + products[emptied, a]
            if partners[a] == kept or partners[a] == emptied:
                partners[a] = -1
            if a < kept and groups[a] == groups[kept]:
                cost = _merging_cost(lengths[a], lengths[kept], products[kept, a])
                if cost <= costs[a]:
                    costs[a], partners[a] = cost, -1


@kernel
def _merging_cost(first: float, second: float, product: float) -> float:
    """From two lengths and their vectors' dot product."""
    return first + second - math.sqrt(max(first * first + second * second + 2 * product, 0.0))


def _without_empty(labels: Integers, fit: Floats, num_topics: int) -> Integers:
    """Give each empty topic the worst-fitting document that another topic can spare."""
    sizes = np.bincount(labels, minlength=num_topics)
    if not sizes.all():
        empty = np.flatnonzero(sizes == 0)
        # Each topic keeps one at most of the worst, so these are enough.
        bound = np.partition(fit, num_topics - 1)[num_topics - 1]
        worst = np.flatnonzero(fit <= bound)
        worst = worst[np.argsort(-fit[worst], kind="stable")]
        topics, firsts, numbers = np.unique(labels[worst], return_index=True, return_counts=True)
        spare = np.delete(worst, firsts[numbers == sizes[topics]])
        labels[spare[-len(empty) :]] = empty
    return labels
