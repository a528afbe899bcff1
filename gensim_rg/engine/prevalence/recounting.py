"""The topics' words, counted so that neither blurred nor sharpened topics distort a share.

A tree's counts lean towards each document's main topic, which blurs the topics of mixed documents, and EM
gives common words to single topics. Either misstates every difference between groups by a fixed factor. A
Gibbs chain that starts from those topics, and learns how mixed the documents are, does neither.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import digamma

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from ...runtime.progress import progress
from ...runtime.simd import (
    VECTOR_SIZE,
    aligned_zeros,
    count_at_most,
    load,
    padded,
    prefetch,
    running_sum,
    splat,
    store,
)
from ..coupling.weighting import as_counts
from ..em import Factors

_MOST_TOKENS = 600_000
_WORK, _WORK_PER_TOKEN = 2e9, 30  # in tokens x topics: under a second, and a draw's fixed cost
_FEWEST_SWEEPS, _MOST_SWEEPS = 40, 200
_SWEEPS_PER_UPDATE = 2
_FIRST_ETA, _BACKGROUND_ETA, _LEAST_PRIOR = 0.05, np.float32(0.5), 1e-5
STRETCH, _AHEAD = 32, 8  # tokens
_INTERLEAVED = 16  # documents, whose tokens take turns so that their draws overlap


class Chain(NamedTuple):
    """Tokens and their padded counters. After the topics comes the background, which documents use alike."""

    documents: Integers
    words: Integers
    topics: Integers
    document_counts: Floats
    word_counts: Floats
    lengths: Floats

    @classmethod
    def of(cls, documents: Integers, words: Integers, topics: Integers, shape: tuple[int, int, int]) -> Self:
        """`shape` is the numbers of documents, words and topics."""
        counters = [padded(np.broadcast_to(np.float32(0), (height, shape[2] + 1))) for height in shape[:2]]
        for counter, rows in zip(counters, (documents, words), strict=True):
            np.add.at(counter.ravel(), rows * counter.shape[1] + topics, np.float32(1))
        return cls(documents, words, topics, counters[0], counters[1], counters[0].sum(axis=1))


def recount(
    sample: Corpus, topics: Floats, alpha: Floats, salience: Floats, rng: np.random.Generator
) -> Floats:
    """Topics x words counts in `sample`, in which each topic has its part of the background."""
    chain, used = _start(sample, topics, salience, rng)
    num_tokens, size = len(chain.words), len(topics)
    sweeps = int(np.clip(_WORK / (num_tokens * (size + _WORK_PER_TOKEN)), _FEWEST_SWEEPS, _MOST_SWEEPS))
    alpha, eta = np.maximum(alpha, _LEAST_PRIOR, dtype=float), np.array([_FIRST_ETA])
    summed = np.zeros((len(used), size + 1))
    for step in progress("Recounting topics", range(sweeps)):
        sweep(chain, alpha, eta[0], rng.random(num_tokens, np.float32))
        if step % _SWEEPS_PER_UPDATE == 0:
            alpha = updated_prior(alpha, chain.document_counts[:, :size])
            eta = updated_prior(eta, chain.word_counts[:, :size].T)
        if step >= sweeps // 2:
            summed += chain.word_counts[:, : size + 1]
    mean = summed.T / (sweeps - sweeps // 2)
    sizes = mean[:-1].sum(axis=1) + _LEAST_PRIOR
    counts = np.zeros(topics.shape)
    counts[:, used] = mean[:-1] + np.outer(sizes / sizes.sum(), mean[-1])
    return counts


def updated_prior(prior: Floats, counts: Floats) -> Floats:
    """One fixed-point step to the likeliest Dirichlet behind the rows. A single value is shared by all."""
    width = counts.shape[1]
    each, sums = np.broadcast_to(prior, width), counts.sum(axis=1, dtype=np.float64)
    by_column = _gains(counts, np.array(each))
    total = (digamma(sums + each.sum()) - digamma(each.sum())).sum()
    ratio = (by_column if len(prior) == width else by_column.mean()) / max(total, _LEAST_PRIOR)
    return np.asarray(np.maximum(prior * ratio, _LEAST_PRIOR))


@kernel
def _gains(counts: Floats, prior: Floats) -> Floats:
    """Each column's sum of digamma(count + prior) - digamma(prior), which has a term for each token."""
    gains = np.zeros(len(prior))
    for row in range(len(counts)):
        for column in range(len(prior)):
            for before in range(int(counts[row, column])):
                gains[column] += 1 / (prior[column] + before)
    return gains


