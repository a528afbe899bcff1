"""tomotopy's Gibbs-sampled LDA, and its variants that have one flat list of topics."""

import numpy as np
from scipy import sparse

from gensim_rg.inputs.corpus import Corpus, compact
from gensim_rg.inputs.trained.adapter import Adapter
from gensim_rg.inputs.trained.solution import TopicSolution
from gensim_rg.inputs.vocabulary import Vocabulary
from gensim_rg.runtime.arrays import Floats
from gensim_rg.runtime.limits import check_model_size

_UNWEIGHTED = 0  # tomotopy.TermWeight.ONE
_SIGNIFICANT_DEVIATIONS = 8


class TomotopyLdaAdapter(Adapter):
    """Reads the sampler's counters and documents, and merges by Eq. 9."""

    def solution(self) -> TopicSolution:
        # Filtered words follow the used ones in `vocabs`, and have no column.
        vocabulary = tuple(self.model.used_vocabs)
        # Until the vocabulary is fixed, asking for a topic crashes the interpreter.
        counts = self._counts(len(vocabulary)) if vocabulary else None
        if counts is None or not (self.model.global_step or self._is_initialised_from_topics(counts)):
            raise ValueError(
                f"This tomotopy {type(self.model).__name__} is untrained: add documents and call train()."
            )
        return TopicSolution.from_counts(
            counts,
            self.model.eta,
            self._alpha(),
            vocabulary=vocabulary,
            corpus=self._corpus(vocabulary),
            private_ids=True,
        )

    def _counts(self, num_words: int) -> Floats:
        model = self.model
        check_model_size(model.k, num_words)
        counts = np.empty((model.k, num_words))
        for topic, row in enumerate(counts):
            row[:] = model.get_topic_word_dist(topic, normalize=False)
        counts -= model.eta
        if model.tw == _UNWEIGHTED:
            counts.round(out=counts)
        return np.maximum(counts, 0, out=counts)

    def _alpha(self) -> Floats | None:
        if not hasattr(self.model, "alpha"):  # CTModel has a logistic normal prior instead
            return None
        # DMR and GDMR have a column for each metadata value.
        alpha = np.reshape(self.model.alpha, (self.model.k, -1)).mean(axis=1, dtype=np.float64)
        return alpha if np.isfinite(alpha).all() else None  # NaN after training without documents

    def _corpus(self, vocabulary: Vocabulary) -> Corpus | None:
        """Plain counts of the kept documents, whatever the term weighting."""
        documents = [document.words for document in self.model.docs]  # `docs[i]` is broken in 0.14.0
        if not documents:
            return None
        words = np.concatenate(documents)
        is_used = words < len(vocabulary)
        counts = sparse.csr_array(
            (is_used.astype(np.float32), words * is_used, np.cumsum([0, *map(len, documents)])),
            shape=(len(documents), len(vocabulary)),
        )
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return Corpus(compact(counts), vocabulary)

    def _is_initialised_from_topics(self, counts: Floats) -> bool:
        """Whether a model that has made no sweep ties words to topics far beyond chance.

        `train(0)` deals tokens out at random, but `HDPModel.convert_to_lda` and word priors start from
        real topics. Pearson's chi-squared on the topics x words table tells them apart.
        """
        has_mass = counts.any(axis=0)
        table = counts[counts.any(axis=1)][:, has_mass]
        table *= np.asarray(self.model.used_vocab_freq)[has_mass] / table.sum(axis=0)  # undo term weights
        expected = np.outer(table.sum(axis=1), table.sum(axis=0) / table.sum())
        freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
        chi_squared = ((table - expected) ** 2 / expected).sum()
        return bool(freedom and chi_squared > freedom + _SIGNIFICANT_DEVIATIONS * np.sqrt(2 * freedom))
