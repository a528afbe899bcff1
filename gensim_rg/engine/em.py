"""The EM behind pLSA, relaxation and folding in.

The model is p(w | d) = sum_t theta_dt phi_tw. Its state is two tables of expected counts, documents
x topics and words x topics. Updating either from the other is the same computation, on the corpus
or on its transpose. Each row is written by one thread, so the thread count never changes a result.
"""

from bisect import bisect_left
from collections.abc import Callable
from copy import copy
from typing import Any, Self

import numpy as np

from ..inputs.corpus import Corpus
from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.parallel import run_slices
from ..runtime.simd import VECTOR_SIZE, aligned_zeros
from ..runtime.tables import in_blocks, packed_rows
from .em_kernels import (
    FEWEST_STEPS_LEFT,
    Update,
    add_to_topics,
    fold_rows,
    room_to_fold,
    update_packed,
    update_rows,
)

# Added to every count: a zero could never grow again, and denormal floats are very slow.
FLOOR = 1e-10
MOST_NARROW = 256  # topics in a row that fits the registers
_LEAST_PACKED = 64  # topics in a row that costs more to read than to unpack
_CELLS_PER_SLICE = 20_000_000  # a few milliseconds of work
_WORDS_PER_DRAW = 2048
_COUNTS_WORTH_COMPILING = 200_000


def row_slices(counts: Sparse, num_slices: int) -> list[tuple[int, int]]:
    """Row ranges of about equal work, chosen without regard to the number of threads."""
    size, bounds = counts.shape[0], counts.indptr
    step = (counts.nnz + size) / num_slices  # an empty row costs something too
    inner = [
        bisect_left(range(size), k * step, key=lambda row: bounds.item(row) + row)
        for k in range(1, num_slices)
    ]
    return list(zip([0, *inner], [*inner, counts.shape[0]], strict=True))


