"""Which documents resemble each other, and how well a set of topics keeps them together."""

import numpy as np
from scipy import sparse, special

from ...inputs.corpus import Corpus, compact
from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from ...runtime.parallel import run_slices
from .weighting import specificity, with_values

_MAX_DOCUMENTS = 3000  # the search is quadratic
_ROWS_PER_SLICE = 128


@kernel
def _similarities(
    bounds: Integers,
    words: Integers,
    values: Floats,
    word_bounds: Integers,
    documents: Integers,
    word_values: Floats,
    first: int,
    out: Floats,
) -> None:
    """Add to `out` the dot products of documents `first`, `first + 1`, ... with every other document."""
    for row in range(len(out)):
        products = out[row]
        for i in range(bounds[first + row], bounds[first + row + 1]):
            value, word = values[i], words[i]
            for j in range(np.uint32(word_bounds[word]), np.uint32(word_bounds[word + 1])):
                products[np.uint32(documents[j])] += value * word_values[j]
        products[first + row] = 0


@kernel
def _count_links(neighbours: Integers, weights: Floats, topic: Integers, links: Floats) -> None:
    for document in range(len(neighbours)):
        row = links[topic[document]]
        for rank in range(len(weights)):
            if neighbours[document, rank] >= 0:
                row[topic[neighbours[document, rank]]] += weights[rank]


class NeighbourGraph:
    """Links each of a sample of documents to the quarter most like it, by tf-idf cosine.

    Only ranks are kept, so a tight subject and a loose one count alike. Weights that fall as 1 / rank
    give each doubling of the neighbourhood an equal say.
    """

    def __init__(self, corpus: Corpus, rank_offset: float, rng: np.random.Generator) -> None:
        self.documents = np.sort(rng.permutation(np.flatnonzero(corpus.lengths))[:_MAX_DOCUMENTS])
        counts = corpus.counts[self.documents]
        vectors = with_values(counts, counts.data * specificity(corpus)[counts.indices])
        norms = np.sqrt(vectors.power(2).sum(axis=1)) + 1e-20
        rows = compact(sparse.diags_array(1 / norms) @ vectors)
        columns, size = rows.T.tocsr(), len(self.documents)
        depth = max(size // 4, 1)
        # Short documents tie often; this breaks ties the same way everywhere, and not by file order.
        tie_breaker = (1 + 1e-4 * rng.random(size)).astype(np.float32)

        def nearest(first: int) -> Integers:
            similarity = np.zeros((min(_ROWS_PER_SLICE, size - first), size), np.float32)
            by_word = columns.indptr, columns.indices, columns.data
            _similarities(rows.indptr, rows.indices, rows.data, *by_word, first, similarity)
            # Non-negative floats sort like their bits, so one integer holds similarity and document.
            keys = (similarity * tie_breaker).view(np.int32).astype(np.int64) << 32 | np.arange(size)
            keys = np.sort(np.partition(keys, size - depth)[:, size - depth :])[:, ::-1]
            return np.where(keys >> 32 > 0, keys & 0xFFFFFFFF, -1).astype(np.int32)

        self.neighbours = np.vstack(run_slices(nearest, range(0, size, _ROWS_PER_SLICE)))
        self.weights = 1 / (np.arange(depth) + rank_offset)

    def joint(self, document_counts: Floats) -> Floats:
        """The share of links between documents whose main topics are a and b."""
        links = np.zeros((document_counts.shape[1],) * 2)
        _count_links(self.neighbours, self.weights, document_counts[self.documents].argmax(axis=1), links)
        return np.asarray((links + links.T) / max(2 * links.sum(), 1e-12))


def cohesion(links: Floats) -> float:
    """q ln(q / e), where a share q of the links lies inside topics and chance would put e there.

    It is ln K for K equal topics that keep every link, and falls if they are merged or split.
    """
    return float(special.rel_entr(np.trace(links), (links.sum(axis=0) ** 2).sum()))
