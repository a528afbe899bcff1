"""Topics as the words that they use far more than the corpus does, and how well those explain a document.

A profile is p(w | t) = (1 - a_t) b_w + e_tw. Here b is the corpus's word frequencies, e is what the topic has
above twice those, and a is the sum of e. Most of e is zero, so judging costs little for each further topic.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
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
from ...runtime.tables import in_blocks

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
        counts, left = compact(counts), np.zeros(max(counts.shape[1], 1))
        bounds, topics = np.zeros(len(background) + 1, np.int64), np.zeros(counts.nnz + SEARCH_SIZE, np.int16)
        totals, ratios = counts.sum(axis=0) + _PRIOR_WORDS, np.empty((2, counts.nnz))
        _find_excess(
            counts.indptr, counts.indices, counts.data, totals, background, bounds, topics, ratios, left
        )
        gains, gains_apart = np.log1p(ratios[:, : bounds[-1]], dtype=np.float32)
        return cls(
            bounds,
            topics[: bounds[-1] + SEARCH_SIZE],
            gains,
            gains_apart,
            np.log1p(left - 1, dtype=np.float32),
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
            own.astype(np.int64),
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
        by_topic = counts.T.tocsr()
        table = np.vstack(in_blocks(lambda rows: (by_topic[rows] @ gains).toarray(), by_topic.shape))
        np.fill_diagonal(table, (counts * apart).sum(axis=0))
        return np.asarray(table + np.outer(counts.sum(axis=0), self.costs))


def topic_sizes(labels: Integers, num_topics: int) -> Integers:
    return np.bincount(labels + 1, minlength=num_topics + 1)[1:]


def words_by_topic(by_word: Sparse, labels: Integers, num_topics: int) -> Sparse:
    """How many documents of each topic hold each word, from words x documents."""
    bounds, topics = np.zeros_like(by_word.indptr), np.empty(by_word.nnz, np.int32)
    counts = np.zeros(by_word.nnz, np.float32)
    _count(
        by_word.indptr,
        by_word.indices,
        labels.astype(np.int32),
        bounds,
        topics,
        counts,
        np.full(num_topics, -1),
    )
    cells = counts[: bounds[-1]], topics[: bounds[-1]], bounds
    return sparse.csr_array(cells, (by_word.shape[0], num_topics))


@kernel
def _count(
    words: Integers,
    documents: Integers,
    labels: Integers,
    bounds: Integers,
    topics: Integers,
    counts: Floats,
    places: Integers,
) -> None:
    """`places` keeps each topic's latest cell."""
    size = 0
    for word in range(len(words) - 1):
        first = size
        for i in range(np.uintp(words[word]), np.uintp(words[word + 1])):
            topic = labels[np.uint32(documents[i])]
            if topic != NO_TOPIC:
                is_new = places[topic] < first
                place = places[topic] = max(places[topic], size * is_new)
                topics[np.uintp(place)] = topic
                counts[np.uintp(place)] += 1
                size += is_new
        bounds[word + 1] = size


@kernel
def _find_excess(
    words: Integers,
    columns: Integers,
    counts: Floats,
    totals: Floats,
    background: Floats,
    bounds: Integers,
    topics: Integers,
    ratios: Floats,
    left: Floats,
) -> None:
    """List the cells where e > 0, with both `ratios` e / ((1 - a) b). `left` goes from zeros to 1 - a."""
    size = 0
    for word in range(len(background)):
        for i in range(words[word], words[word + 1]):
            excess = (counts[i] - np.float32(_DISCOUNT)) / totals[columns[i]] - _EXCESS * background[word]
            topics[size], ratios[0, size] = columns[i], excess
            left[columns[i]] += max(excess, 0.0)
            size += excess > 0
        bounds[word + 1] = size
    for topic in range(len(left)):
        left[topic] = 1 - left[topic]
    for word in range(len(background)):
        for i in range(bounds[word], bounds[word + 1]):
            usual = left[topics[i]] * background[word]
            ratios[1, i] = max(ratios[0, i] - np.float32(1) / totals[topics[i]], 0.0) / usual
            ratios[0, i] /= usual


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
