"""Topics as the words that they use far more than the corpus does, and how well those explain a document.

A profile is p(w | t) = (1 - a_t) b_w + e_tw. Here b is the corpus's word frequencies, e is what the topic has
above twice those, and a is the sum of e. Most of e is zero, so judging costs little for each further topic.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import inner_kernel, kernel
from ...runtime.parallel import run_slices
from ...runtime.simd import (
    SEARCH_SIZE,
    VECTOR_SIZE,
    lanes_at_most,
    lanes_equal,
    largest,
    load,
    lowest_bit,
    prefetch,
    splat,
    store,
    where_greater,
)

NO_TOPIC = -1
_EXCESS = 2
_DISCOUNT = 0.5  # from each count, since a word that came once seldom comes again
_PRIOR_WORDS = 100  # so that a topic of a few documents stays near the background
_ROWS_PER_SLICE = 2000
_AHEAD = 3  # words, whose topics are asked of the memory before they are needed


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
    `topics` is padded, so that a search may read past its end.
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
            np.pad(topics.astype(np.int16), (0, SEARCH_SIZE)),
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
        spare = 0, -num_topics % VECTOR_SIZE
        costs, priors = np.pad(self.costs, spare), np.pad(priors, spare, constant_values=-np.inf)
        topics, gains = np.empty((2, size), np.int32), np.empty((3, size), np.float32)
        arrays = (
            documents.indptr,
            documents.indices,
            own.astype(np.int32),
            *self[:-2],
            costs,
            priors,
            topics,
            gains,
        )
        run_slices(
            lambda first: _judge(*arrays, first, min(first + _ROWS_PER_SLICE, size)),
            range(0, size, _ROWS_PER_SLICE),
        )
        return Judgement(*topics, *gains)

    def gains_between(self, counts: Sparse) -> Floats:
        """From the fitted `counts`: what the documents of each topic (row) gain under each topic."""
        gains, apart = (
            sparse.csr_array((each, self.topics[: len(each)], self.bounds), counts.shape)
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
        for t in range(0, len(scores), VECTOR_SIZE):
            store(scores, t, splat(len(held)) * load(costs, t) + load(priors, t))
        own_score = scores[own_topic]
        for place in range(rows[row], rows[row + 1]):
            coming = bounds[words[min(place + _AHEAD, len(words) - 1)]]
            for i in range(coming, coming + SEARCH_SIZE, VECTOR_SIZE):
                prefetch(topics, i)
                prefetch(gains, i)
            for i in range(np.uintp(bounds[words[place]]), np.uintp(bounds[words[place] + 1])):
                scores[np.uint16(topics[i])] += gains[i]
        most = next_most = 0.0
        if own_topic != NO_TOPIC:
            scores[own_topic], most, next_most = _summed(
                own_score, held, own_topic, bounds, topics, gains_apart
            )
        best, highest = _take_highest(scores)
        rival, second = _take_highest(scores)
        if best != own_topic:
            _, most, next_most = _summed(highest, held, best, bounds, topics, gains)
        found_topics[0, row], found_topics[1, row] = best, rival
        found_gains[0, row] = highest - priors[best]
        found_gains[1, row] = max(second - priors[rival], 0)
        found_gains[2, row] = highest - priors[best] - most - next_most


@inner_kernel
def _summed(
    score: np.float32, held: Integers, topic: int, bounds: Integers, topics: Integers, gains: Floats
) -> tuple[np.float32, float, float]:
    """`score` plus what these words gain in one topic, and the two largest of those gains."""
    most = next_most = 0.0
    for word in held:
        for start in range(bounds[word], bounds[word + 1], SEARCH_SIZE):
            lanes = lanes_equal(topics, start, topic)
            if lanes:
                place = start + lowest_bit(lanes)
                if place < bounds[word + 1]:
                    score += gains[place]
                    most, next_most = max(most, gains[place]), max(next_most, min(most, gains[place]))
                break
    return score, most, next_most


@inner_kernel
def _take_highest(scores: Floats) -> tuple[int, np.float32]:
    """The place and value of the first of the highest scores, which is then struck out."""
    peaks = splat(-np.inf)
    for t in range(0, len(scores), VECTOR_SIZE):
        peaks = where_greater(load(scores, t), peaks, load(scores, t), peaks)
    highest, place = largest(peaks), 0
    for t in range(0, len(scores), VECTOR_SIZE):
        lanes = lanes_at_most(splat(highest), load(scores, t))
        if lanes:
            place = t + lowest_bit(lanes)
            break
    scores[place] = -np.inf
    return place, highest
