"""The EM behind pLSA, relaxation and folding in.

The model is p(w | d) = sum_t theta_dt phi_tw. Its state is two tables of expected counts, documents
x topics and words x topics. Updating either from the other is the same computation, on the corpus
or on its transpose. Each row is written by one thread, so the thread count never changes a result.
"""

from copy import copy
from typing import Self

import numpy as np

from ..inputs.corpus import Corpus
from ..runtime.arrays import Floats, Sparse
from ..runtime.parallel import run_slices
from ..runtime.simd import VECTOR_SIZE, aligned_zeros
from .em_kernels import FEWEST_STEPS_LEFT, Update, fold_rows, room_to_fold, update_rows

# Added to every count: a zero could never grow again, and denormal floats are very slow.
FLOOR = 1e-10
MOST_NARROW = 128  # topics in a row that fits the registers
_CELLS_PER_SLICE = 20_000_000  # a few milliseconds of work
_CELLS_PER_BLOCK = 1_000_000  # of a table, for NumPy
_COUNTS_WORTH_COMPILING = 200_000


def row_slices(counts: Sparse, num_slices: int) -> list[tuple[int, int]]:
    """Row ranges of about equal work, chosen without regard to the number of threads."""
    work = counts.indptr + np.arange(len(counts.indptr))  # an empty row costs something too
    inner = np.searchsorted(work, np.arange(1, num_slices) * (work[-1] / num_slices)).tolist()
    return list(zip([0, *inner], [*inner, counts.shape[0]], strict=True))


def blocks(shape: tuple[int, ...]) -> list[slice]:
    """Parts of a table that stay in the cache, and let Ctrl-C in between them."""
    step = max(1, _CELLS_PER_BLOCK // max(shape[1], 1))
    return [slice(start, start + step) for start in range(0, max(shape[0], 1), step)]


def _table(counts: Floats) -> Floats:
    table = aligned_zeros(len(counts), -(-counts.shape[1] // VECTOR_SIZE) * VECTOR_SIZE)
    inner = table[:, : counts.shape[1]]
    run_slices(lambda rows: np.maximum(counts[rows], FLOOR, out=inner[rows]), blocks(counts.shape))
    return table


class Factors:
    """The state of a fit: expected counts of each topic in each document and for each word.

    `word_table` and `document_table` hold them in padded rows, and `masses` is each topic's total.
    """

    def __init__(self, corpus: Corpus, word_counts: Floats, document_counts: Floats | None = None) -> None:
        """`word_counts` is words x topics. Documents start with flat mixtures unless given."""
        self.num_topics, self.word_table = word_counts.shape[1], _table(word_counts)
        parts = blocks(word_counts.shape)
        sums = run_slices(lambda rows: self.word_counts[rows].sum(axis=0, dtype=np.float64), parts)
        self.masses: Floats = np.sum(sums, axis=0)
        self._start(corpus, document_counts)

    def _start(self, corpus: Corpus, document_counts: Floats | None) -> None:
        if document_counts is None:
            document_counts = np.broadcast_to(np.float32(1), (corpus.num_documents, self.num_topics))
        self.corpus, self.document_table = corpus, _table(document_counts)

    def on(self, corpus: Corpus, document_counts: Floats | None = None) -> Self:
        """The same topics for other documents. They are not copied, so `update_words` would change both."""
        other = copy(self)
        other._start(corpus, document_counts)
        return other

    @classmethod
    def random(cls, corpus: Corpus, num_topics: int, rng: np.random.Generator) -> Self:
        """Topics that are noisy copies of the corpus's word frequencies."""
        noise = np.empty((corpus.num_words, num_topics), np.float32)
        for rows in blocks(noise.shape):
            rng.standard_exponential(dtype=np.float32, out=noise[rows])
            noise[rows] *= (corpus.frequencies[rows] / num_topics).astype(np.float32)[:, None]
        return cls(corpus, noise)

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

        run_slices(divide, blocks(shares.shape))
        return shares

    def word_totals(self) -> Floats:
        """Row sums of `word_counts`."""
        return np.asarray(np.einsum("wt->w", self.word_table))

    def word_votes(self) -> Floats:
        """(documents, topics): each document's words shared out by p(t | w) alone."""
        votes = _table(np.broadcast_to(self.masses, self.document_counts.shape))
        self._update(self.corpus.counts, votes, self.word_table, 0.0, False)
        return votes[:, : self.num_topics]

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

        def update(rows: tuple[int, int]) -> tuple[float, Floats]:
            scratch, bounds = aligned_zeros(3, width), counts.indptr[rows[0] : rows[1] + 1]
            tables = own[slice(*rows)], other, scale, floor, scratch
            job = Update(bounds, counts.indices, counts.data, *tables, chances, steps)
            if width > MOST_NARROW and steps > FEWEST_STEPS_LEFT:
                fold_rows(job, room_to_fold(job))
            else:
                update_rows(job, (0,) * (width // VECTOR_SIZE * is_compiled_for_width))
            cells = slice(bounds[0], bounds[-1])
            score = (counts.data[cells] * np.log(chances[cells])).sum(dtype=np.float64) if scored else 0.0
            return score, scratch[2, : self.num_topics]

        cells = (counts.nnz + len(own)) * (width + 2 * VECTOR_SIZE) * steps
        slices = row_slices(counts, 2 * round(cells / (2 * _CELLS_PER_SLICE)) or 1)
        scores, sums = zip(*run_slices(update, slices), strict=True)
        return sum(scores), np.sum(sums, axis=0, dtype=np.float64)
