"""Documents as rows of word ids, in their own order where it is known."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..runtime.arrays import Floats, Integers, Mask, Sparse


@dataclass(frozen=True, eq=False)
class Sequences:
    """Row i holds `ids[bounds[i] : bounds[i + 1]]`: its tokens in order, or with `values` a bag of words."""

    ids: Integers
    bounds: Integers
    values: Floats | None = None

    @classmethod
    def of_lengths(cls, ids: Integers, lengths: Iterable[int]) -> Self:
        return cls(ids, _bounds(np.fromiter(lengths, np.int64)))

    @classmethod
    def of_counts(cls, counts: Sparse) -> Self:
        return cls(counts.indices, counts.indptr, counts.data)

    @classmethod
    def stack(cls, parts: Iterable[Self]) -> Self:
        parts = list(parts)
        nothing = np.zeros(0, np.int32)
        values = [part.values for part in parts if part.values is not None]
        return cls(
            np.concatenate([nothing, *(part.ids for part in parts)]),
            _bounds(np.concatenate([nothing, *(part.lengths for part in parts)])),
            np.concatenate(values) if values else None,
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def lengths(self) -> Integers:
        return np.diff(self.bounds)

    @property
    def rows(self) -> Integers:
        """The row of each id."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def take(self, rows: Integers) -> "Sequences":
        lengths = self.lengths[rows]
        bounds = _bounds(lengths)
        return self._at(np.repeat(self.bounds[rows] - bounds[:-1], lengths) + np.arange(bounds[-1]), bounds)

    def where(self, keep: Mask) -> "Sequences":
        """The same rows with only the ids that are marked."""
        return self._at(keep, _bounds(keep)[self.bounds])

    def renumbered(self, new_ids: Integers) -> "Sequences":
        """With `new_ids[i]` for id i, and without those that become -1."""
        ids = new_ids[self.ids]
        return Sequences(ids, self.bounds, self.values).where(ids >= 0)

    def counts(self, num_words: int) -> Sparse:
        values = np.ones(len(self.ids), np.float32) if self.values is None else self.values.astype(np.float32)
        cells = (values, self.ids.astype(np.int32), self.bounds.astype(np.int32))
        counts = sparse.csr_array(cells, (len(self), num_words))
        counts.sum_duplicates()
        return counts

    def _at(self, places: Integers | Mask, bounds: Integers) -> "Sequences":
        return Sequences(self.ids[places], bounds, None if self.values is None else self.values[places])


def _bounds(lengths: Integers | Mask) -> Integers:
    return np.append(0, np.cumsum(lengths, dtype=np.int64))
