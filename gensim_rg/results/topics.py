"""What merged: the top words and size of each topic, at one cut or at all of them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..inputs.usage import WordUsage
from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.limits import whole_number
from .tree import Cut, TopicTree

if TYPE_CHECKING:
    from pandas import DataFrame

_DISTINCTIVE = 0.15
_SEVERAL_DOCUMENTS = 2.5
_RECORDED_WORDS = 10


class Description(NamedTuple):
    """One node of the tree, as it stands while the number of topics is `fewest` to `most`."""

    node: int
    fewest: int
    most: int
    tokens: float
    word_ids: Integers


def top_words(cut: Cut, num_words: int) -> list[list[str]]:
    """Each topic's most frequent words, passing over stop words."""
    return ranked_words(cut, num_words, 1)


def distinctive_words(cut: Cut, num_words: int) -> list[list[str]]:
    """Each topic's words that are common in it and rare in the others."""
    return ranked_words(cut, num_words, _DISTINCTIVE)


def ranked_words(cut: Cut, num_words: int, relevance: float) -> list[list[str]]:
    """By count^relevance x (the topic's part of the word's count)^(1 - relevance), as LDAvis ranks them."""
    whole_number("num_words", num_words, 1)
    totals, lists = cut.counts.sum(axis=0), []
    for topic in cut.counts:
        ids: Integers = np.flatnonzero(topic > 0)
        if relevance < 1:
            ids = _shared_words(ids, topic.sum() / totals.sum(), cut.usage)
        scores = topic[ids] * cut.salience[ids] * (topic[ids] / totals[ids]) ** (1 / relevance - 1)
        lists.append([cut.vocabulary[i] for i in _top_ids(ids, scores, num_words)])
    return lists


def _shared_words(ids: Integers, share: float, usage: WordUsage | None) -> Integers:
    """What one document alone holds, such as a person's name, does not describe a topic of several."""
    if usage is None or share * usage.num_documents < _SEVERAL_DOCUMENTS:
        return ids
    shared = ids[usage.dfs[ids] != 1]
    return shared if len(shared) else ids


def topics_frame(cut: Cut, names: list[str], num_words: int) -> "DataFrame":
    """See `Suggestion.topics`."""
    from pandas import DataFrame

    tokens = cut.counts.sum(axis=1)
    columns = {
        "words": top_words(cut, num_words),  # as lists, which no spreadsheet takes for a formula
        "share": tokens / tokens.sum(),
        "tokens": tokens,
        "stability": np.nan if cut.stability is None else cut.stability,
        "parents": list(map(list, cut.members)),
        "node": cut.nodes,
        "name": names,
        "distinctive": distinctive_words(cut, num_words),
    }
    return DataFrame(columns).rename_axis("topic")


def topic_records(cut: Cut, names: list[str]) -> list[dict[str, Any]]:
    """The topics as JSON values."""
    tokens = cut.counts.sum(axis=1, dtype=np.float64)
    stability = np.full(len(names), np.nan) if cut.stability is None else cut.stability
    columns = {
        "topic": range(len(names)),
        "name": names,
        "words": top_words(cut, _RECORDED_WORDS),
        "distinctive": distinctive_words(cut, _RECORDED_WORDS),
        "share": (tokens / tokens.sum()).tolist(),
        "stability": [None if np.isnan(value) else value for value in stability.tolist()],
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def describe_all_cuts(tree: TopicTree, num_words: int) -> Iterator[Description]:
    """The topics of every cut, each described once for all the cuts that share it.

    Costs O(nonzeros) a stage and O(words) a merge, where cutting at every size would be quadratic.
    """

    def top_ids(ids: Integers, counts: Floats) -> Integers:
        return _top_ids(ids, counts * tree.salience[ids], num_words)

    sizes = [len(stage.nodes) for stage in tree.stages]
    for stage, size, next_size in zip(tree.stages, sizes, [*sizes[1:], 0], strict=True):
        if size == next_size:
            continue
        live = {
            node: (size, *row) for node, row in zip(stage.nodes.tolist(), _rows(stage.counts), strict=True)
        }
        for left in range(size - 1, next_size, -1):
            step, summed = tree.size - left - 1, np.zeros(len(tree.vocabulary))
            for child in tree.linkage[step, :2].astype(int).tolist():
                most, ids, counts = live.pop(child)
                summed[ids] += counts
                yield Description(child, left + 1, most, counts.sum(), top_ids(ids, counts))
            ids = np.flatnonzero(summed > 0)
            live[tree.size + step] = left, ids, summed[ids]
        for node, (most, ids, counts) in live.items():
            yield Description(node, next_size + 1, most, counts.sum(), top_ids(ids, counts))


def _rows(counts: Sparse) -> Iterator[tuple[Integers, Floats]]:
    for start, stop in zip(counts.indptr[:-1], counts.indptr[1:], strict=True):
        yield counts.indices[start:stop], counts.data[start:stop].astype(np.float64)


def _top_ids(ids: Integers, counts: Floats, num_words: int) -> Integers:
    """The ids with the largest counts above 0; a tie goes to the lower id."""
    ids, counts = ids[counts > 0], counts[counts > 0]
    if len(ids) > num_words:
        kept = counts >= np.partition(counts, -num_words)[-num_words]
        ids, counts = ids[kept], counts[kept]
    return ids[np.lexsort((ids, -counts))[:num_words]]
