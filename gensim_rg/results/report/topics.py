"""The topics for the page: a table at one size, an index of its words, and the tree at every size."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..topics import describe_all_cuts
from ..tree import Cut, TopicTree

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_NUM_WORDS, _NUM_DISTINCTIVE, _TREE_WORDS = 10, 5, 6
_EXAMPLE_LETTERS = 280
_INDEXED_WORDS, _TOPICS_PER_WORD = 3000, 3
_LEAST_USES = 5  # a rarer word could give away what one document says
_LEAST_PART = 0.1  # of a word's uses, for a topic other than its main one to be named


class Topic(NamedTuple):
    """A row of the table. `distinctive` leaves out what `words` holds."""

    name: str
    share: float
    stability: float | None
    words: list[str]
    distinctive: list[str]
    examples: list[str]


def table(suggestion: "Suggestion", num_topics: int, examples: bool) -> list[Topic]:
    """The rows of `Suggestion.topics`, with the start of each one's typical documents if asked."""
    quotes: list[list[str]] = [[] for _ in range(num_topics)]
    if examples:
        found = suggestion.examples(num_topics)
        for topic, text in zip(found["topic"], found["text"], strict=True):
            quotes[topic].append(_shortened(text))
    return [
        Topic(
            row["name"],
            row["share"],
            None if np.isnan(row["stability"]) else row["stability"],
            row["words"],
            [word for word in row["distinctive"] if word not in row["words"]][:_NUM_DISTINCTIVE],
            own,
        )
        for row, own in zip(suggestion.topics(num_topics, _NUM_WORDS).to_dict("records"), quotes, strict=True)
    ]


def word_index(cut: Cut, topics: list[Topic]) -> list[list[Any]]:
    """[word, topic, percent of its uses, topic, percent, ...] for common and shown words, commonest first."""
    totals = cut.counts.sum(axis=0)
    ranked = np.argsort(-totals, kind="stable")
    is_wanted = (totals.round() >= _LEAST_USES) & (cut.salience > 0)
    is_wanted[ranked[is_wanted[ranked]][_INDEXED_WORDS:]] = False
    shown = {word for topic in topics for word in (*topic.words, *topic.distinctive)}
    is_wanted |= np.array([word in shown for word in cut.vocabulary]) & (totals > 0)
    entries = []
    for i in ranked[is_wanted[ranked]].tolist():
        parts = cut.counts[:, i] / totals[i]
        main, *others = np.argsort(-parts, kind="stable")[:_TOPICS_PER_WORD].tolist()
        named = [main, *(topic for topic in others if parts[topic] >= _LEAST_PART)]
        entries.append([cut.vocabulary[i], *(x for t in named for x in (t, round(100 * float(parts[t]))))])
    return entries


def every_cut(tree: TopicTree) -> dict[str, Any]:
    """For report.js. Each word is spelled once, and topics give positions in that list."""
    positions: dict[int, int] = {}
    # Sorted here as `TopicTree.cut` sorts, so that the page numbers its topics as the exports do.
    described = sorted(describe_all_cuts(tree, _TREE_WORDS), key=lambda topic: (-topic.tokens, topic.node))
    topics = [
        [node, fewest, most, float(f"{tokens:.7g}")]
        + [positions.setdefault(word_id, len(positions)) for word_id in word_ids.tolist()]
        for node, fewest, most, tokens, word_ids in described
    ]
    return {
        "merges": tree.linkage[:, :2].astype(int).tolist(),
        "words": [tree.vocabulary[word_id] for word_id in positions],
        "topics": topics,
    }


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    if len(text) <= _EXAMPLE_LETTERS:
        return text
    start, _, rest = text[:_EXAMPLE_LETTERS].rpartition(" ")
    return f"{start if len(start) > len(rest) else text[:_EXAMPLE_LETTERS]}…"