def _start(
    sample: Corpus, topics: Floats, salience: Floats, rng: np.random.Generator
) -> tuple[Chain, Integers]:
    """Tokens drawn into the given topics, and the words in use. Long documents are thinned to one length."""
    corpus, size = as_counts(sample), len(topics)
    lengths = np.sort(corpus.lengths)
    allowed = (_MOST_TOKENS - lengths.cumsum() + lengths) / np.arange(len(lengths), 0, -1)
    cells = corpus.counts.tocoo()
    kept = np.minimum(1, allowed.max() / corpus.lengths[cells.row])
    repeats = (cells.data * kept + rng.random(cells.nnz)).astype(np.int64)
    documents, words = (np.repeat(axis, repeats).astype(np.int32) for axis in (cells.row, cells.col))

    factors = Factors(corpus, topics.T).fold_in(10)
    mixtures, rates = factors.mixtures(), factors.word_counts / factors.masses
    drawn = np.empty(len(words), np.int32)
    for part in np.array_split(np.arange(len(words)), 1 + len(words) * size // 1_000_000):
        weights = (mixtures[documents[part]] * rates[words[part]]).cumsum(axis=1)
        drawn[part] = (weights < rng.random((len(part), 1)) * weights[:, -1:]).sum(axis=1)
    drawn[rng.random(len(words)) < (1 - salience[words]) / 2] = size

    turns = np.arange(len(words)) - np.searchsorted(documents, documents)
    order = np.argsort(documents // _INTERLEAVED * np.int64(len(words)) + turns, kind="stable")
    is_used = np.bincount(words) > 0
    tokens = documents[order], (is_used.cumsum(dtype=np.int32) - 1)[words[order]], drawn[order]
    return Chain.of(*tokens, (corpus.num_documents, int(is_used.sum()), size)), np.flatnonzero(is_used)


def sweep(chain: Chain, alpha: Floats, eta: float, uniforms: Floats) -> None:
    """Draw each token's topic given all the others. It costs O(tokens x topics).

    The background's share of the tokens is one number for the whole corpus, with a flat prior. The topics'
    totals are brought up to date after every `STRETCH` tokens, so that a draw need not wait for the last.
    """
    size, width = len(alpha), chain.word_counts.shape[1]
    alphas, totals, seen, scratch = aligned_zeros(4, width)
    alphas[:size], totals[:] = alpha, np.ones(len(chain.document_counts), np.float32) @ chain.document_counts
    unit = aligned_zeros(2 * width)
    unit[width] = 1
    _draw(
        chain, alphas[:size], np.float32(alpha.sum()), np.float32(eta), uniforms, totals, seen, scratch, unit
    )


@kernel
def _draw(
    chain: Chain,
    alpha: Floats,
    alpha_sum: np.float32,
    eta: np.float32,
    uniforms: Floats,
    totals: Floats,
    seen: Floats,
    scratch: Floats,
    unit: Floats,
) -> None:
    """`alpha` runs on into zeros. `unit` has a 1 in its middle, which takes a token out of any row."""
    documents, words, topics, document_counts, word_counts, lengths = chain
    size, width, num_words, one = len(alpha), len(totals), len(word_counts), np.float32(1)
    etas, minus, background = splat(eta), splat(-1.0), np.float32(0)
    for token in range(len(words)):
        if token % STRETCH == 0:
            for t in range(width):
                seen[t] = totals[t] + eta * num_words if t < size else np.inf
            background = totals[size]
        at = np.uintp(token)
        document, word, old = np.uintp(documents[at]), np.uintp(words[at]), np.uintp(topics[at])
        prefetch(word_counts, words[np.uintp(min(token + _AHEAD, len(words) - 1))] * width)
        whole = np.float32(0)
        for t in range(0, size, VECTOR_SIZE):
            less = minus * load(unit, width - topics[at] + t)
            in_document = load(document_counts, documents[at] * width + t) + less + load(alpha, t)
            of_word = load(word_counts, words[at] * width + t) + less + etas
            sums = running_sum(in_document * of_word / (load(seen, t) + less)) + splat(whole)
            store(scratch, t, sums)
            whole = scratch[np.uintp(t + VECTOR_SIZE - 1)]
        own, last = np.float32(topics[at] == size), np.uintp(size)
        others = background - own
        topical = lengths[document] - one - (document_counts[document, last] - own)
        odds = (others + one) / (np.float32(len(words)) - others)
        rate = (word_counts[word, last] - own + _BACKGROUND_ETA) / (
            others + _BACKGROUND_ETA * np.float32(num_words)
        )
        target, topic = splat(uniforms[at] * (whole + (topical + alpha_sum) * odds * rate)), 0
        for t in range(0, size, VECTOR_SIZE):
            topic += count_at_most(load(scratch, t), target)
        new = np.uintp(min(topic, size))
        topics[at] = new
        for column, change in ((old, -one), (new, one)):
            document_counts[document, column] += change
            word_counts[word, column] += change
            totals[column] += change
