"""Merge trees in SciPy's format, and the model as it stood at some sizes along one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..inputs.corpus import compact
from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.tables import in_blocks
from .embeddings.classifier import Centroids

_NEGLIGIBLE_SHARE = 1e-3  # of a word's occurrences


@dataclass(frozen=True, eq=False)
class Stage:
    """The model at one size. Row i is node `nodes[i]` of the merge tree."""

    nodes: Integers
    counts: Sparse  # (topics, words) expected counts, CSR
    alpha: Floats  # fitted document-topic prior
    stability: Floats | None = None  # where it was measured
    centroids: Centroids | None = None  # where documents are labelled by their vectors

    @classmethod
    def from_dense(
        cls, nodes: Integers, word_counts: Floats, alpha: Floats, stability: Floats | None = None
    ) -> "Stage":
        """From words x topics counts, most of which are next to nothing."""

        def kept(words: slice) -> Sparse:
            own = word_counts[words]
            is_kept = own > _NEGLIGIBLE_SHARE * np.minimum(np.einsum("wt->w", own), 10)[:, None] + 1e-6
            rows, topics = np.divmod(np.flatnonzero(is_kept), own.shape[1])
            bounds = np.append(0, np.bincount(rows, minlength=len(own)).cumsum())
            return sparse.csr_array((own[rows, topics], topics, bounds), own.shape)

        by_topic = sparse.vstack(in_blocks(kept, word_counts.shape)).T
        return cls(nodes, compact(by_topic), alpha, stability)


def to_linkage(pairs: Integers) -> Floats:
    """From merges (kept slot, emptied slot) to rows of (child, child, merge step, leaves below)."""
    num_leaves = len(pairs) + 1
    nodes, sizes, rows = list(range(num_leaves)), [1] * num_leaves, []
    for step, (kept, emptied) in enumerate(pairs.tolist()):
        sizes[kept] += sizes[emptied]
        rows.append((*sorted((nodes[kept], nodes[emptied])), step + 1, sizes[kept]))
        nodes[kept] = num_leaves + step
    return np.array(rows, dtype=np.float64).reshape(-1, 4)


def ancestors(linkage: Floats, num_topics: int) -> Integers:
    """For each node made so far, the node that contains it when `num_topics` are left."""
    num_leaves = len(linkage) + 1
    num_merges = num_leaves - num_topics
    owner = np.arange(num_leaves + num_merges)
    for step in reversed(range(num_merges)):
        owner[linkage[step, :2].astype(int)] = owner[num_leaves + step]
    return owner


def stage_at(linkage: Floats, stages: Sequence[Stage], num_topics: int) -> Stage:
    """The nearest larger of `stages`, summed along the merges that follow it, largest topic first."""
    stage = next(stage for stage in reversed(stages) if len(stage.nodes) >= num_topics)
    nodes, topic_of_row = np.unique(ancestors(linkage, num_topics)[stage.nodes], return_inverse=True)
    summing = sparse.csr_array((np.ones(len(stage.nodes)), (topic_of_row, np.arange(len(stage.nodes)))))
    counts = summing @ stage.counts
    order = np.argsort(-counts.sum(axis=1), kind="stable")
    stability = stage.stability
    if stability is not None:  # a merged topic has the mean of its parts, by size
        sizes = stage.counts.sum(axis=1) + 1e-30
        stability = np.minimum((summing @ (sizes * stability) / (summing @ sizes))[order], 1)
    centroids = stage.centroids and stage.centroids.merged(summing[order])
    return Stage(nodes[order], counts[order], (summing @ stage.alpha)[order], stability, centroids)
