"""WeightedCorpus: the corpus, prepared once for the flows of all the models."""

import numpy as np

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Integers
from ..em import Factors
from ..tree import Stage
from .neighbours import NeighbourGraph
from .tuning import TUNED, Tuning
from .weighting import as_counts, damped
from .word_pairs import PairCounter

_REHEAT = 2  # parts of a flat model mixed with one of the old before settling, so that words can move


def priors(num_topics: int) -> tuple[float, float]:
    """Pseudo-counts of each topic in a document and for a word. Without them pLSA overfits short text."""
    return 1 / num_topics, 3 / num_topics


class WeightedCorpus:
    """Damped counts of the words that link documents, with the word pairs and neighbours among them."""

    def __init__(self, corpus: Corpus, rng: np.random.Generator, tuning: Tuning = TUNED) -> None:
        self.source, self.tuning = corpus, tuning
        spread = np.bincount(corpus.counts.indices, minlength=corpus.num_words)
        self.words, self._lone_words = np.flatnonzero(spread > 1), np.flatnonzero(spread == 1)
        self._lone_counts = corpus.counts[:, self._lone_words].T
        self.corpus = damped(as_counts(Corpus(corpus.counts[:, self.words])))
        self.word_pairs = PairCounter(self.corpus)
        self.graph = NeighbourGraph(self.corpus, tuning.rank_offset, rng)

    def start(self, word_counts: Floats) -> Floats:
        """A model's words x topics counts, on any scale, as counts of this corpus."""
        counts = word_counts[self.words] + np.float32(1e-30)  # a word unknown to the model is shared evenly
        return np.asarray(counts * (self.corpus.frequencies / counts.sum(axis=1))[:, None], dtype=np.float32)

    def settle(self, word_counts: Floats, document_counts: Floats | None, steps: int) -> Factors:
        """Let topics and mixtures adjust to each other, by smoothed EM."""
        size, masses = word_counts.shape[1], np.einsum("wt->t", word_counts)
        flat = _REHEAT * masses / masses.sum()
        factors = Factors(self.corpus, word_counts, document_counts)
        factors.mix_in(flat)
        return factors.relax(steps, *priors(size))

    def stage(self, factors: Factors, nodes: Integers, scale: float = 1.0) -> Stage:
        """A settled model in the source corpus's words and counts, multiplied by `scale`."""
        size = factors.num_topics
        document_prior, word_prior = priors(size)
        mixtures = factors.document_counts - document_prior
        mixtures += np.float32(1e-6)
        mixtures /= np.einsum("dt->d", mixtures)[:, None]
        counts = np.zeros((self.source.num_words, size), np.float32)
        undamping = (scale * self.source.frequencies[self.words] / self.corpus.frequencies).astype(np.float32)
        counts[self.words] = (factors.word_counts - word_prior) * undamping[:, None]
        counts[self._lone_words] = scale * (self._lone_counts @ mixtures)
        return Stage.from_dense(nodes, counts, fit_alpha(mixtures[self.corpus.lengths > 0]))


def fit_alpha(mixtures: Floats) -> Floats:
    """The Dirichlet with the mean and total variance of (documents, topics) mixtures."""
    mean = np.maximum(np.einsum("dt->t", mixtures, dtype=np.float64) / len(mixtures), 1e-6)
    purity = np.einsum("dt,dt->d", mixtures, mixtures).mean(dtype=np.float64)
    concentration = (1 - purity) / max(purity - mean @ mean, 1e-6)
    return np.asarray(mean * np.clip(concentration, 0.05, 50))
