"""Rounds of: judge every document, take the worst explained, and keep the separate groups among them."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count, islice

import numpy as np
from scipy import sparse

from ...inputs.copies import near_copies
from ...runtime.arrays import Floats, Integers, Mask, Sparse
from ...runtime.limits import MAX_CELLS, MAX_TOPICS
from ...runtime.shards import Shards
from .grouping import (
    FEWEST_DOCUMENTS,
    after_cycles,
    cycles,
    largest_first,
    stability_in_halves,
    without_repeats,
)
from .profiles import NO_TOPIC, Profiles, evened, topic_sizes, words_by_topic
from .survey import Survey, held_words, survey

_LEAST_GAIN = 0.2  # nats a word
_CYCLES, _MOST_ROUNDS = 3, 10
_STILL_GROWING = 1.05  # the topics after the last round, over those before it
_LARGE_TAIL = 0.1  # of the documents


@dataclass(frozen=True, eq=False)
class Topics:
    """Words x topics `counts`. The first topics are the flow's `kept` ones, and the rest were grown."""

    counts: Sparse
    kept: Integers
    background: Floats

    @property
    def size(self) -> int:
        return int(self.counts.shape[1])

    @property
    def is_grown(self) -> Mask:
        return np.arange(self.size) >= len(self.kept)

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles.fit(self.counts, self.background)

    def regrown(self, stays: Mask, documents: Sparse, labels: Integers, background: Floats) -> "Topics":
        """The flow's topics that stay, and then the groups that `labels` make of `documents`."""
        grown = words_by_topic(documents.T.tocsr(), labels, int(labels.max(initial=NO_TOPIC)) + 1)
        counts = sparse.hstack([self.counts[:, np.flatnonzero(stays)], grown], format="csr")
        return Topics(counts, self.kept[stays], background)


@dataclass(frozen=True, eq=False)
class Tail:
    """`members` holds the counts of some documents of each grown topic. If endless, it was cut short."""

    topics: Topics
    members: Sparse
    ignored: Mask
    is_endless: bool

    def labels(self, counts: Sparse, former: Integers | None = None) -> Integers:
        """The first rows may have `former` topics. A kept one yields only to a grown topic that fits."""
        judged, kept = self.topics.profiles.judge(held_words(counts, self.ignored)), self.topics.kept
        labels = judged.topic
        if former is not None:
            is_taken = self.topics.is_grown[labels] & (judged.broad_gain > 0)
            stays = np.flatnonzero(np.isin(former, kept) & ~is_taken[: len(former)])
            labels[stays] = np.searchsorted(kept, former[stays])
        return labels

    def stability(self, counts: Sparse, labels: Integers, rng: np.random.Generator) -> Floats:
        """How well the topics that `labels` give these documents come back from halves of the members."""
        members, held = held_words(self.members, self.ignored), held_words(counts, self.ignored)
        stays, background = np.ones(len(self.topics.kept), bool), self.topics.background

        def labelled_from(rows: Integers, rng: np.random.Generator) -> Integers:
            half = members[rows]
            groups = after_cycles(half, background, rng, _CYCLES + 1)
            return self.topics.regrown(stays, half, groups, background).profiles.judge(held).topic

        return stability_in_halves(labels, members.shape[0], labelled_from, rng)


