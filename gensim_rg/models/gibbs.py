"""A Gibbs sampler for LDA that is both parallel and exact.

Documents and words are each cut into B blocks. The B cells on a diagonal of that grid share no
document and no word, so all that ties them together is each topic's total. Parallel samplers usually
let the totals go stale, which changes the posterior. This one removes the tie instead. A Dirichlet
topic is a Dirichlet draw of each word block's share, times an independent Dirichlet within each
block. Each sweep draws the B shares of every topic and leaves all else collapsed; given the shares,
the cells of a diagonal are independent. With one block, this is the usual collapsed sampler.

B depends only on the corpus, so the number of threads never changes the result.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Integers
from ..runtime.parallel import run_slices
from ..runtime.simd import VECTOR_SIZE, aligned_zeros
from .gibbs_kernels import GibbsState, resample

_RUNS = 4  # cells that one thread advances in step
_STRIPES = 32  # stretches of documents in a block, which even out the cells of a sorted corpus
_MIN_TOKENS_FOR_BLOCKS = 100_000
_MIN_TOKENS_PER_TASK = 40_000  # below this, handing a task to a thread costs too much of its time
_WORK_PER_CALL = 300_000_000  # tokens x topics; about a tenth of a second, so that Ctrl-C works


class _Task(NamedTuple):
    """One kernel call: a run of tokens in each of some neighbouring word blocks."""

    blocks: slice
    starts: tuple[int, ...]
    stops: tuple[int, ...]


class GibbsSampler:
    """A chain over the topics of tokens, given as int32 (document, word) arrays sorted by document."""

    def __init__(
        self,
        documents: Integers,
        words: Integers,
        shape: tuple[int, int, int],
        window: int,
        rng: np.random.Generator,
        num_blocks: int | None = None,
    ) -> None:
        """`shape` is (documents, words, topics). The chain starts from uniformly random topics."""
        num_documents, num_words, self._num_topics = shape
        self._rng = rng
        document_starts = np.searchsorted(documents, np.arange(num_documents + 1, dtype=np.int32))
        self._window = min(window, int(np.diff(document_starts).max()))
        num_blocks = num_blocks or (1 if window else _count_blocks(len(words), num_words))

        word_blocks, self._word_rows = _deal_words(np.bincount(words, minlength=num_words), num_blocks)
        self._block_sizes = np.bincount(word_blocks)
        stripes = document_starts * _STRIPES * num_blocks // len(words)
        document_blocks = (stripes % num_blocks).astype(np.int32)
        cells = (document_blocks[documents] * num_blocks + word_blocks[words]).astype(np.uint16)
        self._order = np.argsort(cells, kind="stable")
        bounds = np.concatenate([[0], np.bincount(cells, minlength=num_blocks**2).cumsum()])

        width = -(-self._num_topics // VECTOR_SIZE) * VECTOR_SIZE  # so no two rows share a cache line
        self._rounds = _plan(bounds, num_blocks, _WORK_PER_CALL // (width + 200 * (1 + self._window)))
        self._state = state = GibbsState(
            documents[self._order],
            self._word_rows[words[self._order]],
            rng.integers(self._num_topics, size=len(words), dtype=np.int16),
            aligned_zeros(num_documents, width),
            aligned_zeros(num_words, width),
            document_starts,
        )
        for counts, rows in ((state.document_counts, state.documents), (state.word_counts, state.words)):
            np.add.at(counts.ravel(), rows * np.int64(width) + state.topics, np.float32(1))
        self._totals = aligned_zeros(num_blocks, width).view(np.int32)
        parts = np.split(state.word_counts, self._block_sizes.cumsum()[:-1])
        self._totals[:] = [part.sum(axis=0, dtype=np.float64) for part in parts]

    def sweep(self, alpha: float, eta: float) -> None:
        """Make as many draws as there are tokens."""
        masses = eta * self._block_sizes
        shares = _dirichlet(self._totals[:, : self._num_topics] + masses[:, None], self._rng)
        seed = int(self._rng.integers(2**62))
        run = partial(self._run, masses.astype(np.float32), shares.astype(np.float32), alpha, eta, seed)
        for tasks in self._rounds:
            run_slices(run, tasks)

    def topics(self) -> Integers:
        """Each token's topic, in the order in which the tokens were given."""
        topics = np.empty_like(self._state.topics)
        topics[self._order] = self._state.topics
        return topics

    def word_counts(self) -> Floats:
        """(topics, words) counters."""
        return np.ascontiguousarray(self._state.word_counts[self._word_rows, : self._num_topics].T)

    def _run(self, masses: Floats, shares: Floats, alpha: float, eta: float, seed: int, task: _Task) -> None:
        blocks, starts, stops = task
        totals = self._totals[blocks]
        scratch = aligned_zeros(len(starts), 2 * totals.shape[1] + VECTOR_SIZE).ravel()
        ratio = totals, masses[blocks], shares[blocks]
        resample(self._state, starts, stops, *ratio, alpha, eta, self._window, seed, scratch)


def _count_blocks(num_tokens: int, num_words: int) -> int:
    """B: a power of two, as large as keeps each task worth a thread. B / 4 threads can work at once."""
    if num_tokens < _MIN_TOKENS_FOR_BLOCKS:
        return 1
    fitting = (b for b in (128, 64, 32, 16, 8) if _RUNS * num_tokens >= _MIN_TOKENS_PER_TASK * b * b)
    num_blocks = next(fitting, _RUNS)
    return num_blocks if num_words >= num_blocks else 1


def _deal_words(frequencies: Integers, num_blocks: int) -> tuple[Integers, Integers]:
    """Each word's block and its row of counters. Dealing back and forth evens out the blocks' tokens."""
    by_frequency = np.argsort(-frequencies, kind="stable")
    lap, seat = np.divmod(np.arange(len(frequencies)), num_blocks)
    dealt = np.where(lap % 2, num_blocks - 1 - seat, seat)
    blocks, rows = np.empty((2, len(frequencies)), np.int32)
    blocks[by_frequency] = dealt
    rows[by_frequency[np.argsort(dealt, kind="stable")]] = np.arange(len(frequencies))
    return blocks, rows


def _plan(bounds: Integers, num_blocks: int, tokens_per_call: int) -> list[list[_Task]]:
    """A sweep as rounds of tasks that may run side by side: each diagonal, in pieces if it is long."""
    runs, blocks = min(_RUNS, num_blocks), np.arange(num_blocks)
    steps = max(1, tokens_per_call // runs)
    groups = [slice(block, block + runs) for block in range(0, num_blocks, runs)]
    rounds = []
    for diagonal in range(num_blocks):
        cells = (blocks + diagonal) % num_blocks * num_blocks + blocks
        starts, ends = bounds[cells], bounds[cells + 1]
        while (starts < ends).any():
            stops = np.minimum(starts + steps, ends)
            rounds.append([_Task(g, tuple(starts[g].tolist()), tuple(stops[g].tolist())) for g in groups])
            starts = stops
    return rounds


def _dirichlet(weights: Floats, rng: np.random.Generator) -> Floats:
    """One draw for each column, through logarithms because gamma draws of tiny shape underflow."""
    logs = np.log(rng.standard_gamma(weights + 1)) - rng.standard_exponential(weights.shape) / weights
    draws = np.exp(logs - logs.max(axis=0))
    return np.asarray(draws / draws.sum(axis=0))
