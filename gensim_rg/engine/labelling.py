"""The topics of any documents, from the topics' words alone."""

from functools import cached_property

import numpy as np
from scipy import sparse, special

from ..inputs.corpus import Corpus
from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.tables import in_blocks
from .coupling.weighting import with_values
from .em import Factors

_STEPS = 10
_SMOOTHING = 0.02  # of each word's count, spread over the topics
_PRIOR_TOKENS = 0.1  # small, so that a single word decides a short document
LEAST_SALIENCE = 1e-4
UNASSIGNED = -1


class WordLabeller:
    """Folds documents into fixed topics. A document's result does not depend on the others beside it."""

    def __init__(self, topics: Floats, salience: Floats) -> None:
        """`topics` is topics x words counts. Words count by their `salience`; those no topic holds, not."""
        self._counts = topics.astype(np.float32, copy=False)
        self._totals = self._counts.sum(axis=0)
        is_used = (salience >= LEAST_SALIENCE) & (self._totals > 0)
        self._weights = (np.sqrt(salience) * is_used).astype(np.float32)

    @cached_property
    def _topics(self) -> Factors:
        """Made where it is used, since a table that is pickled for a worker loses its alignment."""
        counts, totals, sizes = self._counts, self._totals, self._counts.sum(axis=1)

        def smoothed(words: slice) -> Floats:
            return np.asarray(np.outer(_SMOOTHING * totals[words], sizes / sizes.sum()) + counts.T[words])

        return Factors.built(Corpus(sparse.csr_array((0, len(totals)))), len(counts), smoothed)

    def mixtures(self, counts: Sparse) -> Floats:
        """(documents, topics) shares that sum to 1, or zeros for a document without a word to judge by."""
        folded = self._folded(counts)
        mixtures = folded.mixtures()
        mixtures[folded.corpus.lengths == 0] = 0
        return mixtures

    def main_topics(self, counts: Sparse) -> Integers:
        """The largest of each document's `mixtures`, or `UNASSIGNED`."""
        folded = self._folded(counts)
        table = folded.document_table
        largest = np.concatenate(in_blocks(lambda rows: table[rows].argmax(axis=1), table.shape))
        return np.where(folded.corpus.lengths == 0, UNASSIGNED, largest)

    def _folded(self, counts: Sparse) -> Factors:
        weighted = Corpus(with_values(counts, np.log2(1 + counts.data) * self._weights[counts.indices]))
        return self._topics.on(weighted).fold_in(_STEPS, _PRIOR_TOKENS / self._topics.num_topics)


def salience_in(counts: Sparse) -> Floats:
    """For each word of topics x words counts: 1, or less as far as all the topics use it alike."""
    cells = counts.tocoo()
    topic_shares, word_totals = cells.sum(axis=1) / cells.sum(), cells.sum(axis=0)
    shares = cells.data / np.maximum(word_totals, 1e-30)[cells.col]
    nats = np.bincount(cells.col, special.rel_entr(shares, topic_shares[cells.row]), cells.shape[1])
    return np.asarray(
        np.maximum(np.minimum(nats / min(1, np.log(cells.shape[0]) / 4), 1) ** 2, LEAST_SALIENCE)
    )
