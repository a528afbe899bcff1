"""Grouping the whole sample afresh, where it consists of subjects that have nothing to do with each other.

The worst explained documents are a poor start for faint subjects: they hold the fewest of their subject's
common words, and leave most of each subject out. But real text, grouped whole, falls into hundreds of related
pieces. So the groups count only if they are pure, or if they are unrelated and leave the flow's topics whole.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...runtime.arrays import Floats, Integers, Mask, Sparse
from ..coupling.agreement import overlaps
from .grouping import (
    FEWEST_DOCUMENTS,
    after_cycles,
    heirs_of_repeats,
    largest_first,
    relabelled,
    renumbered,
    stability_in_halves,
    without_repeats,
)
from .profiles import NO_TOPIC, Judgement, Profiles, evened, topic_sizes, words_by_topic
from .purity import are_pure, is_pure_text

_TRIAL_WORDS = 100_000  # enough to turn most real text away
_CYCLES, _FIRST_CYCLES = 3, 6
# The share of documents that may lie outside the unrelated groups. It grows with their number over that of
# the flow's topics, since real text that comes near it gains few topics.
_OUTSIDE_PER_MULTIPLE, _MOST_OUTSIDE = 0.02, 0.2
_ADDED_GROUPS = 25  # that are tested, since the largest can each hold several small subjects
_RELATED_GAIN = 0  # an unrelated subject explains a group worse than the background does


@dataclass(frozen=True, eq=False)
class _Grouper:
    """Its groups come largest first, and have `fewest` documents at least."""

    documents: Sparse
    background: Floats
    is_pure: bool = False
    fewest: int = FEWEST_DOCUMENTS

    def grouped(
        self, rng: np.random.Generator, num_cycles: int = _CYCLES, start: Integers | None = None
    ) -> Integers:
        labels = after_cycles(self.documents, self.background, rng, num_cycles, start, self.is_pure)
        sizes = topic_sizes(labels, int(labels.max()) + 1)
        labels = largest_first(labels, sizes, sizes >= self.fewest)
        return without_repeats(self.documents, labels, self.background)

    def heirs(self, labels: Integers) -> Integers:
        """For each group: itself, or the larger one that it is related to."""
        return heirs_of_repeats(self.documents, labels, self.background, _RELATED_GAIN)

    def joined(self, labels: Integers) -> Integers:
        return relabelled(labels, self.heirs(labels))

    def refined(self, labels: Integers, rng: np.random.Generator, pieces: int = 1) -> Integers:
        """Each group starts in `pieces`, which part if it held several subjects and else join again.

        A subject without a group was shared out among the others, so documents that fit badly start free.
        """
        fits = (self.judged(labels).broad_gain > 0) & (labels != NO_TOPIC)
        start = np.where(fits, pieces * labels + rng.integers(pieces, size=len(labels)), NO_TOPIC)
        return self.joined(self.grouped(rng, start=start))

    def judged(self, labels: Integers) -> Judgement:
        return Profiles.fit(self._counts(labels), self.background).judge(self.documents, labels)

    def evened(self, labels: Integers) -> "_Grouper":
        """For pure text. The free documents count as a group, since they may be the largest subject."""
        groups = renumbered(labels + 1)
        background = evened(self._counts(groups), topic_sizes(groups, 0), self.background)
        return replace(self, background=background, is_pure=True)

    def _counts(self, labels: Integers) -> Sparse:
        return words_by_topic(self.documents.T.tocsr(), labels, max(int(labels.max()) + 1, 1))


@dataclass(frozen=True, eq=False)
class Subjects:
    """Each document's subject, and the number of further groups that may be subjects too."""

    labels: Integers
    grouper: _Grouper
    num_doubtful: int = 0

    @classmethod
    def of(cls, labels: Integers, grouper: _Grouper, num_doubtful: int = 0) -> "Subjects":
        """The free documents join their likeliest group."""
        labels = np.where(labels == NO_TOPIC, grouper.judged(labels).topic, labels)
        return cls(renumbered(labels), grouper, num_doubtful)

    @property
    def size(self) -> int:
        return int(self.labels.max()) + 1

    def stability(self, rng: np.random.Generator) -> Floats:
        """How well the subjects come back from two halves of the documents."""

        def labelled_from(rows: Integers, rng: np.random.Generator) -> Integers:
            half = replace(self.grouper, documents=self.grouper.documents[rows], fewest=1)
            labels = np.full(len(self.labels), NO_TOPIC)
            labels[rows] = half.refined(half.joined(half.grouped(rng)), rng)
            return self.grouper.judged(labels).topic

        return stability_in_halves(self.labels, len(self.labels), labelled_from, rng)


