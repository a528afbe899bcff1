"""WordUsage: how much a corpus uses each word, which is all that a gensim Dictionary records of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..runtime.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class WordUsage:
    """For each word, the number of documents that hold it (`dfs`) and of its tokens (`cfs`)."""

    dfs: Integers
    cfs: Floats
    num_documents: int

    @classmethod
    def of_dictionary(cls, dictionary: Any) -> "WordUsage | None":
        """What a gensim Dictionary counted. One loaded from text has no `cfs`, so they are left at 0."""
        if not (getattr(dictionary, "token2id", None) and getattr(dictionary, "dfs", None)):
            return None
        if type(dictionary).__name__ == "HashDictionary":
            return None
        ids = range(max(dictionary.token2id.values()) + 1)
        dfs, cfs = (
            np.array([counted.get(i, 0) for i in ids]) for counted in (dictionary.dfs, dictionary.cfs)
        )
        return cls(dfs.astype(np.int64), cfs.astype(np.float64), int(dictionary.num_docs))

    def of_words(self, ids: Integers) -> "WordUsage":
        """The usage of the given words, in their order. An id that is out of range is an unused word."""
        ids = np.where((ids >= 0) & (ids < len(self.dfs)), ids, -1)
        return WordUsage(np.append(self.dfs, 0)[ids], np.append(self.cfs, 0)[ids], self.num_documents)
