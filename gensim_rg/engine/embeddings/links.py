"""The links between documents that have vectors, and how well topics keep to them."""

from functools import partial

import numpy as np
from scipy import special

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import kernel
from ..coupling.neighbours import nearest
from ..coupling.search import Graph

# Among ever more documents, a fixed number of neighbours shows ever smaller groups.
_JUDGED_DOCUMENTS = 5000


def joint_graph(points: Floats, words: Sparse, word_weight: float) -> Graph:
    """Neighbours by vectors, and by words at `word_weight` of that in all. Rows come in random order."""
    links = judged = _joint_links(points, words, word_weight)
    if len(points) > _JUDGED_DOCUMENTS:
        judged = _joint_links(points[:_JUDGED_DOCUMENTS], words[:_JUDGED_DOCUMENTS], word_weight)
    return Graph(links, partial(compression, judged))


def compression(links: Sparse, labels: Integers) -> float:
    """The factor by which the topics narrow down where a link leads.

    It is e to the nats that they save on each step of a random walk, in a code that names a topic only when
    the walk enters it (the map equation). It sees smaller topics than modularity does.
    """
    leaving, visits = np.zeros((2, int(labels.max()) + 1))
    _weigh_links(links.indptr, links.indices, links.data, labels.astype(np.int32), leaving, visits)
    leaving, visits = np.array([leaving, visits]) / max(visits.sum(), 1e-30)
    saved = (special.entr(leaving + visits) - 2 * special.entr(leaving)).sum() + special.entr(leaving.sum())
    return float(np.exp(saved))


@kernel
def _weigh_links(
    bounds: Integers, others: Integers, weights: Floats, labels: Integers, leaving: Floats, visits: Floats
) -> None:
    """For each topic, the weight of the links that leave it, and of all its links."""
    for row in range(len(bounds) - 1):
        outside = every = 0.0
        for i in range(bounds[row], bounds[row + 1]):
            every += weights[i]
            outside += weights[i] * (labels[np.uint32(others[i])] != labels[row])
        leaving[labels[row]] += outside
        visits[labels[row]] += every


def _joint_links(points: Floats, words: Sparse, word_weight: float) -> Sparse:
    links = nearest(points).links()
    if not (word_weight and words.nnz):
        return links
    by_words = nearest(words).links()
    return compact(links + by_words * np.float32(word_weight * links.sum() / max(by_words.sum(), 1e-30)))
