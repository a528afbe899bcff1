"""Telling whether a corpus is the one that trained a model, from word frequencies."""

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Sparse
from ..corpus import Corpus
from ..sampling import SampledCorpus
from ..usage import WordUsage
from ..vocabulary import Vocabulary
from .alignment import word_totals_in
from .new_words import document_weights
from .shifted_ids import contradicts_dictionary, is_shifted
from .solution import TopicSolution

# Measured on matching pairs (filtered, tf-idf, a tenth of the corpus, online training) and wrong ones.
_SURE_CORRELATION = 0.8
_NOISE_DISTANCE = 0.03
_MOST_UNEXPLAINED = 1 / 3
_SHIFTED = "its word ids are shifted, as when a dictionary is rebuilt from slightly different documents"


def check_corpus(documents: SampledCorpus, solution: TopicSolution, name: str) -> None:
    """Refuse a corpus that cannot be the model's, a part of it, or more of the same text."""
    corpus = documents.unthinned
    by_position = solution.vocabulary is None or corpus.vocabulary is None
    in_model = word_totals_in(corpus.vocabulary, corpus.num_words, solution)
    if by_position and corpus.frequencies[solution.num_words :].any():
        cause: str | None = f"it uses {corpus.num_words} word ids and the model has {solution.num_words}"
    else:
        by_word = documents.rows.assigns_ids and not by_position
        cause = _mismatch(corpus, in_model, solution.weights.sum(), by_word)
    if not cause and not documents.rows.assigns_ids and is_shifted(documents.usage.cfs, in_model):
        cause = _SHIFTED
    if cause:
        raise ValueError(
            f"The corpus is not that of model {name!r}: {cause}. Pass the corpus that the model was trained "
            "on, and id2word= if the corpus's ids are not the model's. If it is a matrix whose rows are "
            "words, transpose it."
        )


def check_ids(documents: SampledCorpus, dictionary: WordUsage | None) -> None:
    """Refuse bags of words whose ids are not those of the dictionary that is to name them."""
    if dictionary is None or documents.rows.assigns_ids:
        return
    if contradicts_dictionary(documents.usage, dictionary, has_counts=documents.sample.holds_counts):
        raise ValueError(
            f"The corpus was not made with this dictionary: {_SHIFTED}. Pass the dictionary that made the "
            "corpus as id2word=, or pass token lists."
        )


def check_vocabulary(vocabulary: Vocabulary | None, solution: TopicSolution, name: str) -> None:
    """Refuse a model that has next to nothing to say in the shared vocabulary."""
    if vocabulary is None or solution.vocabulary is None:
        return
    totals = word_totals_in(vocabulary, len(vocabulary), solution)
    shared = len(set(vocabulary).intersection(solution.vocabulary))
    if max(totals.sum() / solution.weights.sum(axis=1)[solution.live].sum(), shared / len(vocabulary)) < 0.5:
        raise ValueError(
            f"Model {name!r} has few words in common with the vocabulary, which is id2word or else the first "
            "model's. Pass models that were trained on the same text, tokenised alike."
        )


def _mismatch(corpus: Corpus, in_model: Floats, model_total: float, by_word: bool) -> str | None:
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
    allowed = max(_NOISE_DISTANCE, _MOST_UNEXPLAINED * if_ids_were_shuffled)
    if _hellinger(p, q) < allowed:
        return None
    # The model's documents may lie scattered among others. So free a fit could also hide wrong ids.
    if by_word:
        p = document_weights(corpus.counts[:, both], q) @ corpus.counts[:, both]
        if _hellinger(p / p.sum(), q) < allowed:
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
