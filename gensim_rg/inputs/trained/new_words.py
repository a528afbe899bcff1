"""Which of the words that a model lacks are new to it, and which its user filtered out.

A filtered word occurs in documents like those that trained the model. A new word occurs in the others.
"""

import numpy as np

from ...runtime.arrays import Floats, Integers, Sparse
from ..corpus import Corpus
from ..usage import WordUsage
from .solution import TopicSolution

_STEPS = 40
_HIGHEST_FLOOR = 5  # a vocabulary whose rarest word is commoner may just have no rare words
_UNFAMILIAR = 0.5  # of the average document's weight
_NEGLIGIBLE_SHARE = 0.01  # of the tokens: not worth a vocabulary that differs from the model's


def new_words(sample: Corpus, usage: WordUsage, solution: TopicSolution, num_known: int) -> Integers:
    """The ids, from `num_known` up, of the words that should join the vocabulary.

    The corpus's first `num_known` words are the model's. `usage` describes all its documents.
    """
    known, unknown = np.arange(num_known), np.arange(num_known, sample.num_words)
    trained = solution.usage.of_words(known) if solution.usage else None
    is_training_corpus = (
        trained
        and trained.num_documents == usage.num_documents
        and np.array_equal(trained.dfs, usage.dfs[known])
    )
    if is_training_corpus or not len(unknown) or not sample.frequencies[known].any():
        return unknown[:0]
    totals: Floats = np.zeros(num_known)
    totals[: solution.num_words] = solution.weights.sum(axis=0)
    if trained and trained.cfs.any():
        totals = trained.cfs  # online training distorts the model's own
    weights = document_weights(sample.counts[:, :num_known], totals)
    average = weights @ sample.lengths / sample.lengths.sum()
    is_new = (weights @ sample.counts < _UNFAMILIAR * average * sample.frequencies)[unknown]
    # The user's floor on frequency holds for new words too.
    if trained and trained.dfs.any():
        is_new &= usage.dfs[unknown] >= min(trained.dfs[trained.dfs > 0].min(), _HIGHEST_FLOOR)
    elif solution.counts is not None:
        is_new &= usage.cfs[unknown] >= min(np.round(totals.min()), _HIGHEST_FLOOR)
    joining = unknown[is_new]
    return joining if usage.cfs[joining].sum() > _NEGLIGIBLE_SHARE * usage.cfs.sum() else unknown[:0]


def document_weights(counts: Sparse, totals: Floats) -> Floats:
    """Weights under which the documents add up most nearly to a model's word totals, by EM.

    They fall towards 0 for documents unlike any that the model saw.
    """
    counts = counts.astype(np.float64)
    lengths = np.maximum(counts.sum(axis=1), 1e-30)
    weights = np.ones(len(lengths))
    for _ in range(_STEPS):
        weights *= counts @ (totals / np.maximum(weights @ counts, 1e-30)) / lengths
    return weights
