"""Whether a corpus has any topics at all."""

import numpy as np
from scipy import sparse

from ...inputs.corpus import Corpus, compact
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.parallel import run_slices
from ..em import Factors
from .edited_copies import without_edited_copies
from .weighting import with_values

SIGNIFICANT = 5.0  # standard deviations; generous, because the two halves are not independent
_MAX_DOCUMENTS, _MAX_TOKENS = 8000, 750_000
_GLANCE, _OVERWHELMING = 1500, 4 * SIGNIFICANT  # documents, and a signal in them that makes more needless
_SUGGESTIVE, _FURTHER_SPLITS = 2.5, 3  # a faint signal varies by half with the split
_PROBE_TOPICS = 16
_PROBE_STEPS = 25
_PRIORS = 1 / _PROBE_TOPICS, 3 / _PROBE_TOPICS  # pseudo-counts, without which pLSA overfits short text
_SHUFFLED_DOCUMENTS = 4000  # a half is shuffled again until this many describe chance
_MAX_SHUFFLES = 20


def topic_signal(corpus: Corpus, rng: np.random.Generator) -> float:
    """How far topics attract themselves in unseen documents, in standard deviations above chance.

    Any model finds topics in the documents that it was fitted to, even shuffled ones. So a small
    model is fitted to each half of the documents and tried on the other half, as it is and shuffled.
    """
    rows = rng.permutation(np.flatnonzero(np.diff(corpus.counts.indptr) > 1))[:_MAX_DOCUMENTS]
    if len(rows) < 4:
        raise ValueError(
            f"Only {len(rows)} document(s) hold two different words, too few to look for topics in. "
            "Split long texts into paragraphs or chapters."
        )
    longest = _MAX_TOKENS / len(rows)

    def signal_in(rows: Integers) -> float:
        # A copy in the other half would pass for a topic.
        return _signal(_thinned(without_edited_copies(corpus.counts[rows]), longest, rng), rng)

    if len(rows) >= 3 * _GLANCE and (signal := signal_in(rows[:_GLANCE])) > _OVERWHELMING:
        return signal
    signal = signal_in(rows)
    for _ in range(_FURTHER_SPLITS):
        if _SUGGESTIVE < signal < SIGNIFICANT:
            signal = max(signal, signal_in(rng.permutation(rows)))
    return signal


def _signal(counts: Sparse, rng: np.random.Generator) -> float:
    first, second = Corpus(counts[0::2]), Corpus(counts[1::2])
    excess = variance = 0.0
    for seen, unseen in ((first, second), (second, first)):
        fit = Factors.random(seen, _PROBE_TOPICS, rng).relax(_PROBE_STEPS, *_PRIORS)
        repeats = int(np.clip(_SHUFFLED_DOCUMENTS // unseen.num_documents, 2, _MAX_SHUFFLES))
        versions = [unseen, *(Corpus(_shuffled(unseen.counts, rng)) for _ in range(repeats))]
        real, *shuffled = run_slices(_attraction, list(map(fit.on, versions)))
        excess += real.sum() - np.mean(shuffled, axis=0).sum()
        variance += (1 + 1 / repeats) * np.var(shuffled, axis=0, ddof=1).sum()
    return float(excess / np.sqrt(variance + 1e-12))


def _attraction(factors: Factors) -> Floats:
    """How much more than by chance two different words of each document belong to the same topic."""
    corpus = factors.corpus
    lengths, squares = corpus.lengths, with_values(corpus.counts, corpus.counts.data**2)
    pairs = lengths**2 - squares @ np.ones(corpus.num_words)
    weights = np.divide(lengths, pairs, out=np.zeros_like(pairs), where=pairs > 1e-4 * lengths**2)
    votes = factors.word_votes().astype(np.float64)
    shares = votes.sum(axis=0) / lengths.sum()
    together = ((votes - np.outer(lengths, shares)) ** 2).sum(axis=1)
    alone = ((factors.word_counts / factors.word_totals()[:, None] - shares) ** 2).sum(axis=1)
    return np.asarray(weights * (together - squares @ alone))


def _shuffled(counts: Sparse, rng: np.random.Generator) -> Sparse:
    """Deal the tokens out again at random: the same lengths and word frequencies, and no topics."""
    cells = counts.tocoo()
    rows, words = (np.repeat(axis, cells.data.astype(np.int64)) for axis in cells.coords)
    ones = np.ones(len(rows), np.float32)
    return compact(sparse.csr_array((ones, (rows, rng.permutation(words))), shape=counts.shape))


def _thinned(counts: Sparse, longest: float, rng: np.random.Generator) -> Sparse:
    """Whole counts of the words in use, with random tokens left out of the longer documents."""
    kept = np.minimum(1, longest / counts.sum(axis=1))
    tokens = rng.binomial(np.ceil(counts.data).astype(np.int64), np.repeat(kept, np.diff(counts.indptr)))
    counts.data = tokens.astype(np.float32)
    counts.eliminate_zeros()
    return compact(counts[np.flatnonzero(np.diff(counts.indptr) > 1)][:, np.flatnonzero(counts.sum(axis=0))])
