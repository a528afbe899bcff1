"""The gensim-style interface shared by the bundled models."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ..inputs.corpus import ChunkReader, Corpus
from ..inputs.vocabulary import to_dictionary, words_or_ids
from ..runtime.arrays import Floats


class BundledModel(ABC):
    """A model that trains on construction and keeps its corpus, for `suggest`."""

    corpus: Corpus
    num_topics: int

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
        return self._top_words(self.get_topics()[topicid], topn)

    def show_topics(
        self, num_topics: int = 10, num_words: int = 10, formatted: bool = True
    ) -> list[tuple[int, Any]]:
        """The first topics (all for -1), as gensim shows them."""
        shown = self.get_topics()[: num_topics if num_topics >= 0 else None]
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
        is_single = False
        if isinstance(documents, str):
            raise TypeError("A document must be a list of tokens or of (id, count) pairs, not a string.")
        if isinstance(documents, Iterable) and getattr(documents, "ndim", 1) != 2:
            rest = iter(documents)
            first = next(rest, None)
            is_pair = isinstance(first, tuple | list) and len(first) == 2 and np.isscalar(first[0])
            is_single = first is None or isinstance(first, str) or (is_pair and not isinstance(first[0], str))
            entries = () if first is None else chain([first], rest)
            documents = [entries] if is_single else entries
        reader = ChunkReader(documents, self._words)
        corpus = reader.assemble(list(reader), allow_empty=True)
        if reader.names_words and self.corpus.vocabulary is None and not corpus.counts.nnz:
            raise ValueError(
                "This model was trained on word ids alone, so it cannot read words. Pass bags of words in "
                "those ids, or train it with id2word=."
            )
        return corpus, is_single

    def _top_words(self, topic: Floats, topn: int) -> list[tuple[str, float]]:
        return [(self._words[i], float(topic[i])) for i in np.argsort(-topic, kind="stable")[:topn]]
