"""Documents as vectors whose dot products say how alike they are."""

from typing import Any

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Mask, Sparse
from ...runtime.kernels import kernel
from ...runtime.parallel import run_slices
from ...runtime.simd import VECTOR_SIZE, aligned_zeros, load, multiply_add, splat, store, total
from .panels import (
    PANEL,
    Cells,
    choose_largest,
    column_panels,
    dense_products,
    direction_panels,
    sparse_products,
)
from .weighting import with_values

Vectors = Sparse  # one row for each document; or a dense array of float32, or of int16 with an even width

_WORDS_KEPT, _LETTER_GROUPS_KEPT = 100, 200  # the heaviest of each document; the rest only cost time
_CELLS_IN_CACHE = 200_000


def word_vectors(counts: Sparse, ignored: Mask, spelling: Sparse | None) -> Vectors:
    """The tf-idf of each document's words, beside that of the letter groups in them.

    `spelling` is words x letter groups. It lets inflected forms and compounds meet, in any language.
    """
    counts = with_values(counts.copy(), counts.data * ~ignored[counts.indices])
    counts.eliminate_zeros()
    parts = [_shared_tf_idf(counts, _WORDS_KEPT)]
    if spelling is not None and spelling.nnz:
        parts.append(_shared_tf_idf(compact(counts @ spelling), _LETTER_GROUPS_KEPT))
    return compact(sparse.hstack(parts, format="csr"))


def fingerprints(counts: Sparse) -> Vectors:
    """Each document's heaviest words at length 1, so that a copy is as near however long the two are."""
    return _normalised(_heaviest(_tf_idf(counts.copy()), _WORDS_KEPT))


def unit_rows(rows: Floats) -> Floats:
    """Rows of length 1, as float32; a row of zeros stays as it is."""
    lengths = np.sqrt(squared_lengths(rows))
    return np.asarray(rows / np.maximum(lengths, 1e-20)[:, None], dtype=np.float32)


def squared_lengths(vectors: Vectors) -> Floats:
    if sparse.issparse(vectors):
        return np.asarray(with_values(vectors, vectors.data**2).sum(axis=1))
    return np.asarray(np.einsum("dm,dm->d", vectors, vectors, dtype=np.result_type(vectors, np.float32)))


def transposed(vectors: Vectors) -> Vectors:
    """The transpose, in a form that `times` takes."""
    return compact(vectors.T) if sparse.issparse(vectors) else vectors.T


def times(matrix: Vectors, block: Floats) -> Floats:
    """`matrix @ block` for a dense block, as float32, on all of the job's threads."""
    panels, product = column_panels(block), np.empty((matrix.shape[0], block.shape[1]), np.float32)

    def multiply(span: slice) -> None:
        product[span] = _products(matrix, np.arange(span.start, span.stop), panels)[:, : block.shape[1]]

    run_slices(multiply, _spans_in_cache(len(product), panels))
    return product


def spans(size: int, step: int) -> list[slice]:
    return [slice(first, min(first + step, size)) for first in range(0, size, step)]


def topic_sums(vectors: Vectors, labels: Integers, num_topics: int) -> Floats:
    """The sum of each topic's documents, as dense rows."""
    sums = aligned_zeros(num_topics, vectors.shape[1])
    add_rows(vectors, np.arange(len(labels)), labels, 1, sums)
    return sums


def add_rows(vectors: Vectors, rows: Integers, labels: Integers, sign: int, sums: Floats) -> None:
    """Add each of these rows to the row of `sums` that its label names, or take it away."""
    add = _add_dense_rows if isinstance(vectors, np.ndarray) else _add_sparse_rows
    add(arrays_of(vectors), rows, labels.astype(np.int64, copy=False), sign, sums)


def move_rows(vectors: Vectors, before: Integers, after: Integers, sums: Floats) -> None:
    """Turn the topics' `sums` under the labels `before` into those under `after`."""
    moved = np.flatnonzero(before != after)
    add_rows(vectors, moved, before[moved], -1, sums)
    add_rows(vectors, moved, after[moved], 1, sums)


def nearest_topics(vectors: Vectors, sums: Floats) -> tuple[Integers, Floats]:
    """For each document, the row of `sums` at the least angle, and its dot product with that direction."""
    return nearest_with_margins(vectors, np.arange(vectors.shape[0]), sums)[:2]


def nearest_with_margins(vectors: Vectors, rows: Integers, sums: Floats) -> tuple[Integers, Floats, Floats]:
    """`nearest_topics` for these rows, and by how much each one's second nearest falls short."""
    panels = direction_panels(sums, vectors.dtype == np.int16)
    labels, (fit, margins) = np.empty(len(rows), np.int64), np.empty((2, len(rows)), np.float32)

    def assign(span: slice) -> None:
        choose_largest(
            _products(vectors, rows[span], panels), 0, len(sums), labels[span], fit[span], margins[span]
        )

    run_slices(assign, _spans_in_cache(len(rows), panels))
    return labels, fit, margins


