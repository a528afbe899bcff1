"""Telling whether a corpus is the one that trained a model, from word frequencies."""

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Sparse
from ..corpus import Corpus

# Measured on matching pairs (filtered, tf-idf, a tenth of the corpus, online training) and wrong ones.
_SURE_CORRELATION = 0.8
_NOISE_DISTANCE = 0.03
_MOST_UNEXPLAINED = 1 / 3


def mismatch(corpus: Corpus, in_model: Floats, model_total: float) -> str | None:
    """Why a model with these word frequencies cannot come from the corpus, if it cannot."""
    in_corpus = corpus.frequencies
    both = np.flatnonzero((in_corpus > 0) & (in_model > 1e-9 * in_model.max()))  # gensim can lose words
    if max(in_corpus[both].sum() / in_corpus.sum(), in_model[both].sum() / model_total) < 0.5:
        return "they have few words in common"
    p, q = in_corpus[both] / in_corpus[both].sum(), in_model[both] / in_model[both].sum()
    if _hellinger(p, q) < _NOISE_DISTANCE:
        return None
    covariance = np.cov(np.log(p), np.log(q), aweights=p)
    if covariance[0, 1] > _SURE_CORRELATION * np.sqrt(covariance[0, 0] * covariance[1, 1]):
        return None
    p = _closest_weighting(corpus.counts[:, both], q)
    if_ids_were_shuffled = 1 - np.sqrt(p).sum() * np.sqrt(q).sum() / len(q)
    if _hellinger(p, q) < max(_NOISE_DISTANCE, _MOST_UNEXPLAINED * if_ids_were_shuffled):
        return None
    return "the words that are frequent in one are not so in the other"


def _hellinger(p: Floats, q: Floats) -> float:
    return float(1 - np.sqrt(p * q).sum())


def _closest_weighting(counts: Sparse, target: Floats) -> Floats:
    """The mixture of stretches of the corpus whose word frequencies are nearest the target's.

    Online training weighs the last documents most, so the stretches get shorter towards the end.
    """
    size = counts.shape[0]
    bounds = np.union1d(np.linspace(0, size, 17).astype(int), size - 2 ** np.arange(int(np.log2(size))))
    stretches = (sparse.csr_array((np.ones(size), np.arange(size), bounds)) @ counts).toarray() + 1e-12
    stretches /= stretches.sum(axis=1, keepdims=True)
    weights = np.full(len(stretches), 1 / len(stretches))
    for _ in range(60):
        weights *= stretches @ (target / (weights @ stretches))
    return np.asarray(weights @ stretches)