def _table(shape: tuple[int, ...], rows_of: Callable[[slice], Any]) -> Floats:
    table = aligned_zeros(shape[0], -(-shape[1] // VECTOR_SIZE) * VECTOR_SIZE)
    in_blocks(lambda rows: np.maximum(rows_of(rows), FLOOR, out=table[rows, : shape[1]]), shape)
    return table


class Factors:
    """The state of a fit: expected counts of each topic in each document and for each word.

    `word_table` and `document_table` hold them in padded rows, and `masses` is each topic's total.
    """

    _packed: tuple[Floats, ...] = ()

    def __init__(self, corpus: Corpus, word_counts: Floats, document_counts: Floats | None = None) -> None:
        """`word_counts` is words x topics. Documents start with flat mixtures unless given."""
        self._set_words((len(word_counts), word_counts.shape[1]), word_counts.__getitem__)
        self._start(corpus, document_counts)

    @classmethod
    def built(cls, corpus: Corpus, num_topics: int, rows_of: Callable[[slice], Any]) -> Self:
        """From a function that gives the counts of a range of words, which saves a table of them all."""
        factors = cls.__new__(cls)
        factors._set_words((corpus.num_words, num_topics), rows_of)
        factors._start(corpus, None)
        return factors

    def _set_words(self, shape: tuple[int, int], rows_of: Callable[[slice], Any]) -> None:
        self.num_topics, self.word_table = shape[1], _table(shape, rows_of)
        self._sum_masses()

    def _sum_masses(self) -> None:
        counts = self.word_counts
        sums = in_blocks(lambda rows: counts[rows].sum(axis=0, dtype=np.float64), counts.shape)
        self.masses: Floats = np.sum(sums, axis=0)

    def _start(self, corpus: Corpus, document_counts: Floats | None) -> None:
        given, shape = document_counts, (corpus.num_documents, self.num_topics)
        self.corpus = corpus
        self.document_table = _table(shape, lambda rows: np.float32(1) if given is None else given[rows])

    def on(self, corpus: Corpus, document_counts: Floats | None = None) -> Self:
        """The same topics for other documents. They are not copied, so `update_words` would change both."""
        other = copy(self)
        other._start(corpus, document_counts)
        return other

    @classmethod
    def random(cls, corpus: Corpus, num_topics: int, rng: np.random.Generator) -> Self:
        """Topics that are noisy copies of the corpus's word frequencies."""
        factors = cls.built(corpus, num_topics, lambda _: np.float32(0))
        means = (corpus.frequencies / num_topics).astype(np.float32)[:, None]
        for start in range(0, len(means), _WORDS_PER_DRAW):
            rows = slice(start, start + _WORDS_PER_DRAW)
            noise = rng.standard_exponential((len(means[rows]), num_topics), dtype=np.float32)
            factors.word_counts[rows] = np.maximum(noise * means[rows], FLOOR)
        factors._sum_masses()
        return factors

    @property
    def word_counts(self) -> Floats:
        return self.word_table[:, : self.num_topics]

    @property
    def document_counts(self) -> Floats:
        return self.document_table[:, : self.num_topics]

    def mixtures(self) -> Floats:
        """Theta: (documents, topics), each row summing to 1."""
        shares = np.empty(self.document_counts.shape)

        def divide(rows: slice) -> None:
            shares[rows] = self.document_counts[rows]
            shares[rows] /= shares[rows].sum(axis=1, keepdims=True)

        in_blocks(divide, shares.shape)
        return shares

    def word_totals(self) -> Floats:
        """Row sums of `word_counts`."""
        return np.asarray(np.einsum("wt->w", self.word_table))

    def word_votes(self) -> Floats:
        """(documents, topics): each document's words shared out by p(t | w) alone."""
        votes = _table(self.document_counts.shape, lambda _: self.masses)
        self._update(self.corpus.counts, votes, self.word_table, 0.0, False)
        return votes[:, : self.num_topics]

    def add_documents_to(self, topics: Integers) -> None:
        """Add all of each document's counts to the words of one topic."""
        counts = self.corpus.by_word
        add_to_topics(counts.indptr, counts.indices, counts.data, topics.astype(np.int64), self.word_table)
        self.masses = self.masses + np.bincount(topics, self.corpus.lengths, self.num_topics)

    def read_rounded(self, wanted: bool) -> None:
        """Where it is faster, each update reads the other table from a bfloat16 copy, which it keeps current.

        Meanwhile nothing but `update_documents` and `update_words` may be used.
        """
        pays = _LEAST_PACKED <= self.word_table.shape[1] <= MOST_NARROW
        pays &= self.corpus.counts.nnz >= _COUNTS_WORTH_COMPILING
        self._packed = (
            (packed_rows(self.document_table), packed_rows(self.word_table)) if wanted and pays else ()
        )

    def update_documents(self, prior: float | Floats = 0.0, *, scored: bool = False) -> float:
        """One EM step on the mixtures. If `scored`, returns the log-likelihood before it, else 0."""
        normalisers = self.document_counts.sum(axis=1, dtype=np.float64) if scored else None
        score, _ = self._update(self.corpus.counts, self.document_table, self.word_table, prior, scored)
        return 0.0 if normalisers is None else score - float(self.corpus.lengths @ np.log(normalisers))

    def update_words(self, prior: float | Floats = 0.0) -> None:
        """One EM step on the topics."""
        _, self.masses = self._update(self.corpus.by_word, self.word_table, self.document_table, prior, False)

    def relax(self, steps: int, alpha: float | Floats = 0.0, eta: float | Floats = 0.0) -> Self:
        """Alternate the two updates."""
        for _ in range(steps):
            self.update_documents(alpha)
            self.update_words(eta)
        return self

    def fold_in(self, steps: int = 30, alpha: float | Floats = 0.0) -> Self:
        """Fit the mixtures while the topics stay fixed. Among many, a document goes on with those it uses."""
        self._update(self.corpus.counts, self.document_table, self.word_table, alpha, False, steps)
        return self

    def _update(
        self, counts: Sparse, own: Floats, other: Floats, prior: float | Floats, scored: bool, steps: int = 1
    ) -> tuple[float, Floats]:
        width = own.shape[1]
        scale, floor = aligned_zeros(2, width)
        scale[: self.num_topics] = 1 / self.masses
        floor[: self.num_topics] = prior + FLOOR
        chances = np.empty(counts.nnz * scored, np.float32)
        is_compiled_for_width = width <= MOST_NARROW and counts.nnz >= _COUNTS_WORTH_COMPILING
        vectors = (0,) * (width // VECTOR_SIZE * is_compiled_for_width)
        if self._packed:
            packed, other = self._packed if own is self.document_table else self._packed[::-1]

        def update(rows: tuple[int, int]) -> tuple[float, Floats]:
            scratch, bounds = aligned_zeros(3, width), counts.indptr[rows[0] : rows[1] + 1]
            tables = own[slice(*rows)], other, scale, floor, scratch
            job = Update(bounds, counts.indices, counts.data, *tables, chances, steps)
            if self._packed:
                update_packed(job, vectors, packed[slice(*rows)])
            elif width > MOST_NARROW and steps > FEWEST_STEPS_LEFT:
                fold_rows(job, room_to_fold(job))
            else:
                update_rows(job, vectors)
            cells = slice(bounds[0], bounds[-1])
            score = (counts.data[cells] * np.log(chances[cells])).sum(dtype=np.float64) if scored else 0.0
            return score, scratch[2, : self.num_topics]

        cells = (counts.nnz + len(own)) * (width + 2 * VECTOR_SIZE) * steps
        slices = row_slices(counts, 2 * round(cells / (2 * _CELLS_PER_SLICE)) or 1)
        scores, sums = zip(*run_slices(update, slices), strict=True)
        return sum(scores), np.sum(sums, axis=0, dtype=np.float64)
