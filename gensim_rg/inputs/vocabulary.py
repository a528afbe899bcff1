"""Vocabularies: the word in each column of a matrix."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..runtime.arrays import Integers
from ..runtime.limits import check_model_size
from .usage import WordUsage

Vocabulary = tuple[str, ...]


def read_vocabulary(id2word: Any) -> Vocabulary | None:
    """The words of a gensim Dictionary, an id-to-word mapping or a sequence; None if it names none."""
    if id2word is None or type(id2word).__name__ in ("FakeDict", "HashDictionary"):
        return None
    if hasattr(id2word, "token2id"):  # looking an id up would fill the user's `id2token`
        id2word = {word_id: word for word, word_id in id2word.token2id.items()}
    if isinstance(id2word, Mapping):
        if any(isinstance(word_id, str) for word_id in id2word):
            raise TypeError("id2word must map ids to words, but its keys are strings: invert the mapping.")
        size = max(id2word, default=-1) + 1
        check_model_size(1, size)
        return tuple(str(id2word[i]) if i in id2word else f"<unused id {i}>" for i in range(size))
    if isinstance(id2word, str) or not isinstance(id2word, Iterable):
        raise TypeError(f"id2word must be a Dictionary, a mapping or a list, not {type(id2word).__name__}.")
    return tuple(map(str, id2word))


def words_or_ids(vocabulary: Vocabulary | None, num_words: int) -> Vocabulary:
    """A label for every column: its word, or its id where words are unknown."""
    return vocabulary if vocabulary is not None else tuple(map(str, range(num_words)))


def positions_in(vocabulary: Vocabulary, words: Vocabulary) -> Integers:
    """The id that each of `words` has in `vocabulary`, or -1."""
    if vocabulary[: len(words)] == words:  # also keeps apart the columns of a word that is listed twice
        return np.arange(len(words))
    position = {word: i for i, word in enumerate(vocabulary)}
    return np.array([position.get(word, -1) for word in words], dtype=np.int64)


def to_dictionary(vocabulary: Vocabulary, usage: WordUsage | None = None) -> Any:
    """A real gensim Dictionary, which CoherenceModel and pyLDAvis insist on."""
    from gensim.corpora import Dictionary

    dictionary = Dictionary()
    for word_id, word in enumerate(vocabulary):
        label = f"{word} <id {word_id}>" if word in dictionary.token2id else word
        dictionary.token2id[label] = word_id
    if usage is not None:
        used = np.flatnonzero(usage.dfs)  # TfidfModel would divide by a frequency of 0
        dfs, cfs = usage.dfs[used], np.maximum(usage.cfs.round().astype(np.int64), usage.dfs)[used]
        dictionary.dfs = dict(zip(used.tolist(), dfs.tolist(), strict=True))
        dictionary.cfs = dict(zip(used.tolist(), cfs.tolist(), strict=True))
        dictionary.num_docs = usage.num_documents
        dictionary.num_nnz, dictionary.num_pos = int(dfs.sum()), int(cfs.sum())
    return dictionary
