"""The words' scores for each topic. They depend only on the documents in which the topics were found."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from ...engine.labelling import LEAST_SALIENCE
from ...engine.prevalence.recounting import recount
from ...engine.prevalence.scores import word_scores
from ...inputs.corpus import Corpus, compact
from ...runtime.arrays import Floats
from ...runtime.seeds import stream
from ..tree import Cut, TopicTree

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_RESIZED = 0.15  # the share of all words that changes topic
_NOTICEABLE = 0.05  # of all words, for a topic that doubles or halves
_latest: "WeakKeyDictionary[Corpus, tuple[TopicTree, Floats]]" = WeakKeyDictionary()


def scores_for(suggestion: "Suggestion", cut: Cut) -> tuple[Floats, str]:
    """(words, topics) scores, and a caution about the shares that they give, or ""."""
    if suggestion.corpus is not None:
        scores = _from_sample(suggestion.tree, cut, suggestion.corpus)
    elif suggestion.saved_scores is not None and is_recounted(suggestion, len(cut.nodes)):
        scores = suggestion.saved_scores
    else:
        # Recounted on the new documents instead, the topics would drift towards those.
        caution = (
            "These topics were not recounted at this size before they were saved, so the shares may be off "
            "by more than their intervals say. Run suggest again, and save its result at this size."
        )
        return _plain(cut), caution * (len(cut.nodes) > 1)
    usage = suggestion.tree.usage
    return scores, _if_resized(cut, usage.cfs if usage else cut.counts.sum(axis=0), scores)


def is_recounted(suggestion: "Suggestion", num_topics: int) -> bool:
    saved = suggestion.saved_scores
    return suggestion.corpus is not None or (saved is not None and saved.shape[1] == num_topics)


def scores_to_save(suggestion: "Suggestion") -> Floats | None:
    """Those at the result's own size. Topics that were found in embeddings need none."""
    if suggestion.corpus is None or suggestion.tree.whitening is not None:
        return suggestion.saved_scores
    return _from_sample(suggestion.tree, suggestion._cut(None), suggestion.corpus)


def _from_sample(tree: TopicTree, cut: Cut, sample: Corpus) -> Floats:
    known_tree, scores = _latest.get(sample, (None, np.zeros((0, 0))))
    if known_tree is not tree or scores.shape[1] != len(cut.nodes):
        _latest[sample] = tree, (scores := _recounted(cut, sample))
    return scores


def _recounted(cut: Cut, sample: Corpus) -> Floats:
    """Stop words get none, so a group that uses more of them is not pulled towards the average."""
    counts = compact(sample.counts * (cut.salience >= LEAST_SALIENCE))
    counts.eliminate_zeros()
    if len(cut.counts) == 1 or not counts.nnz:
        return word_scores(cut.counts)
    return word_scores(recount(Corpus(counts), cut.counts, cut.alpha, cut.salience, stream(0, "prevalence")))


def _plain(cut: Cut) -> Floats:
    counts = cut.counts * (cut.salience >= LEAST_SALIENCE)
    return word_scores(counts if counts.any() else cut.counts)


def _if_resized(cut: Cut, frequencies: Floats, scores: Floats) -> str:
    """Where topics are indistinct, the recount can give them other sizes than the user has seen."""
    listed, measured = cut.counts.sum(axis=1) / cut.counts.sum(), frequencies @ scores
    measured /= max(measured.sum(), 1e-9)
    changes = np.abs(measured - listed)
    is_far = changes > np.maximum(np.minimum(measured, listed), _NOTICEABLE)
    if changes.sum() / 2 <= _RESIZED and not is_far.any():
        return ""
    topic = changes.argmax()
    return (
        f"These topics share many words, so their sizes depend on how they are counted: topic {topic} "
        f"has {measured[topic]:.0%} of the words here, and {listed[topic]:.0%} in the list of topics. "
        "Compare a topic across groups, rather than one topic with another."
    )
