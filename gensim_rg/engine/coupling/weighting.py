"""Counts as the flow sees them."""

import numpy as np
from scipy import sparse

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Mask, Sparse

_LEAST_WEIGHT = 0.01  # lets a word follow its documents without steering them
_LONGEST = 3  # times the median length: the most that a document weighs, or one could claim a topic


def as_counts(corpus: Corpus) -> Corpus:
    """Weights such as tf-idf, scaled up so that the typical one is 1; real counts are left alone."""
    typical = np.median(corpus.counts.data)
    return corpus if typical >= 1 else Corpus(with_values(corpus.counts, corpus.counts.data / typical))


def damped(corpus: Corpus, ignored: Mask) -> Corpus:
    """log2(1 + count), so that a repeated word is not fresh evidence, with the `ignored` words faded.

    Any other word fades as far as it says less than one nat about the document, which needs no word list.
    """
    counts = corpus.counts
    weights = np.clip(specificity(corpus) * ~ignored, _LEAST_WEIGHT, 1).astype(np.float32)
    return Corpus(with_values(counts, np.log2(1 + counts.data) * weights[counts.indices]))


def faded(corpus: Corpus, ignored: Mask) -> Corpus:
    """Counts in their plain proportions, with the `ignored` words faded, and the longest documents too."""
    corpus = as_counts(corpus)
    counts, longest = corpus.counts, _LONGEST * np.median(corpus.lengths)
    by_row = np.repeat(longest / np.maximum(corpus.lengths, longest), np.diff(counts.indptr))
    return Corpus(
        with_values(counts, counts.data * by_row * np.where(ignored, _LEAST_WEIGHT, 1)[counts.indices])
    )


def specificity(corpus: Corpus) -> Floats:
    """KL(p(d | w) || p(d)) for each word, in nats: an idf that also works when documents are long."""
    counts = corpus.counts
    expected = np.repeat((corpus.lengths / corpus.lengths.sum()).astype(np.float32), np.diff(counts.indptr))
    shares = counts.data / corpus.frequencies.astype(np.float32)[counts.indices]
    divergence = np.bincount(counts.indices, shares * np.log(shares / expected), corpus.num_words)
    return np.asarray(np.maximum(divergence, 0))


def with_values(counts: Sparse, values: Floats) -> Sparse:
    """The same cells holding other values."""
    return sparse.csr_array(
        (values.astype(np.float32, copy=False), counts.indices, counts.indptr), counts.shape
    )
