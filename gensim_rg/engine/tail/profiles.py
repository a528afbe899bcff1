"""Topics as the words that they use far more than the corpus does, and how well those explain a document.

A profile is p(w | t) = (1 - a_t) b_w + e_tw. Here b is the corpus's word frequencies, e is what the topic has
above twice those, and a is the sum of e. Most of e is zero, so judging costs little for each further topic.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import kernel
from ...runtime.parallel import run_slices

NO_TOPIC = -1
_EXCESS = 2
_DISCOUNT = 0.5  # from each count, since a word that came once seldom comes again
_PRIOR_WORDS = 100  # so that a topic of a few documents stays near the background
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
        size, totals = counts.shape[1], counts.sum(axis=0) + _PRIOR_WORDS
        words = np.repeat(np.arange(len(background)), np.diff(counts.indptr))
        excess = (counts.data - _DISCOUNT) / totals[counts.indices] - _EXCESS * background[words]
        kept = np.flatnonzero(excess > 0)
        words, topics, excess = words[kept], counts.indices[kept], excess[kept]
        left = 1 - np.bincount(topics, excess, max(size, 1))
        usual = left[topics] * background[words]
        ratios = excess / usual, np.maximum(excess - 1 / totals[topics], 0) / usual
        gains, gains_apart, costs = (np.log1p(each, dtype=np.float32) for each in (*ratios, left - 1))
        return cls(
            np.append(0, np.cumsum(np.bincount(words, minlength=len(background)))),
            topics.astype(np.int32),
            gains,
            gains_apart,
            costs,
            background,
        )

    def judge(self, documents: Sparse, own: Integers | None = None) -> Judgement:
        """Given the labels that the profiles were counted from, larger topics are likelier too."""
        size, num_topics = documents.shape[0], len(self.costs)
        own = np.full(size, NO_TOPIC) if own is None else own
        priors = np.log(np.maximum(topic_sizes(own, num_topics), 1), dtype=np.float32)
        topics, gains = np.empty((2, size), np.int32), np.empty((3, size), np.float32)
        arrays = documents.indptr, documents.indices, own.astype(np.int32), *self[:-1], priors, topics, gains
        run_slices(
            lambda first: _judge(*arrays, first, min(first + _ROWS_PER_SLICE, size)),
            range(0, size, _ROWS_PER_SLICE),
        )
        return Judgement(*topics, *gains)

    def gains_between(self, counts: Sparse) -> Floats:
        """From the fitted `counts`: what the documents of each topic (row) gain under each topic."""
        gains, apart = (
            sparse.csr_array((each, self.topics, self.bounds), counts.shape)
            for each in (self.gains, self.gains_apart)
        )
        table = (counts.T @ gains).toarray()
        np.fill_diagonal(table, (counts * apart).sum(axis=0))
        return np.asarray(table + np.outer(counts.sum(axis=0), self.costs))


def topic_sizes(labels: Integers, num_topics: int) -> Integers:
    return np.bincount(labels + 1, minlength=num_topics + 1)[1:]


def words_by_topic(by_word: Sparse, labels: Integers, num_topics: int) -> Sparse:
    """Words x topics counts, from words x documents."""
    rows = np.flatnonzero(labels != NO_TOPIC)
    ones = np.ones(len(rows), np.float32)
    return by_word @ sparse.csr_array((ones, (rows, labels[rows])), shape=(len(labels), num_topics))


@kernel
def _judge(
    rows: Integers,
    words: Integers,
    own: Integers,
    bounds: Integers,
    topics: Integers,
    gains: Floats,
    gains_apart: Floats,
    costs: Floats,
    priors: Floats,
    found_topics: Integers,
    found_gains: Floats,
    first: int,
    stop: int,
) -> None:
    """Ties go to the lower topic. With a single topic, the rival is the topic itself and gains nothing."""
    scores = np.empty(len(costs), np.float32)
    for row in range(first, stop):
        held, own_topic = words[rows[row] : rows[row + 1]], own[row]
        for topic in range(len(scores)):
            scores[topic] = np.float32(len(held)) * costs[topic] + priors[topic]
        for word in held:
            for i in range(np.uint32(bounds[word]), np.uint32(bounds[word + 1])):
                scores[np.uint32(topics[i])] += gains_apart[i] if topics[i] == own_topic else gains[i]
        best, rival, highest, second = 0, 0, np.float32(-np.inf), np.float32(-np.inf)
        for topic in range(len(scores)):
            if scores[topic] > second:
                rival, second = topic, scores[topic]
                if second > highest:
                    best, rival, highest, second = rival, best, second, highest
        most = next_most = 0.0
        for word in held:
            for i in range(np.uint32(bounds[word]), np.uint32(bounds[word + 1])):
                if topics[i] == best:
                    gain = gains_apart[i] if best == own_topic else gains[i]
                    most, next_most = max(most, gain), max(next_most, min(most, gain))
                    break
        found_topics[0, row], found_topics[1, row] = best, rival
        found_gains[0, row] = highest - priors[best]
        found_gains[1, row] = max(second - priors[rival], 0)
        found_gains[2, row] = highest - priors[best] - most - next_most
