"""Documents as vectors whose dot products say how alike they are."""

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Mask, Sparse
from ...runtime.kernels import kernel, summing_kernel
from ...runtime.parallel import run_slices
from .weighting import with_values

Vectors = Sparse  # or a dense float32 array; one row for each document

_WORDS_KEPT, _LETTER_GROUPS_KEPT = 100, 200  # the heaviest of each document; the rest only cost time
_CELLS_PER_SLICE = 20_000_000
_CELLS_IN_CACHE = 150_000


def word_vectors(counts: Sparse, ignored: Mask, spelling: Sparse | None) -> Vectors:
    """The tf-idf of each document's words, beside that of the letter groups in them.

    `spelling` is words x letter groups. It lets inflected forms and compounds meet, in any language.
    """
    counts = with_values(counts.copy(), counts.data * ~ignored[counts.indices])
    counts.eliminate_zeros()
    parts = [_tf_idf(counts, _WORDS_KEPT)]
    if spelling is not None and spelling.nnz:
        parts.append(_tf_idf(compact(counts @ spelling), _LETTER_GROUPS_KEPT))
    return compact(sparse.hstack(parts, format="csr"))


def unit_rows(rows: Floats) -> Floats:
    """Rows of length 1, as float32; a row of zeros stays as it is."""
    lengths = np.sqrt(squared_lengths(rows))
    return np.asarray(rows / np.maximum(lengths, 1e-20)[:, None], dtype=np.float32)


def squared_lengths(vectors: Vectors) -> Floats:
    is_sparse = sparse.issparse(vectors)
    return np.asarray(
        (vectors * vectors).sum(axis=1) if is_sparse else np.einsum("dm,dm->d", vectors, vectors)
    )


def transposed(vectors: Vectors) -> Vectors:
    """The transpose, in a form that `times` takes."""
    return compact(vectors.T) if sparse.issparse(vectors) else vectors.T


def times(matrix: Vectors, block: Floats) -> Floats:
    """`matrix @ block` for a dense float32 block, on all of the job's threads."""
    block = np.ascontiguousarray(block, np.float32)
    product = np.zeros((matrix.shape[0], block.shape[1]), np.float32)
    step = max(256, _CELLS_PER_SLICE * matrix.shape[0] // max(matrix.size * block.shape[1], 1))
    run_slices(
        lambda first: _multiply(matrix, block, first, product[first : first + step]),
        range(0, len(product), step),
    )
    return product


def membership(labels: Integers, num_topics: int) -> Sparse:
    """Documents x topics, with a 1 at each document's topic."""
    cells = np.ones(len(labels), np.float32), labels.astype(np.int32), np.arange(len(labels) + 1)
    return compact(sparse.csr_array(cells, shape=(len(labels), num_topics)))


def topic_sums(vectors: Vectors, labels: Integers, num_topics: int) -> Floats:
    """The sum of each topic's documents, as dense rows."""
    sums = np.zeros((num_topics, vectors.shape[1]), np.float32)
    if sparse.issparse(vectors):
        _add_sparse_rows(vectors.indptr, vectors.indices, vectors.data, labels.astype(np.int64), sums)
    else:
        _add_rows(vectors, labels.astype(np.int64), sums)
    return sums


def nearest_topics(vectors: Vectors, sums: Floats) -> tuple[Integers, Floats]:
    """For each document, the row of `sums` at the least angle, and its dot product with that direction."""
    directions = np.ascontiguousarray(unit_rows(sums).T)
    labels, fit = np.empty(vectors.shape[0], np.int64), np.empty(vectors.shape[0], np.float32)
    step = max(256, _CELLS_IN_CACHE // len(sums))

    def assign(first: int) -> None:
        rows = slice(first, first + step)
        products = np.zeros((len(labels[rows]), len(sums)), np.float32)
        _multiply(vectors, directions, first, products)
        products.argmax(axis=1, out=labels[rows])
        fit[rows] = products[np.arange(len(products)), labels[rows]]

    run_slices(assign, range(0, len(labels), step))
    return labels, fit


def fit_to_own(vectors: Vectors, labels: Integers, sums: Floats) -> Floats:
    """Each document's dot product with the direction of its own row of `sums`."""
    directions = unit_rows(sums)
    if not sparse.issparse(vectors):
        return np.asarray(np.einsum("dm,dm->d", vectors, directions[labels]))
    rows = np.repeat(np.arange(len(labels)), np.diff(vectors.indptr))
    return np.asarray(
        np.bincount(rows, vectors.data * directions[labels[rows], vectors.indices], len(labels))
    )


def _multiply(matrix: Vectors, block: Floats, first: int, out: Floats) -> None:
    """Put rows `first`, `first + 1`, ... of the product into `out`, which holds zeros."""
    if sparse.issparse(matrix):
        _add_product(matrix.indptr[first:], matrix.indices, matrix.data, block, out)
    else:
        np.matmul(matrix[first : first + len(out)], block, out=out)


def _tf_idf(counts: Sparse, num_kept: int) -> Sparse:
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((counts.shape[0] + 1) / np.maximum(spread, 1)).astype(np.float32)
    weights = with_values(counts, np.log2(1 + counts.data) * rarity[counts.indices])
    weights.data /= np.repeat(np.sqrt(squared_lengths(weights)), np.diff(weights.indptr))
    weights = compact(weights[:, np.flatnonzero(spread > 1)])  # what one document alone holds links nothing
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


@summing_kernel
def _add_product(bounds: Integers, columns: Integers, values: Floats, block: Floats, out: Floats) -> None:
    for row in range(len(out)):
        sums, first, stop = out[row], bounds[row], bounds[row + 1]
        paired = stop - (stop - first) % 4
        for i in range(first, paired, 4):
            a, b, c, d = (
                block[columns[i]],
                block[columns[i + 1]],
                block[columns[i + 2]],
                block[columns[i + 3]],
            )
            x_a, x_b, x_c, x_d = values[i], values[i + 1], values[i + 2], values[i + 3]
            for t in range(len(sums)):
                sums[t] += x_a * a[t] + x_b * b[t] + x_c * c[t] + x_d * d[t]
        for i in range(paired, stop):
            a, x_a = block[columns[i]], values[i]
            for t in range(len(sums)):
                sums[t] += x_a * a[t]


@kernel
def _add_rows(rows: Floats, labels: Integers, sums: Floats) -> None:
    for row in range(len(labels)):
        values, total = rows[row], sums[labels[row]]
        for i in range(len(values)):
            total[i] += values[i]


@kernel
def _add_sparse_rows(
    bounds: Integers, columns: Integers, values: Floats, labels: Integers, sums: Floats
) -> None:
    for row in range(len(labels)):
        for i in range(bounds[row], bounds[row + 1]):
            sums[labels[row], columns[i]] += values[i]
