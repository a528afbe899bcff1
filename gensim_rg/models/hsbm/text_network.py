"""A corpus as a network, and the user's partitions of it as a hierarchy."""

from typing import Any

import numpy as np

from ...inputs.corpus import Corpus
from ...runtime.arrays import Integers, Mask, Sparse
from ...runtime.limits import MAX_CELLS
from .hierarchy import DOCUMENTS, SIDES, WORDS, Hierarchy, Network, int32_rows

MAX_TOKENS = 2_000_000_000  # edge counts are int32
MAX_BLOCKS = MAX_CELLS  # document groups x word groups; a sweep holds an int32 for each
NO_GROUP = -1
_NAMES = ("document", "word")


class TextNetwork:
    """The documents and words that have at least one token; the others are not nodes."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.is_node: tuple[Mask, Mask] = (corpus.lengths > 0, corpus.frequencies > 0)
        if not self.is_node[DOCUMENTS].any():
            raise ValueError("The corpus is empty: it holds no words.")
        self.network = Network(self.edges_of(corpus)[self.is_node[DOCUMENTS]], finest=True)

    def edges_of(self, documents: Corpus) -> Sparse:
        """The counts of the words that are nodes, checked to be numbers of edges."""
        counts = documents.counts.data
        if ((counts != np.floor(counts)) | (counts < 0)).any():
            raise ValueError(
                "The block model draws one edge for each token, so it needs whole counts of 0 or more, but "
                "the corpus holds fractions such as tf-idf weights. Pass raw counts, or use PlsaModel."
            )
        if (total := documents.lengths.sum()) > MAX_TOKENS:
            raise ValueError(
                f"The corpus has {total:,.0f} tokens, and the block model's limit is {MAX_TOKENS:,}. "
                "Use a sample of the documents."
            )
        return int32_rows(documents.counts[:, self.is_node[WORDS]])

    def ids(self, side: int, nodes: Integers) -> Integers:
        """The corpus's numbers for these nodes."""
        return np.flatnonzero(self.is_node[side])[nodes]

    def spread(self, side: int, groups: Integers) -> Integers:
        """The nodes' groups as a read-only array over all documents or all words."""
        everyone = np.full(len(self.is_node[side]), NO_GROUP)
        everyone[self.is_node[side]] = groups
        everyone.setflags(write=False)
        return everyone

    def read_partition(self, levels: Any) -> Hierarchy:
        """From (document_groups, word_groups) pairs that label every node, finest level first."""
        try:
            pairs = [(documents, words) for documents, words in levels]
        except (TypeError, ValueError):
            pairs = []
        if not pairs:
            raise ValueError("levels must be a list of (document_groups, word_groups) pairs, finest first.")
        sides = [self._read_side(side, [pair[side] for pair in pairs]) for side in SIDES]
        hierarchy = Hierarchy.of(self.network, sides)
        if np.prod(hierarchy.num_groups) > MAX_BLOCKS:
            raise ValueError(
                "{:,} document groups x {:,} word groups is too many: the limit is {:,} pairs. "
                "Use fewer groups.".format(*hierarchy.num_groups, MAX_BLOCKS)
            )
        return hierarchy

    def _read_side(self, side: int, levels: list[Any]) -> list[Integers]:
        is_node, name = self.is_node[side], _NAMES[side]
        below, parents_by_level = np.arange(is_node.sum()), []
        for level, given in enumerate(map(np.asarray, levels)):
            if given.shape != is_node.shape or given.dtype.kind not in "iu":
                raise ValueError(
                    f"Level {level} must give one whole number for each of the {len(is_node):,} {name}s, "
                    f"not {given.dtype} values of shape {given.shape}."
                )
            groups = np.unique(given[is_node], return_inverse=True)[1]
            parents = np.zeros(below.max() + 1, np.int64)
            parents[below] = groups
            if (parents[below] != groups).any():
                raise ValueError(
                    f"Level {level} splits a {name} group of level {level - 1}. "
                    "Levels must be nested, with the finest first."
                )
            parents_by_level.append(parents)
            below = groups
        return parents_by_level