def fit_to_own(vectors: Vectors, labels: Integers, sums: Floats) -> tuple[Floats, Floats]:
    """Each document's dot product with the direction of its own row of `sums`, and its length."""
    fit, squared = np.empty((2, len(labels)), np.float32)
    multiply = _dense_fit if isinstance(vectors, np.ndarray) else _sparse_fit
    multiply(arrays_of(vectors), labels.astype(np.int64, copy=False), unit_rows(sums), fit, squared)
    return fit, np.sqrt(squared)


def _spans_in_cache(size: int, panels: Floats) -> list[slice]:
    return spans(size, max(256, _CELLS_IN_CACHE // (PANEL * len(panels))))


def _products(vectors: Vectors, rows: Integers, panels: Floats) -> Floats:
    products = np.empty((len(rows), PANEL * len(panels)), np.float32)
    if isinstance(vectors, np.ndarray):
        dense_products(arrays_of(vectors).view(np.float32), rows, panels, products, vectors.dtype == np.int16)
    else:
        sparse_products(arrays_of(vectors), rows, panels, products)
    return products


def arrays_of(vectors: Vectors) -> Any:
    """The vectors as kernels take them."""
    if isinstance(vectors, np.ndarray):
        return np.ascontiguousarray(vectors, None if vectors.dtype == np.int16 else np.float32)
    return vectors.indptr, vectors.indices, vectors.data


def _shared_tf_idf(counts: Sparse, num_kept: int) -> Sparse:
    is_shared = np.bincount(counts.indices, minlength=counts.shape[1]) > 1  # the others link nothing
    return _heaviest(compact(_normalised(_tf_idf(counts))[:, np.flatnonzero(is_shared)]), num_kept)


def _tf_idf(counts: Sparse) -> Sparse:
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((counts.shape[0] + 1) / np.maximum(spread, 1)).astype(np.float32)
    return with_values(counts, np.log2(1 + counts.data) * rarity[counts.indices])


def _normalised(weights: Sparse) -> Sparse:
    weights.data /= np.repeat(np.sqrt(squared_lengths(weights)), np.diff(weights.indptr))
    return weights


def _heaviest(weights: Sparse, num_kept: int) -> Sparse:
    _zero_all_but_heaviest(weights.indptr, weights.data, num_kept)
    weights.eliminate_zeros()
    return weights


@kernel
def _zero_all_but_heaviest(bounds: Integers, values: Floats, num_kept: int) -> None:
    """Ties with the last one kept stay too, so the order of the columns does not matter."""
    for row in range(len(bounds) - 1):
        own = values[bounds[row] : bounds[row + 1]]
        if len(own) <= num_kept:
            continue
        # Bisection on the bits, which sort as positive floats do.
        bits, least = own.view(np.int32), 0
        for place in range(30, -1, -1):
            trial, heavier = least | (1 << place), 0
            for i in range(len(bits)):
                heavier += bits[i] >= trial
            if heavier >= num_kept:
                least = trial
        for i in range(len(bits)):
            if bits[i] < least:
                own[i] = 0


@kernel
def _add_dense_rows(points: Floats, rows: Integers, labels: Integers, sign: int, sums: Floats) -> None:
    width = points.shape[1]
    for place in range(len(rows)):
        row, label = rows[place], labels[place]
        for i in range(0, width - VECTOR_SIZE + 1, VECTOR_SIZE):
            cell = label * width + i
            store(sums, cell, multiply_add(splat(sign), load(points, row * width + i), load(sums, cell)))
        for i in range(width - width % VECTOR_SIZE, width):
            sums[label, i] += np.float32(sign) * points[row, i]


@kernel
def _add_sparse_rows(cells: Cells, rows: Integers, labels: Integers, sign: int, sums: Floats) -> None:
    bounds, columns, values = cells
    for place in range(len(rows)):
        row, label = rows[place], labels[place]
        for i in range(np.uint32(bounds[row]), np.uint32(bounds[row + 1])):
            sums[label, np.uint32(columns[i])] += np.float32(sign) * values[i]


@kernel
def _dense_fit(points: Floats, labels: Integers, directions: Floats, fit: Floats, squared: Floats) -> None:
    width = points.shape[1]
    for row in range(len(labels)):
        product = square = splat(0)
        for i in range(0, width - VECTOR_SIZE + 1, VECTOR_SIZE):
            values = load(points, row * width + i)
            product = multiply_add(values, load(directions, labels[row] * width + i), product)
            square = multiply_add(values, values, square)
        fit[row], squared[row] = total(product), total(square)
        for i in range(width - width % VECTOR_SIZE, width):
            fit[row] += points[row, i] * directions[labels[row], i]
            squared[row] += np.float32(points[row, i]) ** 2


@kernel
def _sparse_fit(cells: Cells, labels: Integers, directions: Floats, fit: Floats, squared: Floats) -> None:
    bounds, columns, values = cells
    for row in range(len(labels)):
        product, square = np.float32(0), np.float32(0)
        for i in range(bounds[row], bounds[row + 1]):
            product += values[i] * directions[labels[row], columns[i]]
            square += values[i] * values[i]
        fit[row], squared[row] = product, square
