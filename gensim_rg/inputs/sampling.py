"""The documents on which topics are chosen: distinct, not empty, of a workable length, and not too many."""

from collections.abc import Iterator

import numpy as np

from ..runtime.arrays import Floats, Integers, Mask
from ..runtime.seeds import draw_seed, stream
from .census import Census
from .copies import near_copies
from .corpus import Corpus, compact
from .rows import Rows
from .sequences import Sequences
from .text.cleaning import Cleaning
from .text.function_words import function_words
from .usage import WordUsage

SAMPLE_DOCUMENTS = 20_000
PASSAGE_TOKENS = 100  # about 200 words of prose, before function words go
_SPARE = 1.5  # more are drawn, since some turn out to be near copies
_MOST_TO_SPLIT = 500  # documents
_TOKENS_PER_DOCUMENT_TO_SPLIT = 20


class SampledCorpus:
    """A seeded sample that depends on what the rows hold, and not on their order, copies or blanks.

    Attributes
    ----------
    rows : every input row.
    sample : up to `SAMPLE_DOCUMENTS` documents or passages, in random order.
    sample_rows : the input row of each of those, which several passages share. `whole` forbids passages.
    function_words : marks the words that must make no topic, where cleaning has not taken them out.
    unthinned : the drawn documents whole, each times its number of copies, as a model would have seen them.
    num_documents, num_tokens : of all the rows, with tokens in the units of their values.
    usage : each word's frequencies in all the rows, with weights such as tf-idf restated as tokens.
    num_empty, num_copies : rows without words; other rows that repeat one. Near copies are sought only
        among the drawn documents.
    num_used, num_passages : how many documents the sample comes from; its size if they were split, or 0.
    """

    def __init__(
        self, rows: Rows, census: Census, seed: int, cleaning: Cleaning | None = None, *, whole: bool = False
    ) -> None:
        self.cleaning, self._seed, self._whole = cleaning, seed, whole
        self.num_documents = len(rows)
        self._draw(rows, census)

    def keep_words(self, ids: Integers) -> None:
        """Drop all but these words, given in increasing order."""
        if len(ids) < self.rows.num_words:
            rows = self.rows.with_words(ids)
            self._draw(rows, Census(rows, by_word=False))

    @property
    def num_distinct(self) -> int:
        return int(np.count_nonzero(self._is_distinct))

    @property
    def is_sampled(self) -> bool:
        return self.num_used < self.num_distinct or self.num_passages == SAMPLE_DOCUMENTS

    def chunks(self) -> Iterator[Corpus]:
        """All the documents but empty ones and copies."""
        return (chunk for chunk in self.rows.chunks(self._is_distinct) if chunk.num_documents)

    def sample_vectors(self, limit: int | None = None) -> Floats:
        return self.rows.take_vectors(self.sample_rows[:limit])

    def _draw(self, rows: Rows, census: Census) -> None:
        self.rows, rng = rows, stream(self._seed, "sample")
        dfs, values = np.zeros(rows.num_words, np.int64), np.zeros(rows.num_words)
        filled = [np.zeros(0, bool)]
        for chunk in rows.chunks():
            dfs += np.bincount(chunk.counts.indices, minlength=rows.num_words)
            values += chunk.frequencies
            filled.append(np.diff(chunk.counts.indptr) > 0)
        has_words = np.concatenate(filled)
        drawn, repeats = census.draw(round(_SPARE * SAMPLE_DOCUMENTS), draw_seed(rng))
        drawn, repeats = drawn[has_words[drawn]], repeats[has_words[drawn]]
        candidates = rows.counted(rows.take(drawn))
        as_read = (
            candidates.counts
            if rows is census.rows
            else census.rows.take(drawn).counts(census.rows.num_words)
        )
        self.function_words = self._function_words(candidates)
        is_copy = near_copies(candidates.counts[:, ~self.function_words], as_read)
        self._is_distinct = census.is_first & has_words
        self._is_distinct[drawn[is_copy]] = False
        self.num_empty = int(np.count_nonzero(~has_words))
        self.num_copies = len(rows) - self.num_empty - self.num_distinct
        self.num_tokens = float(values.sum())
        self.usage = WordUsage(dfs, values * candidates.tokens_per_unit, len(rows))
        self.unthinned = candidates
        if (repeats > 1).any():
            self.unthinned = Corpus(compact(candidates.counts * repeats[:, None]), rows.vocabulary)

        used = np.flatnonzero(~is_copy)[:SAMPLE_DOCUMENTS]
        self.sample = candidates if len(used) == len(drawn) else _rows_of(candidates, used)
        self.num_used, self.num_passages = len(used), 0
        self.sample_rows = drawn[used]
        if rows.holds_tokens and not self._whole and _are_few_and_long(self.sample):
            long = rows.take(drawn[used], keep_order=True)
            passages = _passages(long)
            kept = rng.permutation(len(passages))[:SAMPLE_DOCUMENTS]
            self.sample, self.num_passages = _rows_of(rows.counted(passages), kept), len(kept)
            self.sample_rows = self.sample_rows[
                np.searchsorted(long.bounds, passages.bounds[kept], "right") - 1
            ]

    def _function_words(self, documents: Corpus) -> Mask:
        """Cleaning has taken them out, unless it had no list for the language."""
        if self.cleaning and self.cleaning.languages:
            return np.zeros(documents.num_words, bool)
        marked = function_words(documents)
        if self.cleaning and documents.vocabulary:
            marked &= ~np.isin(documents.vocabulary, self.cleaning.keep_words)
        return marked


def _rows_of(corpus: Corpus, rows: Integers) -> Corpus:
    return Corpus(compact(corpus.counts[rows]), corpus.vocabulary)


def _are_few_and_long(documents: Corpus) -> bool:
    """Topics are found from the words that documents share, and a few long ones share nearly all."""
    size = documents.num_documents
    least = max(2 * PASSAGE_TOKENS, _TOKENS_PER_DOCUMENT_TO_SPLIT * size)
    return bool(0 < size < _MOST_TO_SPLIT and documents.lengths.mean() >= least)


def _passages(documents: Sequences) -> Sequences:
    """Each document in equal parts of about `PASSAGE_TOKENS`."""
    starts = [
        np.linspace(
            start, start + length, max(1, round(length / PASSAGE_TOKENS)), endpoint=False, dtype=np.int64
        )
        for start, length in zip(documents.bounds[:-1], documents.lengths, strict=True)
    ]
    return Sequences(documents.ids, np.concatenate([*starts, documents.bounds[-1:]]))
