"""Sorting documents into as many separate groups as they hold."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Integers, Mask, Sparse
from ...runtime.parallel import run_slices
from ..coupling.replication import least_overlap
from .profiles import NO_TOPIC, Judgement, Profiles, topic_sizes, words_by_topic

FEWEST_DOCUMENTS = 6  # of a topic
_STEPS = 4  # of settling, in a cycle
_DOCUMENTS_PER_FOUNDER = 12
_FEWEST_IN_A_CYCLE = 3
_SHARED_GAIN = 0.4  # a group whose gain a larger one matches this far is a part of that one
_REPEATED_GAIN = 2 / 3  # the same, where all its documents are counted and not only those with that rival


def cycles(
    documents: Sparse, labels: Integers, background: Floats, rng: np.random.Generator, is_pure: bool = False
) -> Iterator[tuple[Integers, Judgement]]:
    """Found groups on documents that have none, let all settle, and end those that are weak or repeated.

    Yields the labels after each such cycle, with the judgement that gave them. Groups grow only by documents
    that they predict, since none is judged by its own words. A group must gain without its documents' two
    best words, unless the text `is_pure`, and so has no names that could hold a false group together.
    """
    by_word = documents.T.tocsr()
    while True:
        free, labels = np.flatnonzero(labels == NO_TOPIC), labels.copy()
        founders = rng.permutation(free)[: len(free) // _DOCUMENTS_PER_FOUNDER + 1]
        labels[founders] = labels.max() + 1 + np.arange(len(founders))
        for _ in range(_STEPS):
            own = renumbered(labels)
            size = max(int(own.max()) + 1, 1)
            judged = Profiles.fit(words_by_topic(by_word, own, size), background).judge(documents, own)
            labels = judged.topic  # even at a loss, or no group could gather around one long document
            if np.array_equal(labels, own):
                break
        heirs = _heirs(judged, topic_sizes(own, size), judged.gain if is_pure else judged.broad_gain)
        labels = renumbered(np.where(judged.gain > 0, heirs[labels], NO_TOPIC))
        yield labels, judged


def after_cycles(
    documents: Sparse,
    background: Floats,
    rng: np.random.Generator,
    number: int,
    start: Integers | None = None,
    is_pure: bool = False,
) -> Integers:
    """The labels after `number` cycles, from no groups unless there is a `start`."""
    labels = np.full(documents.shape[0], NO_TOPIC) if start is None else start
    if len(labels):
        labels, _ = next(islice(cycles(documents, labels, background, rng, is_pure), number - 1, None))
    return labels


def stability_in_halves(
    labels: Integers,
    num_rows: int,
    labelled_from: Callable[[Integers, np.random.Generator], Integers],
    rng: np.random.Generator,
) -> Floats:
    """How well `labels` come back when the documents are labelled from either half of some rows alone."""
    order = rng.permutation(num_rows)
    halves = [(order[side::2], own) for side, own in enumerate(rng.spawn(2))]
    return least_overlap(labels, *run_slices(lambda half: labelled_from(*half), halves))


def without_repeats(documents: Sparse, labels: Integers, background: Floats) -> Integers:
    """Join each group to an earlier one that explains it nearly as well.

    A cycle can leave a large subject in several pieces, since each piece's rivals are spread over the others.
    """
    return relabelled(labels, heirs_of_repeats(documents, labels, background, _REPEATED_GAIN))


def heirs_of_repeats(documents: Sparse, labels: Integers, background: Floats, least: float) -> Integers:
    """For each group: itself, or an earlier one under which it gains over `least` times its own gain."""
    size = int(labels.max()) + 1
    if size < 2:
        return np.arange(size)
    counts = words_by_topic(documents.T.tocsr(), labels, size)
    gains, heirs = Profiles.fit(counts, background).gains_between(counts), np.arange(size)
    for group in range(1, size):
        rival = gains[group, :group].argmax()
        if gains[group, rival] > least * max(gains[group, group], 0):
            heirs[group] = heirs[rival]
    return heirs


def largest_first(labels: Integers, sizes: Integers, is_kept: Mask) -> Integers:
    return relabelled(labels, np.where(is_kept, np.argsort(-sizes, kind="stable").argsort(), NO_TOPIC))


def relabelled(labels: Integers, new: Integers) -> Integers:
    """Each group under its `new` label, renumbered. Documents without a group stay so."""
    return renumbered(np.append(new, NO_TOPIC)[labels])


def renumbered(labels: Integers) -> Integers:
    """From 0, without gaps."""
    is_used = np.bincount(labels + 1)[1:] > 0
    return np.append(np.cumsum(is_used) - 1, NO_TOPIC)[labels]


def _heirs(judged: Judgement, sizes: Integers, gains: Floats) -> Integers:
    """For each group: itself, the larger one that it repeats, or none."""
    size, groups = len(sizes), np.arange(len(sizes))
    shared = sparse.coo_array((judged.rival_gain, (judged.topic, judged.rival)), (size, size)).toarray()
    rivals, rank = shared.argmax(axis=1), sizes.argsort(kind="stable").argsort()
    is_part = shared[groups, rivals] > _SHARED_GAIN * np.bincount(judged.topic, judged.gain, size)
    is_part &= rank[rivals] > rank
    is_weak = (np.bincount(judged.topic, gains, size) <= 0) | (sizes < _FEWEST_IN_A_CYCLE)
    heirs = np.where(is_part, rivals, groups)
    return np.where(is_weak | (is_part | is_weak)[heirs], NO_TOPIC, heirs)
