"""Bringing several models and one corpus into the same word ids."""

from typing import Any

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats
from ..corpus import Corpus, compact
from ..vocabulary import Vocabulary
from .mismatch import mismatch
from .solution import TopicSolution


def with_vocabulary(corpus: Corpus, vocabulary: Vocabulary) -> Corpus:
    """The corpus with its columns moved to the given words; other words are dropped."""
    if corpus.vocabulary is None or corpus.vocabulary == vocabulary:
        return corpus
    old, new = _shared_columns(corpus.vocabulary, vocabulary)
    moving = sparse.csr_array(
        (np.ones(len(old), np.float32), (old, new)), (corpus.num_words, len(vocabulary))
    )
    return Corpus(compact((corpus.counts @ moving).sorted_indices()), vocabulary)


def word_counts_on(corpus: Corpus, solution: TopicSolution, name: str) -> Floats:
    """A model's live topics as words x topics counts in the corpus's ids, if the corpus is the model's."""
    by_position = solution.vocabulary is None or corpus.vocabulary is None
    word_counts = word_counts_in(corpus.vocabulary, corpus.num_words, solution)
    if by_position and corpus.frequencies[solution.num_words :].any():
        cause: str | None = f"it uses {corpus.num_words} word ids and the model has {solution.num_words}"
    else:
        cause = mismatch(corpus, word_counts.sum(axis=1, dtype=np.float64), solution.weights.sum())
    if cause:
        raise ValueError(
            f"The corpus is not that of model {name!r}: {cause}. Pass the corpus that the model was trained "
            "on, and id2word= if the corpus's ids are not the model's."
        )
    return word_counts


def word_counts_in(vocabulary: Vocabulary | None, num_words: int, solution: TopicSolution) -> Floats:
    """A model's live topics as words x topics counts, matched by word where both sides name theirs."""
    if solution.vocabulary is not None and vocabulary is not None:
        own, shared = _shared_columns(solution.vocabulary, vocabulary)
    else:
        own = shared = np.arange(min(num_words, solution.num_words))
    word_counts = np.zeros((num_words, len(solution.live)), np.float32)
    word_counts[shared] = solution.weights.T.astype(np.float32)[np.ix_(own, solution.live)]
    return word_counts


def _shared_columns(left: Vocabulary, right: Vocabulary) -> tuple[Any, Any]:
    """The ids, in each vocabulary, of the words that both hold."""
    if left == right:
        return np.arange(len(left)), np.arange(len(left))
    position = {word: i for i, word in enumerate(right)}
    found = np.array([position.get(word, -1) for word in left], dtype=np.int64)
    return np.flatnonzero(found >= 0), found[found >= 0]