def separate_subjects(
    documents: Sparse, former: Integers, background: Floats, rng: np.random.Generator
) -> Subjects | None:
    """The documents' subjects, if there are more of them than `former` topics."""
    size, grouper = documents.shape[0], _Grouper(documents, background)
    trial = rng.permutation(size)[: size * _TRIAL_WORDS // max(documents.nnz, 1)]
    if not len(trial):
        return None
    tried = replace(grouper, documents=documents[trial])
    groups = tried.grouped(rng)
    if is_pure_text(tried.documents, groups, rng.spawn(1)[0]):
        found = _pure_subjects(grouper, former, rng)
    elif _stay_whole(former[trial], groups):
        found = _unrelated_subjects(grouper, former, rng)
    else:
        return None
    return found if found and found.size > former.max() + 1 else None


def _pure_subjects(grouper: _Grouper, former: Integers, rng: np.random.Generator) -> Subjects | None:
    """The groups that two separate runs both find, since chance cuts a subject differently each time."""
    size, first = int(former.max()) + 1, grouper.grouped(rng)
    labels = _evenly_refined(grouper, first, size, rng)
    if labels is None:
        return None
    second, heirs = grouper.grouped(rng), grouper.heirs(first)
    is_subtopic = _come_back(first, second) & (heirs != np.arange(len(heirs)))
    if _spread(is_subtopic, first).mean() > _allowed_outside((labels.max() + 1) / size):
        return None
    again = _evenly_refined(grouper, second, size, rng)
    if again is None:
        return None
    recurs = _come_back(labels, again)
    # Templated messages are pure and make the largest groups, but do not vouch for the text beside them.
    added = np.where(_spread(_come_back(labels, former), labels), NO_TOPIC, labels)
    if recurs.sum() <= size or not are_pure(grouper.documents, added, rng, _ADDED_GROUPS):
        return None
    is_sure = _spread(recurs, labels)
    # A subject that makes up much of the background can fall apart in any run, but the flow has it whole.
    stays = _spread(_mostly(~is_sure, former), former)
    num_doubtful = sum(int(_mostly(~is_sure & ~stays, each).sum()) for each in (labels, again))
    labels = renumbered(np.select([is_sure, stays], [labels, len(recurs) + former], NO_TOPIC))
    return Subjects.of(labels, grouper.evened(labels), num_doubtful)


def _evenly_refined(
    grouper: _Grouper, labels: Integers, former_size: int, rng: np.random.Generator
) -> Integers | None:
    """None as soon as the groups are no more than the former topics, or leave most documents out."""
    labels = grouper.joined(labels)
    for pieces in (1, 2, 1, 1):
        labels = grouper.evened(labels).refined(labels, rng, pieces)
        if labels.max() < former_size or (labels == NO_TOPIC).mean() > 0.5:
            return None
    return labels


def _unrelated_subjects(grouper: _Grouper, former: Integers, rng: np.random.Generator) -> Subjects | None:
    labels = grouper.grouped(rng, _FIRST_CYCLES)
    heirs = grouper.heirs(labels)
    is_apart = heirs == np.arange(len(heirs))
    # The largest subject makes up much of the background, against which it easily stays in pieces.
    largest = np.bincount(heirs, topic_sizes(labels, len(heirs)), 1).argmax()
    outside = 1 - _spread(is_apart | (heirs == largest), labels).mean()
    multiple = is_apart.sum() / (former.max() + 1)
    if multiple <= 1 or outside > _allowed_outside(multiple) or not _stay_whole(former, labels):
        return None
    labels = relabelled(labels, heirs)
    for pieces in (2, 1):
        labels = grouper.refined(labels, rng, pieces)
    return Subjects.of(labels, grouper)


def _allowed_outside(multiple: float) -> float:
    return min(_OUTSIDE_PER_MULTIPLE * multiple, _MOST_OUTSIDE)


def _spread(of_groups: Mask, labels: Integers) -> Mask:
    """For each document, whether it lies in one of these groups."""
    return np.append(of_groups, False)[labels]


def _mostly(of_documents: Mask, labels: Integers) -> Mask:
    """For each group, whether most of its documents are among these."""
    return np.bincount(labels + 1, 2 * of_documents - 1)[1:] > 0


def _stay_whole(former: Integers, labels: Integers) -> bool:
    """Whether most of the `former` topics come back."""
    return bool(_come_back(former, labels).mean() > 0.5)


def _come_back(groups: Integers, others: Integers) -> Mask:
    """For each group, whether one of the `others` is much the same."""
    alike = overlaps(groups + 1, others + 1, (int(groups.max()) + 2, int(others.max()) + 2))[1:, 1:]
    return np.asarray((alike > 0.5).any(axis=1))
