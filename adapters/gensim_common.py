"""What gensim's model classes share: the dictionary, and the corpus that some of them keep."""

from dataclasses import replace
from typing import Any

from gensim_rg.inputs.corpus import Corpus, as_corpus
from gensim_rg.inputs.trained.solution import TopicSolution
from gensim_rg.inputs.vocabulary import Vocabulary, read_vocabulary, words_or_ids
from gensim_rg.runtime.warning import warn


def trusted_vocabulary(id2word: Any, num_words: int) -> Vocabulary | None:
    """The word in each column, or None if the dictionary no longer says.

    Models hold their dictionary by reference. Adding documents to it keeps the old ids, whereas
    filtering it renumbers them.
    """
    words = read_vocabulary(id2word)
    if words is None:
        return None
    if len(words) < num_words:
        warn(
            f"The model has {num_words:,} words but its dictionary has {len(words):,}, so the dictionary was "
            "filtered after training and its words are ignored. Use the corpus that trained the model."
        )
        return None
    return words[:num_words]


def with_kept_corpus(solution: TopicSolution, documents: Any) -> TopicSolution:
    """Attach the documents that a model refers to, unless they have since been moved, emptied or changed."""
    try:
        corpus = as_corpus(documents or [], words_or_ids(solution.vocabulary, solution.num_words))
    except (OSError, ValueError):
        return solution
    return replace(solution, corpus=Corpus(corpus.counts, solution.vocabulary))
