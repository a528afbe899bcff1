"""What gensim's model classes share: the dictionary, and the corpus that some of them keep."""

from dataclasses import replace
from typing import Any

import numpy as np

from gensim_rg.inputs.corpus import Corpus, as_corpus
from gensim_rg.inputs.trained.solution import TopicSolution
from gensim_rg.inputs.usage import WordUsage
from gensim_rg.inputs.vocabulary import read_vocabulary, words_or_ids
from gensim_rg.runtime.warning import warn

_FEWEST_PAIRS = 50
_LEAST_AGREEMENT = 0.6  # luck gives a half


def with_dictionary(solution: TopicSolution, id2word: Any) -> TopicSolution:
    """Attach the words and frequencies of a model's dictionary, unless it no longer describes the model.

    Models hold their dictionary by reference. Adding documents to it keeps the old ids, whereas
    filtering it renumbers them.
    """
    words, usage, width = read_vocabulary(id2word), WordUsage.of_dictionary(id2word), solution.num_words
    if words is None:
        return solution
    was_filtered = usage is not None and 0 < usage.cfs.sum() < id2word.num_pos
    if len(words) < width or (usage and was_filtered and _is_renumbered(solution, usage)):
        warn(
            f"The model's {width:,} words are not the {len(words):,} in its dictionary, so the dictionary "
            "was filtered after training and its words are ignored. Use the corpus that trained the model."
        )
        return solution
    return replace(solution, vocabulary=words[:width], later_words=words[width:], dictionary_usage=usage)


def _is_renumbered(solution: TopicSolution, usage: WordUsage) -> bool:
    """Whether the dictionary knows no better than chance which of two neighbours the model saw more."""
    totals = solution.weights.sum(axis=0)
    rarer, commoner = np.minimum(totals[1:], totals[:-1]), np.maximum(totals[1:], totals[:-1])
    recorded = np.diff(usage.cfs[: len(totals)])
    is_telling = (rarer > 1e-9 * totals.max()) & (commoner > 3 * rarer) & (recorded != 0)
    agrees = (np.diff(totals) * recorded > 0)[is_telling]
    return bool(len(agrees) >= _FEWEST_PAIRS and agrees.mean() < _LEAST_AGREEMENT)


def with_kept_corpus(solution: TopicSolution, documents: Any) -> TopicSolution:
    """Attach the documents that a model refers to, unless they have since been moved, emptied or changed."""
    try:
        corpus = as_corpus(documents or [], words_or_ids(solution.vocabulary, solution.num_words))
    except (OSError, ValueError):
        return solution
    return replace(solution, corpus=Corpus(corpus.counts, solution.vocabulary))
