"""One pass over every document, and the documents that are picked from it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers, Mask, Sparse
from .profiles import NO_TOPIC, Profiles

_POOL_SHARE, _LARGEST_POOL = 0.2, 20_000
_MEMBERS = 80  # documents that stand for a topic


class Survey(NamedTuple):
    """For each document: its likeliest topic, its number of words, and how well that topic explains them.

    `lot` is random but follows from the words, so that a draw does not depend on the order of the rows.
    """

    topic: Integers
    length: Integers
    log_likelihood: Floats
    broad_gain: Floats
    lot: Floats

    @classmethod
    def joined(cls, parts: Iterable["Survey"]) -> "Survey":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def worst_explained(self) -> Integers:
        """Worst first. A long document is surer evidence than a short one as unlikely, word for word."""
        rows = np.flatnonzero(self.length)
        per_word = self.log_likelihood[rows] / self.length[rows]
        fit = (per_word - np.median(per_word)) * np.sqrt(self.length[rows])
        size = min(_LARGEST_POOL, int(_POOL_SHARE * len(rows)))
        worst = np.flatnonzero(fit <= np.partition(fit, size)[size])
        return rows[worst[np.lexsort((self.lot[rows[worst]], fit[worst]))[:size]]]

    def members(self, is_wanted: Mask) -> Integers:
        """Up to `_MEMBERS` random documents of each wanted topic, from those that it explains."""
        rows = np.flatnonzero(np.append(is_wanted, False)[self.topic] & (self.broad_gain > 0))
        rows = rows[np.argsort(self.topic[rows] + self.lot[rows])]
        topics = self.topic[rows]
        return rows[np.arange(len(rows)) - np.searchsorted(topics, topics) < _MEMBERS]


def held_words(counts: Sparse, ignored: Mask) -> Sparse:
    """1 for each word of each document that is not ignored: a repeated word is no fresh evidence."""
    cells = (~ignored[counts.indices]).astype(np.float32), counts.indices.copy(), counts.indptr.copy()
    held = compact(sparse.csr_array(cells, counts.shape))
    held.eliminate_zeros()
    return held


def survey(profiles: Profiles, ignored: Mask, seed: int, counts: Sparse) -> Survey:
    held = held_words(counts, ignored)
    judged, lengths = profiles.judge(held), np.diff(held.indptr)
    return Survey(
        np.where(lengths > 0, judged.topic, NO_TOPIC),
        lengths,
        judged.gain + held @ np.log(profiles.background, dtype=np.float32),
        judged.broad_gain,
        held @ np.random.default_rng(seed).random(held.shape[1]) % 1,
    )
