"""Topics as the words that they use far more than the corpus does, and how well those explain a document.

A profile is p(w | t) = (1 - a_t) b_w + e_tw. Here b is the corpus's word frequencies, e is what the topic has
above twice those, and a is the sum of e. Most of e is zero, so judging costs little for each further topic.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.parallel import run_slices
from ...runtime.simd import SEARCH_SIZE, VECTOR_SIZE
from ...runtime.tables import in_blocks
from .profile_kernels import NO_TOPIC as NO_TOPIC
from .profile_kernels import count_words, find_excess, judge_rows

_PRIOR_WORDS = 100  # so that a topic of a few documents stays near the background
_CORPUS_IN_BACKGROUND = 0.2
_ROWS_PER_SLICE = 2000


class Judgement(NamedTuple):
    """For each document, its two likeliest topics, and the nats by which each beats the background.

    `broad_gain` is `gain` without the two words that add most, since chance or a name can supply those.
    """

    topic: Integers
    rival: Integers
    gain: Floats
    rival_gain: Floats
    broad_gain: Floats


class Profiles(NamedTuple):
    """A words x topics CSR table of ln(1 + e / ((1 - a) b)), and ln(1 - a) for each topic.

    `gains_apart` is `gains` with one document fewer, so that a member gets no credit for its own words.
    `topics` has 16 bits, and is padded so that a search may read past its end.
    """

    bounds: Integers
    topics: Integers
    gains: Floats
    gains_apart: Floats
    costs: Floats
    background: Floats

    @classmethod
    def fit(cls, counts: Sparse, background: Floats) -> "Profiles":
        """`counts` is words x topics: how many of a topic's documents hold the word."""
        counts, left = compact(counts), np.zeros(max(counts.shape[1], 1))
        bounds, ratios = np.zeros(len(background) + 1, np.int64), np.empty((2, counts.nnz))
        topics, totals = np.zeros(counts.nnz + SEARCH_SIZE, np.uint16), counts.sum(axis=0) + _PRIOR_WORDS
        cells = counts.indptr, counts.indices, counts.data
        find_excess(*cells, totals, background, bounds, topics, ratios, left)
        gains, costs = (np.log1p(each, dtype=np.float32) for each in (ratios[:, : bounds[-1]], left - 1))
        return cls(bounds, topics[: bounds[-1] + SEARCH_SIZE], gains[0], gains[1], costs, background)

    def judge(self, documents: Sparse, own: Integers | None = None) -> Judgement:
        """Given the labels that the profiles were counted from, larger topics are likelier too."""
        size, num_topics = documents.shape[0], len(self.costs)
        own = np.full(size, NO_TOPIC) if own is None else own.astype(np.int64)
        priors = np.log(np.maximum(topic_sizes(own, num_topics), 1), dtype=np.float32)
        spare = 0, -num_topics % VECTOR_SIZE
        costs, priors = np.pad(self.costs, spare), np.pad(priors, spare, constant_values=-np.inf)
        topics, gains = np.empty((2, size), np.int32), np.empty((3, size), np.float32)
        arrays = documents.indptr, documents.indices, own, *self[:-2], costs, priors, topics, gains
        run_slices(
            lambda first: judge_rows(*arrays, first, min(first + _ROWS_PER_SLICE, size)),
            range(0, size, _ROWS_PER_SLICE),
        )
        return Judgement(*topics, *gains)

    def gains_between(self, counts: Sparse) -> Floats:
        """From the fitted `counts`: what the documents of each topic (row) gain under each topic."""
        gains, apart = (
            sparse.csr_array((each, self.topics[: len(each)], self.bounds), counts.shape)
            for each in (self.gains, self.gains_apart)
        )
        by_topic = counts.T.tocsr()
        table = np.vstack(in_blocks(lambda rows: (by_topic[rows] @ gains).toarray(), by_topic.shape))
        np.fill_diagonal(table, (counts * apart).sum(axis=0))
        return np.asarray(table + np.outer(counts.sum(axis=0), self.costs))


def evened(counts: Sparse, sizes: Integers, frequencies: Floats) -> Floats:
    """A background in which no topic has more than an even share, or the largest could not stand out."""
    weights = np.minimum(sizes / sizes.sum(), 1 / len(sizes))
    even = counts @ (weights / weights.sum() / np.maximum(counts.sum(axis=0), 1))
    return np.asarray((1 - _CORPUS_IN_BACKGROUND) * even + _CORPUS_IN_BACKGROUND * frequencies)


def topic_sizes(labels: Integers, num_topics: int) -> Integers:
    return np.bincount(labels + 1, minlength=num_topics + 1)[1:]


def words_by_topic(by_word: Sparse, labels: Integers, num_topics: int) -> Sparse:
    """How many documents of each topic hold each word, from words x documents."""
    bounds, topics = np.zeros_like(by_word.indptr), np.empty(by_word.nnz, np.int32)
    counts, places = np.zeros(by_word.nnz, np.float32), np.full(num_topics, -1)
    count_words(by_word.indptr, by_word.indices, labels.astype(np.int32), bounds, topics, counts, places)
    cells = counts[: bounds[-1]], topics[: bounds[-1]], bounds
    return sparse.csr_array(cells, (by_word.shape[0], num_topics))
