"""The EM kernel behind pLSA, relaxation and folding in.

The model is p(w | d) = sum_t theta_dt phi_tw. Its state is two tables of expected counts, documents
x topics and words x topics. Updating either from the other is the same computation, on the corpus
or on its transpose. Each row is written by one thread, so the thread count never changes a result.
"""

from typing import Self

import numpy as np

from ..inputs.corpus import Corpus
from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.kernels import kernel
from ..runtime.parallel import run_slices
from ..runtime.simd import VECTOR_SIZE, load, multiply_add, padded, splat, store, total

# Added to every count: a zero could never grow again, and denormal floats are very slow.
_FLOOR = 1e-10
_CELLS_PER_SLICE = 6_000_000  # about a millisecond of work


@kernel
def _update_rows(
    bounds: Integers,
    columns: Integers,
    counts: Floats,
    own: Floats,
    other: Floats,
    scale: Floats,
    prior: Floats,
    scratch: Floats,
    start: int,
    stop: int,
    scored: bool,
    steps: int,
) -> float:
    """Share each count x_ij among the topics in proportion to own_it scale_t other_jt.

    Row i of `own` becomes its shares plus `prior`; `scratch[2]` gains the new rows' sum. If `scored`,
    returns sum x_ij ln(sum_t own_it scale_t other_jt), taken before the update. A row takes all its `steps`
    at once, while its words are in the cache; the sum and the score then add up over the steps.
    """
    width = own.shape[1]
    weights, gathered, sums = 0, width, 2 * width  # the rows of `scratch`
    zero, one, score = splat(0.0), splat(1.0), 0.0
    for visit in range(start * steps, stop * steps):
        row = visit // steps
        for t in range(0, width, VECTOR_SIZE):
            store(scratch, weights + t, multiply_add(load(own, row * width + t), load(scale, t), zero))
            store(scratch, gathered + t, zero)
        last = bounds[row + 1] - 1
        # Four counts at a time hide the latency of each sum; those past the end weigh nothing.
        for i in range(bounds[row], last + 1, 4):
            j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
            a, b, c, d = columns[i] * width, columns[j] * width, columns[k] * width, columns[m] * width
            dot_a = dot_b = dot_c = dot_d = zero
            for t in range(0, width, VECTOR_SIZE):
                weight = load(scratch, weights + t)
                dot_a = multiply_add(weight, load(other, a + t), dot_a)
                dot_b = multiply_add(weight, load(other, b + t), dot_b)
                dot_c = multiply_add(weight, load(other, c + t), dot_c)
                dot_d = multiply_add(weight, load(other, d + t), dot_d)
            p_a, p_b, p_c, p_d = total(dot_a), total(dot_b), total(dot_c), total(dot_d)
            x_a, x_b = counts[i], counts[j] * np.float32(j > i)
            x_c, x_d = counts[k] * np.float32(k > j), counts[m] * np.float32(m > k)
            r_a, r_b, r_c, r_d = splat(x_a / p_a), splat(x_b / p_b), splat(x_c / p_c), splat(x_d / p_d)
            for t in range(0, width, VECTOR_SIZE):
                shares = multiply_add(r_a, load(other, a + t), load(scratch, gathered + t))
                shares = multiply_add(r_b, load(other, b + t), shares)
                shares = multiply_add(r_c, load(other, c + t), shares)
                store(scratch, gathered + t, multiply_add(r_d, load(other, d + t), shares))
            if scored:
                score += x_a * np.log(p_a) + x_b * np.log(p_b) + x_c * np.log(p_c) + x_d * np.log(p_d)
        for t in range(0, width, VECTOR_SIZE):
            updated = multiply_add(load(scratch, weights + t), load(scratch, gathered + t), load(prior, t))
            store(own, row * width + t, updated)
            store(scratch, sums + t, multiply_add(updated, one, load(scratch, sums + t)))
    return score


def _slices(counts: Sparse, width: int) -> list[tuple[int, int]]:
    """Row ranges of about equal work, chosen without regard to the number of threads."""
    num_slices = 2 * round(counts.nnz * (width + 2 * VECTOR_SIZE) / (2 * _CELLS_PER_SLICE)) or 1
    inner = np.searchsorted(counts.indptr, np.arange(1, num_slices) * (counts.nnz / num_slices)).tolist()
    return list(zip([0, *inner], [*inner, counts.shape[0]], strict=True))


