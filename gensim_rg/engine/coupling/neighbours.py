"""Each document's nearest neighbours, among all pairs. Sparse vectors are rounded to 15 bits."""

import math
import threading
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import inner_kernel, kernel
from ...runtime.parallel import run_slices
from ...runtime.simd import VECTOR_SIZE, lanes_at_most, load, lowest_bit, prefetch, splat
from .panels import Cells
from .vectors import Vectors, arrays_of, spans, squared_lengths

NUM_NEIGHBOURS = 50
_RANK_OFFSET = 10
_CROWD = 10  # the neighbours whose mean similarity says how crowded a document is
_LEAST_CROWDING, _CROWDING_POWER = 0.5, 1.5  # the first, of the median, so that no outlier takes over
_TILE, _ROWS_PER_SLICE = 2048, 64  # documents whose cells stay in the cache, and that meet them at a time
_LEVELS = 45_000  # whole units in the longest sparse vector, so that any dot product fits an int32
_UNROLLED = 4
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
        """Symmetric documents x documents weights: similarity x the rank's weight, from both ends.

        Links count far less where documents crowd, or each knot of formulaic ones would take a slow mode.
        """
        size, depth = self.documents.shape
        crowding = self.similarities[:, :_CROWD].mean(axis=1) + 1e-3
        room = np.maximum(crowding / np.median(crowding), _LEAST_CROWDING) ** -_CROWDING_POWER
        weights = self.similarities * self.rank_weights() * room[:, None] * room[self.documents]
        cells = weights.ravel(), self.documents.flatten(), np.arange(size + 1) * depth
        outgoing = sparse.csr_array(cells, shape=(size, size))
        return compact(outgoing + outgoing.T)


def nearest(vectors: Vectors) -> Neighbours:
    """The documents of largest positive dot product, in O(documents^2). Sparse vectors must not be negative.

    Each pair is met once and offered to both its ends. A thread keeps the best that it has met as keys that
    sort by similarity and never tie, so it does not matter which thread met what.
    """
    size = vectors.shape[0]
    depth = max(1, min(NUM_NEIGHBOURS, size // 4))
    by_thread: dict[int, Integers] = defaultdict(lambda: np.zeros((size, depth), np.int64))
    least = np.full(size + VECTOR_SIZE, _LEAST_SIMILARITY, np.float32)  # any thread's floor holds for all
    unit = math.sqrt(squared_lengths(vectors).max()) / _LEVELS + 1e-30

    def search_tile(tile: slice) -> None:
        """Meets the documents of the tile with each other and with all later ones."""
        postings = _postings(vectors[tile], unit) if sparse.issparse(vectors) else None

        def search(rows: slice) -> None:
            products = np.zeros((rows.stop - rows.start, _TILE), np.float32)
            if postings:
                _multiply(arrays_of(vectors), rows.start, tile.start, *postings, unit, products)
            else:
                np.matmul(vectors[rows], vectors[tile].T, out=products[:, : tile.stop - tile.start])
            _offer_earlier(products, rows.start, tile.start, by_thread[threading.get_ident()], least)

        run_slices(search, spans(size, _ROWS_PER_SLICE)[tile.start // _ROWS_PER_SLICE :])

    run_slices(search_tile, spans(size, _TILE))
    keys = np.zeros((size, 0), np.int64)
    for own in by_thread.values():
        keys = np.sort(np.hstack([keys, own]))[:, -depth:]
    documents = (np.arange(size)[:, None] * _STRIDE - (keys[:, ::-1] & 0xFFFFFFFF)) % size
    return Neighbours(documents.astype(np.int32), (keys[:, ::-1] >> 32).astype(np.int32).view(np.float32))


@inner_kernel
def _offer(document: int, other: int, similarity: float, keys: Integers, least: Floats) -> None:
    """Put `other` among the document's rising `keys`, of which the first one's similarity raises `least`.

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
def _offer_earlier(products: Floats, first_row: int, first: int, keys: Integers, least: Floats) -> None:
    """Offer each row's document and each earlier column's to each other. Columns start at `first`."""
    for row in range(len(products)):
        document = first_row + row
        for start in range(first, min(document, first + _TILE), VECTOR_SIZE):
            values = load(products, row * _TILE + start - first)
            earlier = (1 << min(document - start, VECTOR_SIZE)) - 1
            wanted = (
                lanes_at_most(splat(least[document]), values)
                | lanes_at_most(load(least, start), values) << VECTOR_SIZE
            )
            wanted &= earlier | earlier << VECTOR_SIZE
            while wanted:
                lane = lowest_bit(wanted)
                other = start + lane % VECTOR_SIZE
                taker = document if lane < VECTOR_SIZE else other
                _offer(taker, document + other - taker, products[row, other - first], keys, least)
                wanted &= wanted - 1


def _postings(tile: Sparse, unit: float) -> tuple[Integers, Integers]:
    """Where each column starts, and its cells as (row, value in `unit`s) in 16 bits each.

    A column ends with cells past the tile's last row, so that it can be read several at a time.
    """
    ends = (np.bincount(tile.indices, minlength=tile.shape[1]) + _UNROLLED).cumsum()
    starts, cells = (ends - _UNROLLED).astype(np.uint32), np.full((ends.max(initial=0), 2), _TILE, np.uint16)
    _fill_backwards(arrays_of(tile), unit, starts, cells)
    return starts, cells.ravel()


@kernel
def _fill_backwards(tile: Cells, unit: float, starts: Integers, cells: Integers) -> None:
    bounds, columns, values = tile
    for row in range(len(bounds) - 2, -1, -1):
        for i in range(bounds[row], bounds[row + 1]):
            starts[columns[i]] = place = np.int64(starts[columns[i]]) - 1
            cells[place, 0], cells[place, 1] = row, int(values[i] * (1 / unit) + 0.5)


@kernel
def _multiply(
    vectors: Cells,
    first_row: int,
    first: int,
    starts: Integers,
    cells: Integers,
    unit: float,
    products: Floats,
) -> None:
    """Rows from `first_row` times the documents of a tile from `first`, at least the earlier ones."""
    bounds, columns, values = vectors
    sums, last = np.zeros(_TILE + 1, np.int32), len(columns) - 1
    for row in range(first_row, first_row + len(products)):
        stop = min(row - first, _TILE)
        for i in range(np.uint32(bounds[row]), np.uint32(bounds[row + 1])):
            prefetch(starts, columns[np.uint64(min(i + 24, last))])
            upcoming = 2 * starts[np.uint32(columns[np.uint64(min(i + 10, last))])]
            for ahead in range(0, 8 * VECTOR_SIZE, 2 * VECTOR_SIZE):
                prefetch(cells, upcoming + ahead)
            value, place = int(values[i] * (1 / unit) + 0.5), 2 * np.int64(starts[np.uint32(columns[i])])
            while cells[np.uint64(place)] < stop:
                for k in range(0, 2 * _UNROLLED, 2):
                    sums[cells[np.uint64(place + k)]] += value * cells[np.uint64(place + k + 1)]
                place += 2 * _UNROLLED
        for j in range(_TILE):
            products[row - first_row, j], sums[j] = np.float32(sums[j]) * np.float32(unit * unit), 0
