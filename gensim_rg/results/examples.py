"""Each topic's most typical documents, found in one pass over the rows."""

import heapq
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.limits import whole_number
from .labels import main_topic, mixtures
from .tree import Cut

if TYPE_CHECKING:
    from pandas import DataFrame

    from ..inputs.rows import Rows

_COPY_OVERLAP = 0.7  # the share of their words that two documents have in common


class _Example(NamedTuple):
    """Sorts with the most typical first, and then by row."""

    oddness: float
    row: int
    probability: float
    words: frozenset[int]


def examples_frame(cut: Cut, names: list[str], rows: "Rows", num_examples: int) -> "DataFrame":
    """See `Suggestion.examples`."""
    from pandas import DataFrame

    chosen = _choose(cut, rows, whole_number("num_examples", num_examples, 1))
    texts = _texts_at(rows, {each.row for examples in chosen for each in examples})
    records = [
        (topic, names[topic], each.row, each.probability, texts[each.row])
        for topic, examples in enumerate(chosen)
        for each in examples
    ]
    frame = DataFrame(records, columns=["topic", "name", "row", "probability", "text"], dtype=object)
    return frame.astype({"topic": int, "row": int, "probability": float})


def _choose(cut: Cut, rows: "Rows", num_examples: int) -> list[list[_Example]]:
    """A document is typical as far as it holds only one topic, and its main words or its direction."""
    profiles = np.sqrt(cut.counts * cut.salience)
    chosen: list[list[_Example]] = [[] for _ in profiles]
    start, vectors = 0, iter(rows.vectors or ())
    for chunk, shares in zip(rows.chunks(), mixtures(cut, rows), strict=True):
        topics, probabilities = main_topic(shares), shares.max(axis=1)
        if cut.labeller is None:
            oddness = -probabilities * _likeness(chunk.counts, topics, profiles, cut.salience)
        else:
            oddness = -probabilities * cut.labeller.closeness(next(vectors), topics)
        order = np.lexsort((oddness, topics))
        bounds = np.searchsorted(topics[order], np.arange(len(profiles) + 1))
        for topic, members in enumerate(np.split(order, bounds)[1:-1]):
            new = _candidates(chunk.counts, members, oddness, probabilities, start)
            chosen[topic] = _first_distinct(heapq.merge(chosen[topic], new), num_examples)
        start += len(shares)
    return chosen


def _likeness(counts: Sparse, topics: Integers, profiles: Floats, salience: Floats) -> Floats:
    """The cosine of each document with its own topic, but for a factor for each topic."""
    cells, size = counts.tocoo(), counts.shape[0]
    weights = np.sqrt(cells.data * salience[cells.col])
    products = np.bincount(cells.row, weights * profiles[topics[cells.row], cells.col], size)
    return np.asarray(products / np.sqrt(np.maximum(np.bincount(cells.row, weights**2, size), 1e-30)))


def _candidates(
    counts: Sparse, members: Integers, oddness: Floats, probabilities: Floats, start: int
) -> Iterator[_Example]:
    for row in members:
        words = frozenset(counts.indices[counts.indptr[row] : counts.indptr[row + 1]].tolist())
        yield _Example(oddness[row], start + int(row), probabilities[row], words)


def _first_distinct(candidates: Iterable[_Example], wanted: int) -> list[_Example]:
    kept: list[_Example] = []
    for each in candidates:
        if all(len(each.words & k.words) < _COPY_OVERLAP * len(each.words | k.words) for k in kept):
            kept.append(each)
            if len(kept) == wanted:
                break
    return kept


def _texts_at(rows: "Rows", wanted: set[int]) -> dict[int, str]:
    found: dict[int, str] = {}
    start = 0
    for texts in rows.texts():
        found |= {row: texts[row - start] for row in wanted if start <= row < start + len(texts)}
        start += len(texts)
        if len(found) == len(wanted):
            break
    return found
