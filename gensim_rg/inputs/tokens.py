"""A corpus as single tokens, which Gibbs samplers need."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..runtime.arrays import Integers
from .corpus import Corpus, as_corpus
from .origin import Opened, Origin
from .reading import read_rows
from .rows import Rows
from .sequences import Sequences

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
    if keep_order:
        rows = texts if isinstance(texts, Rows) else read_rows(Opened(texts, False, Origin()), id2word)
        ordered = Sequences.stack(rows.sequences())
        if ordered.values is not None and len(ordered.values):
            raise ValueError(_NEEDS_ORDER)
        if not len(ordered.ids):
            raise ValueError("The corpus is empty: it holds no words, or none that is in the vocabulary.")
        corpus, words = Corpus(ordered.counts(rows.num_words), rows.vocabulary), ordered.ids
        _check_counts(corpus)
    else:
        corpus = texts.whole() if isinstance(texts, Rows) else as_corpus(texts, id2word)
        _check_counts(corpus)
        words = np.repeat(corpus.counts.indices, corpus.counts.data.astype(np.int32))
    documents = np.repeat(np.arange(corpus.num_documents, dtype=np.int32), corpus.lengths.astype(np.int64))
    return Tokens(documents, words.astype(np.int32, copy=False), corpus)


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
