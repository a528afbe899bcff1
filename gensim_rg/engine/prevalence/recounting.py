"""The topics' words, counted so that neither blurred nor sharpened topics distort a share.

A tree's counts lean towards each document's main topic, which blurs the topics of mixed documents, and EM
gives common words to single topics. Either misstates every difference between groups by a fixed factor. A
Gibbs chain that starts from those topics, and learns how mixed the documents are, does neither.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from ...runtime.progress import progress
from ..coupling.weighting import as_counts
from ..em import Factors

_MOST_TOKENS = 600_000
_WORK, _WORK_PER_TOKEN = 2e9, 30  # in tokens x topics: about two seconds, and a draw's fixed cost
_FEWEST_SWEEPS, _MOST_SWEEPS = 40, 200
_SWEEPS_PER_UPDATE = 2
_FIRST_ETA, _BACKGROUND_ETA, _LEAST_PRIOR = 0.05, 0.5, 1e-5


class Chain(NamedTuple):
    """Tokens and their counters. The last column counts the background, which every document uses alike."""

    documents: Integers
    words: Integers
    topics: Integers
    document_counts: Integers
    word_counts: Integers


def recount(
    sample: Corpus, topics: Floats, alpha: Floats, salience: Floats, rng: np.random.Generator
) -> Floats:
    """Topics x words counts in `sample`, in which each topic has its part of the background."""
    chain = _start(sample, topics, salience, rng)
    num_tokens, size = len(chain.words), len(topics)
    sweeps = int(np.clip(_WORK / (num_tokens * (size + _WORK_PER_TOKEN)), _FEWEST_SWEEPS, _MOST_SWEEPS))
    alpha, eta = np.maximum(alpha, _LEAST_PRIOR, dtype=float), np.array([_FIRST_ETA])
    used = np.unique(chain.words)
    chain = chain._replace(
        words=np.searchsorted(used, chain.words).astype(np.int32), word_counts=chain.word_counts[used]
    )
    summed = np.zeros(chain.word_counts.shape)
    for step in progress("Recounting topics", range(sweeps)):
        sweep(chain, alpha, eta[0], rng.random(num_tokens))
        if step % _SWEEPS_PER_UPDATE == 0:
            alpha = updated_prior(alpha, chain.document_counts[:, :-1])
            eta = updated_prior(eta, chain.word_counts[:, :-1].T)
        if step >= sweeps // 2:
            summed += chain.word_counts
    mean = summed.T / (sweeps - sweeps // 2)
    sizes = mean[:-1].sum(axis=1) + _LEAST_PRIOR
    counts = np.zeros(topics.shape)
    counts[:, used] = mean[:-1] + np.outer(sizes / sizes.sum(), mean[-1])
    return counts


def updated_prior(prior: Floats, counts: Integers) -> Floats:
    """One fixed-point step to the likeliest Dirichlet behind the rows. A single value is shared by all."""
    width = counts.shape[1]
    each, (rows, columns) = np.broadcast_to(prior, width), np.nonzero(counts)
    gains = digamma(counts[rows, columns] + each[columns]) - digamma(each)[columns]
    by_column = np.bincount(columns, gains, width)
    total = (digamma(counts.sum(axis=1) + each.sum()) - digamma(each.sum())).sum()
    ratio = (by_column if len(prior) == width else by_column.mean()) / max(total, _LEAST_PRIOR)
    return np.asarray(np.maximum(prior * ratio, _LEAST_PRIOR))


def _start(sample: Corpus, topics: Floats, salience: Floats, rng: np.random.Generator) -> Chain:
    """Tokens drawn into the given topics. Long documents are thinned, all to one length."""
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

    counters = [np.zeros((height, size + 1), np.int32) for height in corpus.counts.shape]
    for counter, rows in zip(counters, (documents, words), strict=True):
        np.add.at(counter, (rows, drawn), np.int32(1))
    return Chain(documents, words, drawn, *counters)


@kernel
def sweep(chain: Chain, alpha: Floats, eta: float, uniforms: Floats) -> None:
    """Draw each token's topic given all the others. It costs O(tokens x topics).

    The background's share of the tokens is one number for the whole corpus, with a flat prior.
    """
    documents, words, topics, document_counts, word_counts = chain
    size, num_words, alpha_sum = len(alpha), len(word_counts), alpha.sum()
    totals, weights = np.zeros(size + 1), np.zeros(size)
    topical = np.zeros(len(document_counts))
    for token in range(len(words)):
        totals[topics[token]] += 1
        topical[documents[token]] += topics[token] < size
    scales = 1 / (totals + eta * num_words)

    def count(document: int, word: int, topic: int, change: int) -> None:
        document_counts[document, topic] += change
        word_counts[word, topic] += change
        totals[topic] += change
        topical[document] += change * (topic < size)
        scales[topic] = 1 / (totals[topic] + eta * num_words)

    for token in range(len(words)):
        document, word = documents[token], words[token]
        count(document, word, topics[token], -1)
        whole = 0.0
        for t in range(size):
            whole += (document_counts[document, t] + alpha[t]) * (word_counts[word, t] + eta) * scales[t]
            weights[t] = whole
        odds = (totals[size] + 1) / (len(words) - totals[size])
        rate = (word_counts[word, size] + _BACKGROUND_ETA) / (totals[size] + _BACKGROUND_ETA * num_words)
        target = uniforms[token] * (whole + (topical[document] + alpha_sum) * odds * rate)
        topic = 0
        for t in range(size):
            topic += weights[t] < target
        topics[token] = topic
        count(document, word, topic, 1)
