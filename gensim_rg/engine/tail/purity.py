"""Whether documents draw their words from one distribution, so that only chance could divide them.

If they do, two that share much in one half of the vocabulary share no more than others in the other half.
Subtopics, stories and styles all make the halves agree. The test uses no labels, since pieces that were
fitted to these documents differ even where chance made them.
"""

import numpy as np

from ...runtime.arrays import Floats, Integers, Sparse
from .profiles import NO_TOPIC, topic_sizes

_GROUPS, _DOCUMENTS = 5, 150  # that are tested, and of each
_MOST_AGREEMENT = 0.04  # chance gives about 0.01, and most groups of real text over 0.1
_LEAST_GROUPED = 1 / 6  # texts of a few words form a few small groups, in which the test sees nothing


def are_pure(documents: Sparse, labels: Integers, rng: np.random.Generator) -> bool:
    """Whether most of the largest groups are each of one distribution."""
    if (labels != NO_TOPIC).mean() < _LEAST_GROUPED:
        return False
    largest = np.argsort(-topic_sizes(labels, 0), kind="stable")[:_GROUPS]
    is_first = rng.random(documents.shape[1]) < 0.5
    num_pure = 0
    for group in largest:
        members = documents[rng.permutation(np.flatnonzero(labels == group))[:_DOCUMENTS]]
        first, second = _excess_overlaps(members[:, is_first]), _excess_overlaps(members[:, ~is_first])
        num_pure += first @ second < _MOST_AGREEMENT * np.linalg.norm(first) * np.linalg.norm(second)
    return bool(2 * num_pure > len(largest))


def _excess_overlaps(documents: Sparse) -> Floats:
    """The words that each pair shares, less what follows from how much each of the two shares with all."""
    shared = (documents @ documents.T).toarray()
    np.fill_diagonal(shared, 0)
    expected = np.outer(*[shared.sum(axis=1)] * 2)
    np.fill_diagonal(expected, 0)
    return np.asarray(shared - expected * shared.sum() / max(expected.sum(), 1)).ravel()
