"""Documents as word ids. Each distinct token between spaces is analysed only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice

import numpy as np

from ..sequences import Sequences

_TOKENS_PER_CHUNK = 500_000
_ROWS_PER_CHUNK = 100_000
_REMEMBERED_CHARACTERS = 8_000_000  # of distinct tokens; links and unspaced clauses seldom come again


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

    def read(self, documents: Iterable[Iterable[str]]) -> Iterator[Sequences]:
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
