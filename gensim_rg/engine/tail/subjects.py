"""Grouping the whole sample afresh, where it consists of subjects that have nothing to do with each other.

The worst explained documents are a poor start for faint subjects: they hold the fewest of their subject's
common words, and leave most of each subject out. But real text, grouped whole, falls into hundreds of related
pieces. So the groups count only if they are unrelated, and leave the flow's topics whole.
"""

import numpy as np

from ...runtime.arrays import Floats, Integers, Sparse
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
from .profiles import NO_TOPIC, Judgement, Profiles, topic_sizes, words_by_topic

_TRIAL_WORDS = 100_000  # enough to turn most real text away
_CYCLES, _FIRST_CYCLES = 3, 6
# The share of documents that may lie outside the unrelated groups. It grows with their number over that of
# the flow's topics, since real text that comes near it gains few topics.
_OUTSIDE_PER_MULTIPLE, _MOST_OUTSIDE = 0.02, 0.2
_RELATED_GAIN = 0  # an unrelated subject explains a group worse than the background does


def separate_subjects(
    documents: Sparse, former: Integers, background: Floats, rng: np.random.Generator
) -> Integers | None:
    """Each document's subject, if there are more of them than `former` topics."""
    size = documents.shape[0]
    trial = rng.permutation(size)[: size * _TRIAL_WORDS // max(documents.nnz, 1)]
    if not len(trial) or not _stay_whole(former[trial], _grouped(documents[trial], background, rng)):
        return None
    labels = _grouped(documents, background, rng, num_cycles=_FIRST_CYCLES)
    heirs = heirs_of_repeats(documents, labels, background, _RELATED_GAIN)
    is_apart = heirs == np.arange(len(heirs))
    # The largest subject makes up much of the background, against which it easily stays in pieces.
    sizes = topic_sizes(labels, len(heirs))
    outside = 1 - sizes[is_apart | (heirs == np.bincount(heirs, sizes, 1).argmax())].sum() / size
    multiple = is_apart.sum() / (former.max() + 1)
    allowed = min(_OUTSIDE_PER_MULTIPLE * multiple, _MOST_OUTSIDE)
    if multiple <= 1 or outside > allowed or not _stay_whole(former, labels):
        return None
    labels = relabelled(labels, heirs)
    for pieces in (2, 1):
        labels = _refined(documents, labels, background, rng, pieces)
    labels = renumbered(np.where(labels == NO_TOPIC, _judged(documents, labels, background).topic, labels))
    return labels if labels.max() > former.max() else None


def subject_stability(
    documents: Sparse, labels: Integers, background: Floats, rng: np.random.Generator
) -> Floats:
    """How well the subjects come back from two halves of the documents."""

    def labelled_from(rows: Integers, rng: np.random.Generator) -> Integers:
        half, groups = documents[rows], np.full(len(labels), NO_TOPIC)
        found = without_repeats(half, _grouped(half, background, rng, fewest=1), background, _RELATED_GAIN)
        groups[rows] = _refined(half, found, background, rng, fewest=1)
        return _judged(documents, groups, background).topic

    return stability_in_halves(labels, len(labels), labelled_from, rng)


def _refined(
    documents: Sparse,
    labels: Integers,
    background: Floats,
    rng: np.random.Generator,
    pieces: int = 1,
    fewest: int = FEWEST_DOCUMENTS,
) -> Integers:
    """Each group starts in `pieces`, which part if it held several subjects and else join again.

    A subject without a group was shared out among the others, so documents that fit badly start free.
    """
    fits = (_judged(documents, labels, background).broad_gain > 0) & (labels != NO_TOPIC)
    start = np.where(fits, pieces * labels + rng.integers(pieces, size=len(labels)), NO_TOPIC)
    labels = _grouped(documents, background, rng, start, fewest=fewest)
    return without_repeats(documents, labels, background, _RELATED_GAIN)


def _grouped(
    documents: Sparse,
    background: Floats,
    rng: np.random.Generator,
    start: Integers | None = None,
    num_cycles: int = _CYCLES,
    fewest: int = FEWEST_DOCUMENTS,
) -> Integers:
    """Largest first."""
    labels = after_cycles(documents, background, rng, num_cycles, start)
    sizes = topic_sizes(labels, int(labels.max()) + 1)
    return without_repeats(documents, largest_first(labels, sizes, sizes >= fewest), background)


def _judged(documents: Sparse, labels: Integers, background: Floats) -> Judgement:
    counts = words_by_topic(documents.T.tocsr(), labels, max(int(labels.max()) + 1, 1))
    return Profiles.fit(counts, background).judge(documents, labels)


def _stay_whole(former: Integers, labels: Integers) -> bool:
    """Whether most of the `former` topics come back as one group each."""
    alike = overlaps(former, labels + 1, (int(former.max()) + 1, int(labels.max()) + 2))[:, 1:]
    return bool((alike > 0.5).any(axis=1).mean() > 0.5)
