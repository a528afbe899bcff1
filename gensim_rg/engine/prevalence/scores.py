"""Scores for words whose mean over a document is its mixture, without bias at any length."""

import numpy as np

from ...runtime.arrays import Floats

_RARE = 5  # a word seen this often in the sample has half its say
_INDISTINCT = 0.02  # topics whose words differ by less than this keep their overall proportions


def word_scores(topics: Floats) -> Floats:
    """(words, topics) from topics x words counts. A row sums to 1, or holds zeros if the word is unseen.

    Each word votes p(t | w). Topic u's words give topic t some of their votes, and the scores are the votes
    with that known confusion undone. They are linear, so short documents add noise but no shrinkage.
    """
    sizes, totals = topics.sum(axis=1), topics.sum(axis=0)
    shares = sizes / sizes.sum()
    votes = (topics - np.outer(shares, totals)) / (totals + _RARE)  # beyond the overall shares
    votes -= (votes @ totals / totals.sum())[:, None]
    # In units of the square roots of the topics' sizes, the confusion is symmetric.
    roots = np.sqrt(np.maximum(sizes, 1e-9))[:, None]
    strengths, contrasts = np.linalg.eigh((votes / roots) @ (topics / roots).T)
    undoing = (contrasts / np.maximum(strengths, _INDISTINCT)) @ contrasts.T
    scores = shares[:, None] + roots * (undoing @ (votes / roots))
    return np.ascontiguousarray((scores * (totals > 0)).T, np.float32)
