"""Rows: every row of the input, in order, for as many passes as are needed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np

from ..runtime.arrays import Floats, Integers, Mask
from ..runtime.parallel import Result, stream_slices
from .corpus import Corpus
from .origin import Origin
from .sequences import Sequences
from .spool import Spool
from .vocabulary import Vocabulary, positions_in, words_or_ids

if TYPE_CHECKING:
    from pandas import DataFrame

Step = Callable[[Sequences], Sequences]


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    """The documents as they came: whole, in order, with empty rows and copies.

    Attributes
    ----------
    vocabulary, num_words : the columns of `chunks`.
    origin : the text and the other columns behind the rows, and what was decided in reading them.
    holds_tokens : whether the rows came as words in order.
    names_words, assigns_ids : as in `ChunkReader`.
    vectors : if there are embeddings, those of each of `chunks`: of length 1, or zeros where there is none.
    """

    spool: Spool[Sequences]
    num_rows: int
    vocabulary: Vocabulary | None
    num_words: int
    origin: Origin = field(default_factory=Origin)
    holds_tokens: bool = True
    names_words: bool = True
    assigns_ids: bool = True
    steps: tuple[Step, ...] = ()
    vectors: Spool[Floats] | None = None

    def __len__(self) -> int:
        return self.num_rows

    def __repr__(self) -> str:
        return f"<{self.num_rows:,} rows>"

    @property
    def index(self) -> Any:
        """The index of the Series or DataFrame that was given, or None."""
        return self.origin.index

    def chunks(self, wanted: Mask | None = None) -> Iterator[Corpus]:
        """One row of counts for each input row, about half a million tokens at a time."""
        return self.map(self.counted, wanted)

    def counted(self, part: Sequences) -> Corpus:
        return Corpus(part.counts(self.num_words), self.vocabulary)

    def whole(self) -> Corpus:
        return self.counted(Sequences.stack(self.map(self._as_bags)))

    def texts(self) -> Iterator[list[str]]:
        """Batches with each row's text. Rows that came as tokens or counts are spelled from their words."""
        if self.origin.texts is not None:
            yield from self.origin.texts()
            return
        words = np.array(words_or_ids(self.vocabulary, self.num_words), object)
        for part in filter(len, self.sequences()):  # the last may be empty, and would split into one row
            yield [" ".join(row) for row in np.split(words[part.ids], part.bounds[1:-1])]

    def tables(self) -> Iterator["DataFrame"]:
        """Batches with all the columns of each row, or else with its text alone."""
        if self.origin.tables is not None:
            yield from self.origin.tables()
            return
        from pandas import DataFrame

        start = 0
        for texts in self.texts():
            rows = slice(start, start := start + len(texts))
            yield DataFrame({"text": texts}, range(start)[rows] if self.index is None else self.index[rows])

    def map(self, function: Callable[[Sequences], Result], wanted: Mask | None = None) -> Iterator[Result]:
        """The result for each chunk, or for its `wanted` rows, in order. Threads share the chunks."""

        def numbered() -> Iterator[tuple[Sequences, slice]]:
            start = 0
            for part in self.spool:
                yield part, slice(start, start := start + len(part))

        def apply(job: tuple[Sequences, slice]) -> Result:
            part, rows = job
            if wanted is not None and not wanted[rows].all():
                part = part.take(np.flatnonzero(wanted[rows]))
            for step in self.steps:
                part = step(part)
            return function(part)

        return stream_slices(apply, numbered())

    def sequences(self) -> Iterator[Sequences]:
        return self.map(lambda part: part)

    def take(self, rows: Integers, *, keep_order: bool = False) -> Sequences:
        """Distinct rows, in the order asked for. Without `keep_order` they are bags, which are smaller."""
        wanted = np.zeros(self.num_rows, bool)
        wanted[rows] = True
        parts = self.map(lambda part: part if keep_order else self._as_bags(part), wanted)
        return Sequences.stack(parts).take(rows.argsort().argsort())

    def take_vectors(self, rows: Integers) -> Floats:
        """The vectors of these rows, in the order asked for."""
        parts, rising, start = [], np.sort(rows), 0
        for chunk in self.vectors or ():
            parts.append(chunk[rising[(rising >= start) & (rising < start + len(chunk))] - start])
            start += len(chunk)
        return np.concatenate(parts)[rows.argsort().argsort()]

    def rewritten(self, step: Step, vocabulary: Vocabulary | None, num_words: int) -> "Rows":
        return replace(self, steps=(*self.steps, step), vocabulary=vocabulary, num_words=num_words)

    def with_words(self, ids: Integers, *, keep_ids: bool = False) -> "Rows":
        """With only these words, numbered in this order or else as before."""
        new_ids = np.full(self.num_words, -1, np.int32)
        new_ids[ids] = ids if keep_ids else np.arange(len(ids))
        step = methodcaller("renumbered", new_ids)
        if keep_ids:
            return self.rewritten(step, self.vocabulary, self.num_words)
        return self.rewritten(step, self.vocabulary and tuple(self.vocabulary[i] for i in ids), len(ids))

    def in_vocabulary(self, vocabulary: Vocabulary) -> "Rows":
        """Matched by word. Other words are dropped."""
        new_ids = positions_in(vocabulary, self.vocabulary or ()).astype(np.int32)
        return self.rewritten(methodcaller("renumbered", new_ids), vocabulary, len(vocabulary))

    def _as_bags(self, part: Sequences) -> Sequences:
        return Sequences.of_counts(part.counts(self.num_words))
