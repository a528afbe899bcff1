"""The loops that count, fit and apply `Profiles`."""

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import inner_kernel, kernel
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
_AHEAD = 3  # words, whose topics are asked of the memory before they are needed


@kernel
def count_words(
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
def find_excess(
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
def judge_rows(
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
                scores[topics[i]] += gains[i]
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