class Factors:
    """The state of a fit: expected counts of each topic in each document and for each word."""

    def __init__(self, corpus: Corpus, word_counts: Floats, document_counts: Floats | None = None) -> None:
        """`word_counts` is words x topics. Documents start with flat mixtures unless given."""
        self.corpus = corpus
        self.num_topics = word_counts.shape[1]
        if document_counts is None:
            document_counts = np.broadcast_to(np.float32(1), (corpus.num_documents, self.num_topics))
        self._words, self._documents = padded(word_counts), padded(document_counts)
        np.maximum(self.word_counts, _FLOOR, out=self.word_counts)
        np.maximum(self.document_counts, _FLOOR, out=self.document_counts)
        self.masses: Floats = self.word_counts.sum(axis=0, dtype=np.float64)

    @classmethod
    def random(cls, corpus: Corpus, num_topics: int, rng: np.random.Generator) -> Self:
        """Topics that are noisy copies of the corpus's word frequencies."""
        noise = rng.standard_exponential((corpus.num_words, num_topics), dtype=np.float32)
        noise *= (corpus.frequencies / num_topics).astype(np.float32)[:, None]
        return cls(corpus, noise)

    @property
    def word_counts(self) -> Floats:
        return self._words[:, : self.num_topics]

    @property
    def document_counts(self) -> Floats:
        return self._documents[:, : self.num_topics]

    def mixtures(self) -> Floats:
        """Theta: (documents, topics), each row summing to 1."""
        counts = self.document_counts.astype(np.float64)
        counts /= counts.sum(axis=1, keepdims=True)
        return counts

    def word_totals(self) -> Floats:
        """Row sums of `word_counts`."""
        return np.asarray(np.einsum("wt->w", self._words))

    def word_votes(self) -> Floats:
        """(documents, topics): each document's words shared out by p(t | w) alone."""
        votes = padded(np.broadcast_to(self.masses, self.document_counts.shape))
        self._update(self.corpus.counts, votes, self._words, 0.0, False)
        return votes[:, : self.num_topics]

    def update_documents(self, prior: float | Floats = 0.0, *, scored: bool = False) -> float:
        """One EM step on the mixtures. If `scored`, returns the log-likelihood before it, else 0."""
        normalisers = self.document_counts.sum(axis=1, dtype=np.float64) if scored else None
        score, _ = self._update(self.corpus.counts, self._documents, self._words, prior, scored)
        return 0.0 if normalisers is None else score - float(self.corpus.lengths @ np.log(normalisers))

    def update_words(self, prior: float | Floats = 0.0) -> None:
        """One EM step on the topics."""
        _, self.masses = self._update(self.corpus.by_word, self._words, self._documents, prior, False)

    def relax(self, steps: int, alpha: float | Floats = 0.0, eta: float | Floats = 0.0) -> Self:
        """Alternate the two updates."""
        for _ in range(steps):
            self.update_documents(alpha)
            self.update_words(eta)
        return self

    def fold_in(self, steps: int = 30, alpha: float | Floats = 0.0) -> Self:
        """Fit the mixtures while the topics stay fixed."""
        self._update(self.corpus.counts, self._documents, self._words, alpha, False, steps)
        return self

    def _update(
        self, counts: Sparse, own: Floats, other: Floats, prior: float | Floats, scored: bool, steps: int = 1
    ) -> tuple[float, Floats]:
        width = own.shape[1]
        scale, floor = np.zeros((2, width), np.float32)
        scale[: self.num_topics] = 1 / self.masses
        floor[: self.num_topics] = prior + _FLOOR

        def update(rows: tuple[int, int]) -> tuple[float, Floats]:
            scratch = padded(np.zeros((3, width)))
            arrays = counts.indptr, counts.indices, counts.data, own, other, scale, floor, scratch
            return _update_rows(*arrays, *rows, scored, steps), scratch[2, : self.num_topics]

        scores, sums = zip(*run_slices(update, _slices(counts, width)), strict=True)
        return sum(scores), np.sum(sums, axis=0, dtype=np.float64)