def most_topics(num_words: int) -> int:
    return min(MAX_TOPICS, MAX_CELLS // num_words)


def word_frequencies(spread: Integers, ignored: Mask) -> Floats:
    """From the `spread`: the number of documents that hold each word."""
    frequencies = spread * ~ignored + 0.1
    return np.asarray(frequencies / frequencies.sum())


def grow(
    shards: Shards,
    sample: Sparse,
    labels: Integers,
    frequencies: Floats,
    ignored: Mask,
    rng: np.random.Generator,
    *,
    is_regrouped: bool = False,
) -> Tail | None:
    """Add to the topics that `labels` give the `sample` those that the `shards` lack. None if they lack none.

    The sample is given as its `held_words`. If it `is_regrouped`, its topics count as grown from the start.
    """
    size, seed = int(labels.max()) + 1, int(rng.integers(2**63))
    counts = words_by_topic(sample.T.tocsr(), labels, size)
    topics, has_changed = Topics(counts, np.arange(0 if is_regrouped else size), frequencies), True
    for number in count():
        found = Survey.joined(
            shards.map(partial(survey, topics.profiles, ignored, seed), "Seeking rare topics")
        )
        sizes = topic_sizes(found.topic, topics.size)
        if not number:
            first_sizes = sizes
        if not has_changed or number == _MOST_ROUNDS or not sizes.any():
            break
        is_open = _open_topics(found, topics.is_grown, sizes)
        stays = (~is_open)[: len(topics.kept)] & (2 * sizes[: len(topics.kept)] >= first_sizes[topics.kept])
        background = evened(topics.counts, sizes, frequencies) if number or is_regrouped else frequencies
        documents, groups = _regrouped(shards, found, is_open, ignored, background, rng)
        groups[groups >= most_topics(len(frequencies)) - stays.sum()] = NO_TOPIC
        has_changed = groups.max(initial=NO_TOPIC) >= is_open.sum() or not stays.all()
        if not (number or has_changed or is_regrouped):
            return None
        size, topics = topics.size, topics.regrown(stays, documents, groups, background)
    members = found.members(topics.is_grown)
    is_endless = has_changed and topics.size > _STILL_GROWING * size
    return Tail(topics, shards.take(members), ignored, is_endless) if len(members) else None


def _open_topics(found: Survey, is_grown: Mask, sizes: Integers) -> Mask:
    """The topics whose documents are grouped again.

    A large tail shows that the flow's topics were mixtures, so those as distinct as the grown ones join them.
    """
    if sizes[is_grown].sum() <= _LARGE_TAIL * sizes.sum():
        return is_grown
    margins = found.broad_gain - _LEAST_GAIN * found.length
    return is_grown | (np.bincount(found.topic + 1, margins, len(sizes) + 1)[1:] > 0)


def _regrouped(
    shards: Shards, found: Survey, is_open: Mask, ignored: Mask, background: Floats, rng: np.random.Generator
) -> tuple[Sparse, Integers]:
    """The worst explained documents and members of the open topics, and their groups, largest first.

    Each open topic starts in two halves, which part if it held two subjects and else join again.
    """
    members = found.members(is_open)
    pool = np.setdiff1d(found.worst_explained(), members, assume_unique=True)
    documents = held_words(shards.take(np.append(pool, members)), ignored)
    is_copy = near_copies(*[documents[: len(pool)]] * 2)
    pool, documents = pool[~is_copy], documents[np.flatnonzero(np.append(~is_copy, np.ones(len(members))))]
    former = found.log_likelihood[pool] - (documents @ np.log(background))[: len(pool)]
    needed = np.maximum(former, 0) + _LEAST_GAIN * found.length[pool]
    halved = 2 * found.topic[members] + rng.integers(2, size=len(members))
    return documents, _separate_groups(documents, needed, halved, background, rng)


def _separate_groups(
    documents: Sparse, needed: Floats, member_labels: Integers, background: Floats, rng: np.random.Generator
) -> Integers:
    """The groups that hold members, or lie where most documents gain the nats that they need.

    Any real text has tight groups, but among many documents that belong to none. So new groups count only as
    far down the pool, from its worst document, as they explain most of it.
    """
    size, labels = len(needed), np.append(np.full(len(needed), NO_TOPIC), member_labels)
    if len(labels) < FEWEST_DOCUMENTS:
        return np.full(len(labels), NO_TOPIC)
    for labels, judged in islice(cycles(documents, labels, background, rng), _CYCLES):  # noqa: B020
        sizes = topic_sizes(labels, int(labels.max()) + 1)
        is_explained = np.append(sizes >= FEWEST_DOCUMENTS, False)[labels[:size]]
        is_explained &= judged.broad_gain[:size] > needed
        is_explained[np.cumsum(np.append(0, 2 * is_explained - 1)).argmax() :] = False
        if is_explained.sum() < FEWEST_DOCUMENTS:
            break
    explained = topic_sizes(labels[:size][is_explained], len(sizes))
    is_topic = (2 * explained > sizes) & (explained >= FEWEST_DOCUMENTS)
    is_topic |= topic_sizes(labels[size:], len(sizes)) >= FEWEST_DOCUMENTS
    return without_repeats(documents, largest_first(labels, sizes, is_topic), background)
