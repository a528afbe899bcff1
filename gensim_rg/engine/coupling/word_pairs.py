"""How strongly topics attract one another within documents."""

import numpy as np

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Integers
from ..em import Factors
from .weighting import with_values

_NOISE_FLOOR = 0.05  # of the mean leading eigenvalue, so that a ratio of two tiny ones is no gap


class PairCounter:
    """Counts pairs of different words that share a document, each token weighing 1 in all."""

    def __init__(self, corpus: Corpus) -> None:
        self._squares = with_values(corpus.counts, corpus.counts.data**2)
        pairs = corpus.lengths**2 - self._squares @ np.ones(corpus.num_words)
        has_pairs = pairs > 1e-4 * corpus.lengths**2
        self._weights = np.divide(corpus.lengths, pairs, out=np.zeros_like(pairs), where=has_pairs)
        self._self_pairs = self._weights @ self._squares

    def joint(self, factors: Factors) -> Floats:
        """C: the probability that the two words of a pair belong to topics a and b.

        Costs O(nonzeros x topics + (documents + words) x topics^2).
        """
        documents = factors.word_votes() * np.sqrt(self._weights, dtype=np.float32)[:, None]
        scale = np.sqrt(self._self_pairs, dtype=np.float32) / factors.word_totals()
        words = factors.word_counts * scale[:, None]
        joint = np.maximum((documents.T @ documents).astype(np.float64) - words.T @ words, 0) + 1e-12
        return np.asarray(joint / joint.sum())

    def attraction_by_document(self, factors: Factors) -> Floats:
        """Each document's part of trace(B), up to a common factor."""
        votes, lengths = factors.word_votes().astype(np.float64), factors.corpus.lengths
        shares = votes.sum(axis=0) / lengths.sum()
        together = ((votes - np.outer(lengths, shares)) ** 2).sum(axis=1)
        alone = ((factors.word_counts / factors.word_totals()[:, None] - shares) ** 2).sum(axis=1)
        return np.asarray(self._weights * (together - self._squares @ alone))


def coupling(joint: Floats) -> Floats:
    """B = C - p p': how much more often than by chance two topics meet."""
    shares = joint.sum(axis=0)
    return np.asarray(joint - np.outer(shares, shares))


def filler_topics(joint: Floats, below: float) -> Integers:
    """The topics whose self-attraction is under `below` times the mean, weakest first."""
    shares = joint.sum(axis=0)
    own = np.diag(coupling(joint)) / (shares * (1 - shares))
    weakest = np.argsort(own, kind="stable")[:-1]
    return np.asarray(weakest[own[weakest] < below * (own @ shares)])


def without(joint: Floats, topics: Integers) -> Floats:
    """The joint distribution of the other topics."""
    rest = np.delete(np.delete(joint, topics, axis=0), topics, axis=1)
    return np.asarray(rest / rest.sum())


def spectral_gaps(joint: Floats) -> Floats:
    """Element K - 2 is the ratio of eigenvalues K - 1 and K of B_ab / sqrt(p_a p_b).

    Mixtures of K topics vary in K - 1 directions, however many pieces a model cuts them into.
    """
    spread = np.sqrt(joint.sum(axis=0))
    values = np.maximum(np.linalg.eigvalsh(coupling(joint) / np.outer(spread, spread))[::-1], 0)
    floor = _NOISE_FLOOR * np.cumsum(values[:-1]) / np.arange(1, len(values)) + 1e-12
    return np.asarray((values[:-1] + floor) / (values[1:] + floor))
