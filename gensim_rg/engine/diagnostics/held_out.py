"""How well topics predict documents that their words were not counted in."""

import numpy as np

from ...inputs.corpus import Corpus, compact
from ...runtime.arrays import Floats, Mask
from ..coupling.weighting import as_counts, with_values
from ..coupling.word_counts import WordCounter
from ..em import Factors

_FOLDS = 5
_COUNTING_STEPS, _FOLDING_STEPS = 3, 10
_PRIOR_TOKENS = 1.0


class HeldOut:
    """Document completion on a fifth of the documents, which is the same at every size."""

    def __init__(self, sample: Corpus, ignored: Mask, rng: np.random.Generator) -> None:
        counts, order = as_counts(sample).counts, rng.permutation(sample.num_documents)
        held, kept = np.split(order, [len(order) // _FOLDS])
        self._training = Corpus(compact(counts[np.sort(kept)]))
        self._counter = WordCounter(self._training, ignored)
        self._is_scored = (self._training.frequencies > 0) & ~ignored
        fold = counts[np.sort(held)]
        tokens = (fold.data + rng.random(fold.nnz)).astype(np.int64) * self._is_scored[fold.indices]
        shown = rng.binomial(tokens, 0.5)
        self._shown, self._hidden = (
            Corpus(compact(with_values(fold, each))) for each in (shown, tokens - shown)
        )

    def likelihood(self, topics: Floats) -> float:
        """Nats for each hidden token, or NaN if there are none.

        `topics` has seen every document, so it only sorts the other four fifths into topics. Their words
        are then counted afresh, as a tree's are.
        """
        num_hidden, size = self._hidden.lengths.sum(), topics.shape[0]
        if not num_hidden:
            return np.nan
        labels = self._counter.main_topics(np.ascontiguousarray(topics.T, np.float32))
        stage = self._counter.stage(labels, np.arange(size), np.zeros(size), _COUNTING_STEPS)
        counts = self._smoothed(stage.counts.T.toarray() * self._is_scored[:, None])
        prior = _PRIOR_TOKENS * counts.sum(axis=0) / counts.sum()
        folded = Factors(self._shown, counts).fold_in(_FOLDING_STEPS, prior)
        return float(
            folded.on(self._hidden, folded.document_counts).update_documents(scored=True) / num_hidden
        )

    def _smoothed(self, counts: Floats) -> Floats:
        """Witten and Bell's rule: each distinct word of a topic adds a token of the corpus at large."""
        overall = self._training.frequencies * self._is_scored
        distinct = np.minimum(counts, 1).sum(axis=0) + 1
        return np.asarray(counts + np.outer((overall / overall.sum()).astype(np.float32), distinct))
