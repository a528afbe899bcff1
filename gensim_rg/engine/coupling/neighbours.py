"""Each document's nearest neighbours, by an exact search."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import kernel
from ...runtime.parallel import run_slices
from .vectors import Vectors, transposed

NUM_NEIGHBOURS = 50
_RANK_OFFSET = 10
_ROWS_PER_SLICE = 256
_STRIDE = 7919  # a prime, to start each document's search at another place


class Neighbours(NamedTuple):
    """(documents, ranks) arrays, nearest first. A similarity of 0 marks a rank that nothing fills."""

    documents: Integers
    similarities: Floats

    def rank_weights(self) -> Floats:
        """1 / (rank + 10), which gives each doubling of the neighbourhood about an equal say."""
        ranks = np.arange(self.documents.shape[1], dtype=np.float32)
        return np.asarray((self.similarities > 0) / (ranks + _RANK_OFFSET))

    def links(self) -> Sparse:
        """Symmetric documents x documents weights: sqrt(similarity) x the rank's weight, from both ends."""
        size, depth = self.documents.shape
        weights = np.sqrt(self.similarities) * self.rank_weights()
        cells = weights.ravel(), self.documents.flatten(), np.arange(size + 1) * depth
        outgoing = sparse.csr_array(cells, shape=(size, size))
        return compact(outgoing + outgoing.T)


def nearest(vectors: Vectors) -> Neighbours:
    """The documents of largest positive dot product, in O(documents^2)."""
    size, columns = vectors.shape[0], transposed(vectors)
    shape = size, max(1, min(NUM_NEIGHBOURS, size // 4))
    found = Neighbours(np.zeros(shape, np.int32), np.zeros(shape, np.float32))

    def search(first: int) -> None:
        rows = slice(first, first + _ROWS_PER_SLICE)
        best = found.documents[rows], found.similarities[rows]
        if sparse.issparse(vectors):
            by_column = columns.indptr, columns.indices, columns.data
            _search_sparse(vectors.indptr, vectors.indices, vectors.data, *by_column, first, *best)
        else:
            _search_dense(vectors[rows] @ columns, first, *best)

    run_slices(search, range(0, size, _ROWS_PER_SLICE))
    return found


@kernel
def _keep_largest(products: Floats, document: int, others: Integers, similarities: Floats) -> None:
    """Short documents tie often. Were ties to go to the first document, it would be everyone's neighbour."""
    size, last = len(products), len(others) - 1
    products[document], least, start = 0, np.float32(0), document * _STRIDE % size
    for low, high in ((start, size), (0, start)):
        for other in range(np.uint32(low), np.uint32(high)):
            if products[other] > least:
                rank = last
                while rank > 0 and similarities[rank - 1] < products[other]:
                    others[rank], similarities[rank] = others[rank - 1], similarities[rank - 1]
                    rank -= 1
                others[rank], similarities[rank] = other, products[other]
                least = similarities[last]


@kernel
def _search_dense(products: Floats, first: int, others: Integers, similarities: Floats) -> None:
    for row in range(len(others)):
        _keep_largest(products[row], first + row, others[row], similarities[row])


@kernel
def _search_sparse(
    bounds: Integers,
    columns: Integers,
    values: Floats,
    column_bounds: Integers,
    documents: Integers,
    column_values: Floats,
    first: int,
    others: Integers,
    similarities: Floats,
) -> None:
    products = np.empty(len(bounds) - 1, np.float32)
    for row in range(len(others)):
        for other in range(len(products)):
            products[other] = 0
        for i in range(bounds[first + row], bounds[first + row + 1]):
            value, column = values[i], columns[i]
            for j in range(np.uint32(column_bounds[column]), np.uint32(column_bounds[column + 1])):
                products[np.uint32(documents[j])] += value * column_values[j]
        _keep_largest(products, first + row, others[row], similarities[row])
