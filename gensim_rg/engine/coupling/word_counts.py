"""From the documents' topics to the topics' words, and back."""

import numpy as np

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Integers, Mask
from ...runtime.parallel import run_slices
from ..em import Factors, blocks
from ..tree import Stage
from .vectors import topic_sums
from .weighting import as_counts, damped

_STARTING_STEPS = 3
_LOOSENING = 0.1  # a pseudo-count for each word, so that it can move to a topic whose documents lack it


class WordCounter:
    """Fits topics' words to documents whose main topics are known, on damped counts."""

    def __init__(self, corpus: Corpus, ignored: Mask) -> None:
        self._source, self._damped = corpus, damped(as_counts(corpus), ignored)

    def main_topics(self, word_counts: Floats) -> Integers:
        """Each document's largest topic under a model's words x topics counts, which may be on any scale."""
        counts = np.empty(word_counts.shape, np.float32)

        def rescale(words: slice) -> None:
            own = word_counts[words] + np.float32(1e-30)  # a word unknown to the model is shared evenly
            counts[words] = (
                own * (self._damped.frequencies[words] / own.sum(axis=1)).astype(np.float32)[:, None]
            )

        run_slices(rescale, blocks(counts.shape))
        return np.asarray(
            Factors(self._damped, counts).fold_in(_STARTING_STEPS).document_table.argmax(axis=1)
        )

    def stage(self, labels: Integers, nodes: Integers, stability: Floats, steps: int) -> Stage:
        """EM in which half of each document's mixture is held on its main topic.

        The other half is free, so a document's stray words go to the topics that they belong to.
        """
        corpus, size = self._damped, len(nodes)
        sums = topic_sums(corpus.counts, labels, size)
        sums += _LOOSENING / size
        factors = Factors(corpus, sums.T)
        del sums
        for _ in range(steps):
            factors.update_documents(1 / size)
            factors.document_counts[np.arange(len(labels)), labels] += corpus.lengths
            factors.update_words()
        factors.update_documents()
        alpha, counts = fit_alpha(factors.mixtures()), factors.word_table
        counts *= (self._source.frequencies / factors.word_totals()).astype(np.float32)[:, None]
        return Stage.from_dense(nodes, factors.word_counts, alpha, stability)


def fit_alpha(mixtures: Floats) -> Floats:
    """The Dirichlet with the mean and total variance of (documents, topics) mixtures."""
    mean = np.maximum(mixtures.mean(axis=0, dtype=np.float64), 1e-6)
    purity = np.einsum("dt,dt->d", mixtures, mixtures).mean(dtype=np.float64)
    concentration = (1 - purity) / max(purity - mean @ mean, 1e-6)
    return np.asarray(mean * np.clip(concentration, 0.05, 50))
