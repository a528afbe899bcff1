"""The one corpus type."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from ..runtime.arrays import Floats, Sparse
from .chunks import ChunkReader, column_names
from .usage import WordUsage
from .vocabulary import Vocabulary, read_vocabulary

_MOST_TOKENS_PER_ENTRY = 4


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents x words counts as a float32 CSR array. Empty documents keep their rows."""

    counts: Sparse
    vocabulary: Vocabulary | None = None

    @property
    def num_documents(self) -> int:
        return int(self.counts.shape[0])

    @property
    def num_words(self) -> int:
        return int(self.counts.shape[1])

    @cached_property
    def by_word(self) -> Sparse:
        """The same counts as a words x documents CSR array."""
        return self.counts.T.tocsr()

    @cached_property
    def lengths(self) -> Floats:
        return np.asarray(self.counts @ np.ones(self.num_words))

    @cached_property
    def frequencies(self) -> Floats:
        return np.asarray(np.ones(self.num_documents) @ self.counts)

    @cached_property
    def holds_counts(self) -> bool:
        """False for weights, such as tf-idf."""
        return bool((self.counts.data == np.floor(self.counts.data)).all())

    @cached_property
    def tokens_per_unit(self) -> float:
        """How many tokens a value of 1 stands for: 1 for counts, and more for weights such as tf-idf.

        An entry is at least one token and often just one, so the lower quartile is taken for that.
        """
        if self.holds_counts:
            return 1.0
        values = self.counts.data
        one_token = max(np.quantile(values, 0.25), values.mean(dtype=np.float64) / _MOST_TOKENS_PER_ENTRY)
        return max(1.0, float(1 / one_token))

    @cached_property
    def usage(self) -> WordUsage:
        dfs = np.bincount(self.counts.indices, minlength=self.num_words)
        return WordUsage(dfs, self.frequencies * self.tokens_per_unit, self.num_documents)

    def bags(self) -> Iterator[list[tuple[int, float]]]:
        """The documents in gensim's bag-of-words form."""
        bounds, ids, values = self.counts.indptr, self.counts.indices, self.counts.data
        for start, stop in zip(bounds[:-1], bounds[1:], strict=True):
            yield list(zip(ids[start:stop].tolist(), values[start:stop].tolist(), strict=True))


def as_corpus(documents: Any, id2word: Any = None, *, allow_empty: bool = False) -> Corpus:
    """Read token lists, gensim bags of words or a documents x words matrix, once and without change.

    Tokens get ids in order of first appearance. Given `id2word`, tokens and named columns take its
    ids, and the words that it lacks are dropped.
    """
    if isinstance(documents, Corpus) and read_vocabulary(id2word) in (None, documents.vocabulary):
        return documents
    reader = chunk_reader(documents, id2word)
    counts = reader.whole(allow_empty=allow_empty)
    return Corpus(compact(counts), reader.vocabulary)


def chunk_reader(documents: Any, id2word: Any, *, keep_unknown: bool = False) -> ChunkReader:
    if isinstance(documents, Corpus):
        return ChunkReader(documents.counts, documents.vocabulary, id2word, keep_unknown)
    return ChunkReader(documents, column_names(documents), id2word, keep_unknown)


def compact(counts: Sparse) -> Sparse:
    """A CSR array in the types that kernels are compiled for."""
    rows = sparse.csr_array(counts, dtype=np.float32)
    rows.indptr = rows.indptr.astype(np.int32, copy=False)
    rows.indices = rows.indices.astype(np.int32, copy=False)
    return rows
