"""Bringing a model's topics into a corpus's word ids."""

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.tables import in_blocks
from ..corpus import Corpus
from ..vocabulary import Vocabulary, positions_in
from .solution import TopicSolution


def word_counts_on(corpus: Corpus, solution: TopicSolution) -> Floats:
    """A model's live topics as words x topics counts in the corpus's ids."""
    return word_counts_in(corpus.vocabulary, corpus.num_words, solution)


def word_counts_in(vocabulary: Vocabulary | None, num_words: int, solution: TopicSolution) -> Floats:
    """A model's live topics as words x topics counts, matched by word where both sides name theirs."""
    own, shared = _shared_columns(vocabulary, num_words, solution)
    word_counts = np.zeros((num_words, len(solution.live)), np.float32)
    weights, live = solution.weights, solution.live

    def columns(words: slice) -> Floats:
        return weights.take(own[words], axis=1)[live].T

    if len(np.unique(shared)) == len(shared):
        in_blocks(lambda words: word_counts.__setitem__(shared[words], columns(words)), (len(own), len(live)))
    else:  # one word in several of the model's columns, as from a title and a body
        np.add.at(word_counts, shared, columns(slice(None)))
    return word_counts


def word_totals_in(vocabulary: Vocabulary | None, num_words: int, solution: TopicSolution) -> Floats:
    """`word_counts_in`, summed over the topics."""
    own, shared = _shared_columns(vocabulary, num_words, solution)
    totals = np.zeros(solution.num_words)
    for topic in solution.live:
        totals += solution.weights[topic]
    return np.asarray(np.bincount(shared, totals[own], num_words), dtype=np.float64)


def _shared_columns(
    vocabulary: Vocabulary | None, num_words: int, solution: TopicSolution
) -> tuple[Integers, Integers]:
    """The ids, in the model and in the vocabulary, of the words that both hold."""
    if solution.vocabulary is None or vocabulary is None:
        ids = np.arange(min(num_words, solution.num_words))
        return ids, ids
    found = positions_in(vocabulary, solution.vocabulary)
    return np.flatnonzero(found >= 0), found[found >= 0]
