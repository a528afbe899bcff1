"""Whether documents draw their words from one distribution, so that only chance could divide them.

If they do, two that share much in one half of the vocabulary share no more than others in the other half.
Subtopics, stories and styles all make the halves agree. The test uses no labels, since pieces that were
fitted to these documents differ even where chance made them.
"""

import numpy as np

from ...runtime.arrays import Floats, Integers, Sparse
from .profiles import NO_TOPIC, topic_sizes

_DOCUMENTS = 150  # of each group
_MOST_AGREEMENT = 0.04  # chance gives about 0.01, and most groups of real text over 0.1
_CHANCE = 2.8  # over the number of documents: two standard deviations of a small group's agreement
_LEAST_GROUPED = 1 / 6  # texts of a few words form a few small groups, in which no impurity shows
_TRIAL_GROUPS = 5


def is_pure_text(documents: Sparse, labels: Integers, rng: np.random.Generator) -> bool:
    """Judged by the few largest groups of all its documents."""
    is_grouped = bool((labels != NO_TOPIC).mean() >= _LEAST_GROUPED)
    return is_grouped and are_pure(documents, labels, rng, _TRIAL_GROUPS)


def are_pure(documents: Sparse, labels: Integers, rng: np.random.Generator, num_groups: int) -> bool:
    """Whether most of the documents that are tested, in the largest groups, lie in pure ones."""
    sizes = topic_sizes(labels, 0)
    largest = np.argsort(-sizes, kind="stable")[: min(num_groups, np.count_nonzero(sizes))]
    is_first = rng.random(documents.shape[1]) < 0.5
    votes = 0
    for group in largest:
        rows = rng.permutation(np.flatnonzero(labels == group))[:_DOCUMENTS]
        first, second = (_excess_overlaps(documents[rows][:, half]) for half in (is_first, ~is_first))
        allowed = max(_MOST_AGREEMENT, _CHANCE / len(rows)) * np.linalg.norm(first) * np.linalg.norm(second)
        votes += len(rows) if first @ second < allowed else -len(rows)
    return votes > 0


def _excess_overlaps(documents: Sparse) -> Floats:
    """The words that each pair shares, less what follows from how much each of the two shares with all."""
    shared = (documents @ documents.T).toarray()
    np.fill_diagonal(shared, 0)
    expected = np.outer(*[shared.sum(axis=1)] * 2)
    np.fill_diagonal(expected, 0)
    return np.asarray(shared - expected * shared.sum() / max(expected.sum(), 1)).ravel()
