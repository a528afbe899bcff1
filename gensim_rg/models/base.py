"""The gensim-style interface shared by the bundled models."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np

from ..inputs.corpus import Corpus
from ..inputs.documents import read_new
from ..inputs.text.cleaning import Cleaning
from ..inputs.vocabulary import to_dictionary, words_or_ids
from ..runtime.arrays import Floats

_ENTRIES_TO_TELL = 100


class BundledModel(ABC):
    """A model that trains on construction and keeps its corpus, for `suggest`."""

    corpus: Corpus
    num_topics: int
    cleaning: Cleaning | None = None

    @abstractmethod
    def get_topics(self) -> Floats:
        """Phi, as a new (topics, words) array whose rows sum to 1."""

    @abstractmethod
    def _infer(self, documents: Corpus) -> Floats:
        """(documents, topics) mixtures of unseen documents, in the training corpus's word ids."""

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return words_or_ids(self.corpus.vocabulary, self.corpus.num_words)

    @cached_property
    def id2word(self) -> Any:
        """The vocabulary as a gensim Dictionary."""
        return to_dictionary(self._words, self.corpus.usage)

    def show_topic(self, topicid: int, topn: int = 10) -> list[tuple[str, float]]:
        """The most probable words of one topic."""
        return self._top_words(next(iter(self._topic_rows([topicid]))), topn)

    def show_topics(
        self, num_topics: int = 10, num_words: int = 10, formatted: bool = True
    ) -> list[tuple[int, Any]]:
        """The first topics (all for -1), as gensim shows them."""
        shown = self._topic_rows(list(range(self.num_topics))[: num_topics if num_topics >= 0 else None])
        topics = [self._top_words(topic, num_words) for topic in shown]
        if formatted:
            return list(enumerate(" + ".join(f'{p:.3f}*"{word}"' for word, p in top) for top in topics))
        return list(enumerate(topics))

    def get_document_topics(self, bow: Any, minimum_probability: float = 0.01) -> list[Any]:
        """(topic, share) pairs of one document, or a list of them for each document of a corpus."""
        documents, is_single = self._read(bow)
        pairs = [
            [(int(topic), float(mixture[topic])) for topic in np.flatnonzero(mixture >= minimum_probability)]
            for mixture in self._infer(documents)
        ]
        return pairs[0] if is_single else pairs

    def __getitem__(self, bow: Any) -> list[Any]:
        return self.get_document_topics(bow)

    def _read(self, documents: Any) -> tuple[Corpus, bool]:
        """Unseen documents in this model's word ids, and whether just one was given."""
        is_single = isinstance(documents, str)
        if is_single:
            documents = [documents]
        elif isinstance(documents, Iterable) and getattr(documents, "ndim", 1) != 2:
            rest = iter(documents)
            head = list(islice(rest, _ENTRIES_TO_TELL))
            is_single = self._is_one_document(head)
            documents = [chain(head, rest)] if is_single else chain(head, rest)
        return read_new(documents, self._words, self.cleaning).whole(), is_single

    def _is_one_document(self, entries: list[Any]) -> bool:
        """Tokens or (id, count) pairs. Strings with spaces are texts, unless the model's words have them."""
        if strings := [each for each in entries if isinstance(each, str)]:
            are_texts = any(" " in each for each in strings) and not any(" " in word for word in self._words)
            return len(strings) == len(entries) and not are_texts
        first = entries[0] if entries else (0, 0)
        is_pair = isinstance(first, tuple | list) and len(first) == 2 and np.isscalar(first[0])
        return is_pair and not isinstance(first[0], str)

    def _topic_rows(self, topics: list[int]) -> Iterable[Floats]:
        """These rows of Phi."""
        return self.get_topics()[topics]

    def _top_words(self, topic: Floats, topn: int) -> list[tuple[str, float]]:
        return [(self._words[i], float(topic[i])) for i in np.argsort(-topic, kind="stable")[:topn]]


def smoothed_shares(counts: Floats, eta: float = 0.0) -> Floats:
    """Phi from topics x words counts and their prior, as a new array."""
    weights = counts.astype(np.float64, order="C")
    weights += eta
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
