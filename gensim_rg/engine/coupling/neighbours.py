"""Each document's nearest neighbours, by an exact search."""

import threading
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import inner_kernel, kernel
from ...runtime.parallel import run_slices
from ...runtime.simd import VECTOR_SIZE, lanes_at_most, load, lowest_bit, prefetch, splat, store
from .panels import Cells
from .vectors import Vectors, arrays_of, spans, transposed

NUM_NEIGHBOURS = 50
_RANK_OFFSET = 10
_ROWS_PER_SLICE = 256
_STRIDE = 7919  # a prime, so that each document breaks its ties in another order
_LEAST_SIMILARITY = 1e-30


class Neighbours(NamedTuple):
    """(documents, ranks) arrays, nearest first. A similarity of 0 marks a rank that nothing fills."""

    documents: Integers
    similarities: Floats

    def rank_weights(self) -> Floats:
        """1 / (rank + 10), which gives each doubling of the neighbourhood about an equal say."""
        return 1 / (np.arange(self.documents.shape[1], dtype=np.float32) + _RANK_OFFSET)

    def links(self) -> Sparse:
        """Symmetric documents x documents weights: sqrt(similarity) x the rank's weight, from both ends."""
        size, depth = self.documents.shape
        weights = np.sqrt(self.similarities) * self.rank_weights()
        cells = weights.ravel(), self.documents.flatten(), np.arange(size + 1) * depth
        outgoing = sparse.csr_array(cells, shape=(size, size))
        return compact(outgoing + outgoing.T)


def nearest(vectors: Vectors) -> Neighbours:
    """The documents of largest positive dot product, in O(documents^2).

    Each pair is met once and offered to both its ends. A thread keeps the best that it has met as keys that
    sort by similarity and never tie, so it does not matter which thread met what.
    """
    size, columns = vectors.shape[0], transposed(vectors)
    depth, width = max(1, min(NUM_NEIGHBOURS, size // 4)), size + VECTOR_SIZE
    by_thread: dict[int, tuple[Integers, Floats]] = {}

    def search(rows: slice) -> None:
        if (thread := threading.get_ident()) not in by_thread:
            by_thread[thread] = (
                np.zeros((size, depth), np.int64),
                np.full(width, _LEAST_SIMILARITY, np.float32),
            )
        if sparse.issparse(vectors):
            products = np.zeros(width, np.float32)
            _search_sparse(
                arrays_of(vectors), arrays_of(columns), rows.start, rows.stop, products, *by_thread[thread]
            )
        else:
            products = np.zeros((rows.stop - rows.start, rows.stop + VECTOR_SIZE), np.float32)
            np.matmul(vectors[rows], columns[:, : rows.stop], out=products[:, : rows.stop])
            _search_dense(products, rows.start, *by_thread[thread])

    run_slices(search, spans(size, _ROWS_PER_SLICE))
    keys = np.zeros((size, 0), np.int64)
    for own, _ in by_thread.values():
        keys = np.sort(np.hstack([keys, own]))[:, -depth:]
    documents = (np.arange(size)[:, None] * _STRIDE - (keys[:, ::-1] & 0xFFFFFFFF)) % size
    return Neighbours(documents.astype(np.int32), (keys[:, ::-1] >> 32).astype(np.int32).view(np.float32))


@inner_kernel
def _offer(document: int, other: int, similarity: float, keys: Integers, least: Floats) -> None:
    """Put `other` among the document's rising `keys`, of which `least` holds the first one's similarity.

    Short documents tie often. Were ties to go to the first document, it would be everyone's neighbour.
    """
    key = np.int64(np.float32(similarity).view(np.int32)) << 32 | (document * _STRIDE - other) % len(keys)
    own = keys[document]
    if key > own[0]:
        for rank in range(len(own) - 1):  # without a branch, so that it vectorises
            own[rank] = max(own[rank], min(own[rank + 1], key))
        own[-1] = max(own[-1], key)
        least[document] = max(least[document], np.int32(own[0] >> 32).view(np.float32))


@kernel
def _offer_earlier(products: Floats, document: int, keys: Integers, least: Floats) -> None:
    """Offer the document and each earlier one to each other, and clear their products."""
    for start in range(0, document, VECTOR_SIZE):
        values, earlier = load(products, start), (1 << min(document - start, VECTOR_SIZE)) - 1
        wanted = (
            lanes_at_most(splat(least[document]), values)
            | lanes_at_most(load(least, start), values) << VECTOR_SIZE
        )
        wanted &= earlier | earlier << VECTOR_SIZE
        while wanted:
            lane = lowest_bit(wanted)
            other = start + lane % VECTOR_SIZE
            taker = document if lane < VECTOR_SIZE else other
            _offer(taker, document + other - taker, products[other], keys, least)
            wanted &= wanted - 1
        store(products, start, splat(0))


@kernel
def _search_dense(products: Floats, first: int, keys: Integers, least: Floats) -> None:
    for row in range(len(products)):
        _offer_earlier(products[row], first + row, keys, least)


@kernel
def _search_sparse(
    by_row: Cells, by_column: Cells, first: int, stop: int, products: Floats, keys: Integers, least: Floats
) -> None:
    (bounds, columns, values), (column_bounds, documents, column_values) = by_row, by_column
    for row in range(first, stop):
        for i in range(bounds[row], bounds[row + 1]):
            upcoming = column_bounds[columns[min(i + 2, len(columns) - 1)]]
            for ahead in range(0, 4 * VECTOR_SIZE, VECTOR_SIZE):
                prefetch(documents, upcoming + ahead)
                prefetch(column_values, upcoming + ahead)
            value, j = values[i], np.uint64(column_bounds[columns[i]])
            while documents[j] < row:  # they rise, and the row itself is among them
                products[np.uint32(documents[j])] += value * column_values[j]
                j += np.uint64(1)
        _offer_earlier(products, row, keys, least)
