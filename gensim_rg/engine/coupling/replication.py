"""Which topics come back when they are sought in other documents."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.parallel import run_slices
from .agreement import adjusted_information, overlaps
from .centroids import Labeller
from .flow import Flow
from .modes import slow_modes
from .vectors import Vectors

STABLE = 0.5  # a topic above this overlap replicates
_DOCUMENTS_FOR_SPLITS, _MOST_SPLITS = 20_000, 4  # one split of a small corpus is noisy, and cheap to repeat
_DENSE_DOCUMENTS_FOR_SPLITS = 5000


class _Half:
    """A flow on some of the documents, with the links among those alone, whose topics then label all."""

    def __init__(
        self, vectors: Vectors, links: Sparse, rows: Integers, num_modes: int, rng: np.random.Generator
    ) -> None:
        self._labeller = Labeller(vectors, rows)
        modes = slow_modes(vectors[rows], compact(links[rows][:, rows]), num_modes, rng)
        self._flow = Flow(modes, [np.zeros(len(rows), np.int64)], rng)
        self._labels: dict[int, Integers] = {}

    def labels(self, sizes: Sequence[int]) -> dict[int, Integers]:
        levels = {size: self._flow.at(size).pooled for size in sizes if size not in self._labels}
        self._labels |= self._labeller.nearest(levels)
        return self._labels


class Replication:
    """Pairs of flows on disjoint halves of the documents. They start from no model, since each saw both."""

    def __init__(
        self, vectors: Vectors, links: Sparse, sources: Integers, num_modes: int, rng: np.random.Generator
    ) -> None:
        """`sources` numbers, from 0, the document of each row. A document's passages stay together."""
        num_documents = vectors.shape[0]
        self._shuffle = rng.permutation(num_documents)
        budget = _DOCUMENTS_FOR_SPLITS if sparse.issparse(vectors) else _DENSE_DOCUMENTS_FOR_SPLITS
        num_splits = int(np.clip(budget // num_documents, 1, _MOST_SPLITS))
        orders = [rng.permutation(int(sources.max()) + 1) for _ in range(num_splits)]
        halves = [np.flatnonzero(np.isin(sources, order[side::2])) for order in orders for side in (0, 1)]
        self.rows, self._largest = halves, min(map(len, halves))  # of one split after another
        self._halves = run_slices(
            lambda job: _Half(vectors, links, job[0], min(num_modes, self._largest), job[1]),
            list(zip(halves, rng.spawn(len(halves)), strict=True)),
        )

    def agreement(self, sizes: Sequence[int]) -> list[float]:
        """The adjusted mutual information between the two halves' labels, at each of the falling sizes."""
        return [
            float(np.mean([adjusted_information(*pair, size, self._shuffle) for pair in pairs] or 0))
            for size, pairs in zip(sizes, self._pairs(sizes), strict=True)
        ]

    def stability(self, labels: Integers, size: int) -> Floats:
        """`least_overlap` for each topic, averaged over the splits."""
        scores = [least_overlap(labels, *pair) for pair in self._pairs([size])[0]]
        return np.asarray(np.mean(scores, axis=0)) if scores else np.zeros(size)

    def _pairs(self, sizes: Sequence[int]) -> list[list[tuple[Integers, Integers]]]:
        """For each size, the two halves' labels in each split; none if a half has fewer documents."""
        possible = [size for size in sizes if size <= self._largest]
        by_half = run_slices(lambda half: half.labels(possible), self._halves)
        splits = list(zip(by_half[::2], by_half[1::2], strict=True))
        return [[(first[size], second[size]) for first, second in splits if size in first] for size in sizes]


def mostly_stable(stability: Floats) -> bool:
    return bool((stability > STABLE).mean() > 0.5)


def least_overlap(labels: Integers, first: Integers, second: Integers) -> Floats:
    """For each topic, the least Jaccard overlap among it and its best match in either half's labels.

    The two matches must overlap each other too, since the topic itself saw both halves' documents.
    """
    size, width = int(labels.max()) + 1, int(max(first.max(), second.max())) + 1
    with_first, with_second = (overlaps(labels, half, (size, width)) for half in (first, second))
    between = overlaps(first, second, (width, width))[with_first.argmax(axis=1), with_second.argmax(axis=1)]
    return np.asarray(np.minimum(between, np.minimum(with_first.max(axis=1), with_second.max(axis=1))))
