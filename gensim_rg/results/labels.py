"""The topics of rows, a chunk at a time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..engine.labelling import UNASSIGNED as UNASSIGNED
from ..engine.labelling import WordLabeller
from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.progress import progress
from ..runtime.shards import one_pass
from .tree import Cut

if TYPE_CHECKING:
    from ..inputs.rows import Rows


def mixtures(cut: Cut, rows: "Rows") -> Iterator[Floats]:
    """Rows x topics shares, in order and in bounded memory."""
    if cut.labeller is not None:
        assert rows.vectors is not None, "topics that were found in embeddings never label by words"
        yield from map(cut.labeller.mixtures, progress("Labelling", rows.vectors))
        return
    labeller = WordLabeller(cut.counts, cut.salience)
    yield from map(labeller.mixtures, _counts(rows))


def _counts(rows: "Rows") -> Iterator[Sparse]:
    return (chunk.counts for chunk in progress("Labelling", rows.chunks(), len(rows.spool)))


def main_topic(shares: Floats) -> Integers:
    return np.where(shares.any(axis=1), shares.argmax(axis=1), UNASSIGNED)


def main_topics(cut: Cut, rows: "Rows") -> Integers:
    """See `Suggestion.labels`."""
    if cut.labeller is None:
        labeller = WordLabeller(cut.counts, cut.salience)
        parts = one_pass(labeller.main_topics, _counts(rows), len(rows), "Labelling")
    else:
        parts = list(map(main_topic, mixtures(cut, rows)))
    return np.concatenate([np.zeros(0, np.int64), *parts])


def all_mixtures(cut: Cut, rows: "Rows") -> Floats:
    """See `Suggestion.document_topics`."""
    shares, start = np.empty((len(rows), len(cut.counts))), 0
    for chunk in mixtures(cut, rows):
        shares[start : (start := start + len(chunk))] = chunk
    return shares
