"""A corpus as single tokens, which Gibbs samplers need."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..runtime.arrays import Integers, Sparse
from .corpus import ChunkReader, Corpus, as_corpus

MAX_TOKENS = 200_000_000
MAX_COUNT = 2**24  # of one word or one document: float32 counters are exact up to here
_BYTES_PER_TOKEN = 40
_NEEDS_ORDER = (
    "A window above 0 needs word order, which a bag of words has lost. "
    "Pass lists of tokens, or window=0 for ordinary Gibbs LDA."
)


@dataclass(frozen=True, eq=False)
class Tokens:
    """The document and the word id of each token, sorted by document, and the same corpus as counts."""

    documents: Integers
    words: Integers
    corpus: Corpus


def as_tokens(texts: Any, id2word: Any = None, *, keep_order: bool) -> Tokens:
    """Read any corpus once. A document's tokens come in its own order, or else by word id."""
    if isinstance(texts, Tokens):
        return texts
    if not keep_order:
        corpus = as_corpus(texts, id2word)
        _check_counts(corpus)
        words = np.repeat(corpus.counts.indices, corpus.counts.data.astype(np.int32))
    elif isinstance(texts, Corpus):
        raise ValueError(_NEEDS_ORDER)
    else:
        reader = _OrderedReader(texts, id2word)
        corpus = reader.assemble(list(reader))
        _check_counts(corpus)
        words = np.concatenate(reader.words)
    documents = np.repeat(np.arange(corpus.num_documents, dtype=np.int32), corpus.lengths.astype(np.int64))
    return Tokens(documents, words.astype(np.int32, copy=False), corpus)


class _OrderedReader(ChunkReader):
    """Notes each chunk's word ids before they are sorted and summed."""

    def __init__(self, documents: Any, id2word: Any) -> None:
        self.words: list[Integers] = []
        super().__init__(documents, id2word)

    def _matrix_chunks(self, matrix: Any) -> Any:
        raise ValueError(_NEEDS_ORDER)

    def _to_chunk(self, entries: list[Any], bounds: list[int]) -> Sparse:
        chunk = super()._to_chunk(entries, bounds)
        if entries and not self.holds_tokens:
            raise ValueError(_NEEDS_ORDER)
        self.words.append(chunk.indices[chunk.data > 0])
        return chunk


def _check_counts(corpus: Corpus) -> None:
    if not corpus.holds_counts:
        raise ValueError(
            "Gibbs sampling needs whole counts, but the corpus holds fractions such as tf-idf weights. "
            "Pass raw counts, or use pLSA."
        )
    total = corpus.lengths.sum()
    if total > MAX_TOKENS:
        raise ValueError(
            f"Sampling {total:,.0f} tokens would need about {total * _BYTES_PER_TOKEN / 1e9:,.0f} GB of "
            f"memory. The limit is {MAX_TOKENS:,}: use a sample of the documents."
        )
    if max(corpus.lengths.max(), corpus.frequencies.max()) > MAX_COUNT:
        raise ValueError(
            f"One word or document has over {MAX_COUNT:,} tokens, the limit for Gibbs sampling. "
            "Drop the commonest words, or split the longest documents."
        )
