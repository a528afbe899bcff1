"""Which rows are distinct, and seeded draws from them that depend on content and not on position."""

import numpy as np

from ..runtime.arrays import Integers
from .copies import content_hashes, scrambled, word_hashes
from .rows import Rows


class Census:
    """One pass that hashes every row. Use `by_word` where ids follow the order in which words appeared.

    Attributes
    ----------
    rows : as they were hashed, before any later cleaning.
    word_hashes : one for each word.
    is_first : whether each row holds words and is no exact copy of an earlier one.
    """

    def __init__(self, rows: Rows, *, by_word: bool) -> None:
        self.rows, ids = rows, np.arange(rows.num_words)
        self.word_hashes = word_hashes(rows.vocabulary) if by_word and rows.vocabulary else scrambled(ids)
        parts = rows.map(lambda part: content_hashes(part, self.word_hashes))
        hashes, firsts, repeats = np.unique(
            np.concatenate([np.zeros(0, np.uint64), *parts]), return_index=True, return_counts=True
        )
        self._hashes, self._firsts, self._repeats = (each[hashes != 0] for each in (hashes, firsts, repeats))
        self.is_first = np.zeros(len(rows), bool)
        self.is_first[self._firsts] = True

    def __len__(self) -> int:
        return len(self._firsts)

    def draw(self, size: int, seed: int) -> tuple[Integers, Integers]:
        """Up to `size` distinct rows in random order, and how many times each occurs."""
        drawn = np.argsort(scrambled(self._hashes, seed))[:size]
        return self._firsts[drawn], self._repeats[drawn]
