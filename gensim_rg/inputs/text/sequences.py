"""Texts as word ids in their own order. Each distinct token between spaces is analysed only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np
from scipy import sparse

from ...runtime.arrays import Integers, Mask, Sparse

_TOKENS_PER_CHUNK = 500_000
_ROWS_PER_CHUNK = 100_000
_REMEMBERED_CHARACTERS = 8_000_000  # of distinct tokens; links and unspaced clauses seldom come again


@dataclass(frozen=True, eq=False)
class Sequences:
    """Row i holds the word ids `ids[bounds[i] : bounds[i + 1]]`."""

    ids: Integers
    bounds: Integers

    @classmethod
    def of_lengths(cls, ids: Integers, lengths: Iterable[int] | Integers) -> "Sequences":
        return cls(ids, np.concatenate([[0], np.cumsum(np.fromiter(lengths, np.int64))]))

    @classmethod
    def stack(cls, parts: Iterable["Sequences"]) -> "Sequences":
        parts = [cls(np.zeros(0, np.int32), np.zeros(1, np.int64)), *parts]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.ids for part in parts]), np.append(0, np.cumsum(lengths)))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def lengths(self) -> Integers:
        return np.diff(self.bounds)

    @property
    def rows(self) -> Integers:
        """The row of each token."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def take(self, rows: Integers) -> "Sequences":
        lengths = self.lengths[rows]
        bounds = np.append(0, np.cumsum(lengths))
        places = np.repeat(self.bounds[rows] - bounds[:-1], lengths) + np.arange(bounds[-1])
        return Sequences(self.ids[places], bounds)

    def where(self, keep: Mask) -> "Sequences":
        """The same rows with only the tokens that are marked."""
        return Sequences(self.ids[keep], np.append(0, np.cumsum(keep))[self.bounds])

    def renumbered(self, new_ids: Integers) -> "Sequences":
        """With `new_ids[i]` for id i, and without the tokens whose new id is -1."""
        ids = new_ids[self.ids]
        return Sequences(ids, self.bounds).where(ids >= 0)

    def counts(self, num_words: int) -> Sparse:
        cells = (np.ones(len(self.ids), np.float32), self.ids.astype(np.int32), self.bounds.astype(np.int32))
        counts = sparse.csr_array(cells, (len(self), num_words))
        counts.sum_duplicates()
        return counts


class WordReader:
    """Reads documents as `Sequences`, numbering words as they first appear."""

    def __init__(self, words_in: Callable[[str], list[str]]) -> None:
        self._words_in = words_in
        self._word_ids: dict[str, int] = defaultdict(count().__next__)
        self.words: list[str] = []
        self._forget_tokens()

    def _forget_tokens(self) -> None:
        self._token_ids: dict[str, int] = defaultdict(count().__next__)
        self._token_id = self._token_ids.__getitem__
        self._analysed: Sequences = Sequences.stack([])  # the words of each token
        self._characters: int = 0

    def read(self, documents: Iterable[list[str]]) -> Iterator[Sequences]:
        """One row for each list of tokens, in chunks of bounded size."""
        tokens: list[int] = []
        bounds = [0]
        for document in documents:
            tokens += map(self._token_id, document)
            bounds.append(len(tokens))
            if len(tokens) >= _TOKENS_PER_CHUNK or len(bounds) > _ROWS_PER_CHUNK:
                yield self._in_words(tokens, bounds)
                tokens, bounds = [], [0]
        if len(bounds) > 1:
            yield self._in_words(tokens, bounds)

    def _in_words(self, tokens: list[int], bounds: list[int]) -> Sequences:
        new_tokens = list(islice(self._token_ids, len(self._analysed), None))
        found = list(map(self._words_in, new_tokens))
        ids = np.fromiter(map(self._word_ids.__getitem__, chain.from_iterable(found)), np.int32)
        self.words += islice(self._word_ids, len(self.words), None)
        self._analysed = Sequences.stack([self._analysed, Sequences.of_lengths(ids, map(len, found))])
        by_token = self._analysed.take(np.fromiter(tokens, np.int32, len(tokens)))
        self._characters += sum(map(len, new_tokens))
        if self._characters > _REMEMBERED_CHARACTERS:
            self._forget_tokens()
        return Sequences(by_token.ids, by_token.bounds[bounds])
