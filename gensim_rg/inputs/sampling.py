"""Reading a corpus of any size once, keeping a seeded sample in memory and the rest on disk."""

import tempfile
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy import sparse

from ..runtime.arrays import Floats, Integers, Sparse
from .corpus import ChunkReader, Corpus, compact
from .usage import WordUsage

SAMPLE_DOCUMENTS = 20_000
_SPOOL_IN_MEMORY = 200_000_000  # bytes
_ENTRIES_PER_PASS = 4_000_000


class SampledCorpus:
    """A context manager over documents in any form that `as_corpus` takes.

    Attributes
    ----------
    sample : up to `SAMPLE_DOCUMENTS` documents, drawn uniformly and kept in order.
    num_documents, num_tokens : of the whole corpus, with tokens in the units of its values.
    usage : each word's frequencies in the whole corpus, with weights such as tf-idf restated as tokens.
    names_words, assigns_ids : see `ChunkReader`.
    """

    def __init__(
        self, documents: Any, id2word: Any, rng: np.random.Generator, *, keep_unknown: bool = False
    ) -> None:
        self._spool = tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY)  # noqa: SIM115 (closed on exit)
        self._batches: list[int] = [0]  # how many spooled chunks each pass holds
        self.num_documents = 0
        totals: Floats = np.zeros((2, 0))  # each word's documents and values
        reader = ChunkReader(documents, id2word, keep_unknown=keep_unknown)
        kept: list[tuple[Sparse, Floats]] = []  # rows, and their lottery tickets: the lowest stay
        highest_ticket, entries = 1.0, 0
        for chunk in reader:
            for array in (chunk.data, chunk.indices, chunk.indptr):
                np.save(self._spool, array)
            if entries >= _ENTRIES_PER_PASS:
                self._batches.append(entries := 0)
            self._batches[-1] += 1
            entries += chunk.nnz
            self.num_documents += chunk.shape[0]
            totals = _widened(totals, chunk.shape[1])
            totals += [np.bincount(chunk.indices, each, totals.shape[1]) for each in (None, chunk.data)]
            kept.append(_drawn(chunk, rng.random(chunk.shape[0]), highest_ticket))
            if sum(len(tickets) for _, tickets in kept) > 2 * SAMPLE_DOCUMENTS:
                highest_ticket = _last_winner(kept)
                kept = [_drawn(*each, highest_ticket) for each in kept]
        highest_ticket = _last_winner(kept)
        self.sample = reader.assemble([_drawn(*each, highest_ticket)[0] for each in kept])
        self.holds_tokens, self.names_words = reader.holds_tokens, reader.names_words
        self.assigns_ids = reader.assigns_ids
        self._totals = _widened(totals, self.sample.num_words)
        self._spooled_words = self.sample.num_words
        self._kept_words: Integers | None = None

    @property
    def num_tokens(self) -> float:
        return float(self._totals[1].sum())

    @property
    def usage(self) -> WordUsage:
        dfs, values = self._totals
        return WordUsage(dfs.astype(np.int64), values * self.sample.tokens_per_unit, self.num_documents)

    def keep_words(self, ids: Integers) -> None:
        """Drop all but these words, given in increasing order, from the sample and from `chunks`."""
        if len(ids) == self.sample.num_words:
            return
        words = self.sample.vocabulary
        self.sample = Corpus(compact(self.sample.counts[:, ids]), words and tuple(words[i] for i in ids))
        self._totals = self._totals[:, ids]
        self._kept_words = ids if self._kept_words is None else self._kept_words[ids]

    @property
    def is_sampled(self) -> bool:
        return self.sample.num_documents < self.num_documents

    @property
    def num_chunks(self) -> int:
        return len(self._batches)

    def chunks(self) -> Iterator[Corpus]:
        """All the documents, a few million counts at a time."""
        self._spool.seek(0)
        for size in self._batches:
            parts = [tuple(np.load(self._spool) for _ in range(3)) for _ in range(size)]
            rows = [sparse.csr_array(part, (len(part[2]) - 1, self._spooled_words)) for part in parts]
            counts = sparse.vstack(rows, format="csr")
            yield Corpus(compact(counts if self._kept_words is None else counts[:, self._kept_words]))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()


def _widened(totals: Floats, width: int) -> Floats:
    return totals if width <= totals.shape[1] else np.pad(totals, ((0, 0), (0, width - totals.shape[1])))


def _drawn(rows: Sparse, tickets: Floats, highest_ticket: float) -> tuple[Sparse, Floats]:
    winners = tickets <= highest_ticket
    return (rows, tickets) if winners.all() else (rows[np.flatnonzero(winners)], tickets[winners])


def _last_winner(kept: list[tuple[Sparse, Floats]]) -> float:
    tickets = np.concatenate([np.zeros(0), *(tickets for _, tickets in kept)])
    return float(np.sort(tickets)[:SAMPLE_DOCUMENTS].max(initial=0))
