"""The table of topic shares by group, made in bounded memory."""

from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ...engine.labelling import LEAST_SALIENCE
from ...engine.prevalence.intervals import LEVEL, GroupMeans
from ...engine.prevalence.recounting import recount
from ...engine.prevalence.scores import word_scores
from ...inputs.census import Census
from ...inputs.copies import content_hashes, scrambled
from ...inputs.corpus import Corpus, compact
from ...inputs.rows import Rows
from ...inputs.sampling import SAMPLE_DOCUMENTS
from ...runtime.arrays import Floats, Integers
from ...runtime.progress import progress
from ...runtime.seeds import stream
from ...runtime.warning import warn
from ..labels import UNASSIGNED, mixtures
from ..tree import Cut, TopicTree
from .groups import group
from .values import values_by_row

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_CELLS_AT_ONCE = 4_000_000
_RESIZED = 0.15  # the share of all words that changes topic
_latest_scores: "WeakKeyDictionary[Corpus | Rows, tuple[TopicTree, Floats]]" = WeakKeyDictionary()


def prevalence_frame(
    suggestion: "Suggestion", by: Any, num_topics: int | None, bins: Any, date_format: str | None
) -> pd.DataFrame:
    """See `Suggestion.prevalence`."""
    if (rows := suggestion.rows) is None:
        raise ValueError(
            "Prevalence needs the documents, and this result holds none, as no saved one does. "
            "Pass them to applied_to() first."
        )
    cut, values = suggestion._cut(num_topics), values_by_row(by, rows)
    groups, size = group(values, bins, date_format), len(cut.counts)
    num_groups, is_assigned = len(groups.labels), suggestion.labels(num_topics) != UNASSIGNED
    codes = np.where(is_assigned, groups.codes, -1)
    if cut.labeller is None:
        source = suggestion.corpus or rows
        tree, scores = _latest_scores.get(source, (None, np.zeros((0, 0))))
        if tree is not suggestion.tree or scores.shape[1] != size:
            _latest_scores[source] = suggestion.tree, (scores := _scores(cut, source))
        means, num_judged = _means(rows, scores, codes, num_groups)
    else:
        means, num_judged = _means_by_vectors(cut, rows, codes, num_groups)
    shares, low, high = means.estimates(SAMPLE_DOCUMENTS)
    num_rows = np.bincount(groups.codes, minlength=num_groups)
    frame = pd.DataFrame(
        {
            "group": groups.labels.repeat(size).reset_index(drop=True),
            "topic": np.tile(np.arange(size), num_groups),
            "name": suggestion.names(num_topics) * num_groups,
            "share": shares.ravel(),
            "low": low.ravel(),
            "high": high.ravel(),
            "documents": num_judged.repeat(size),
            "unassigned": (num_rows - num_judged).repeat(size),
        }
    )
    frame.attrs = {
        "by": None if values.name is None else str(values.name),
        "kind": groups.kind,
        "level": LEVEL,
    }
    if suggestion.corpus is not None and cut.labeller is None:
        _warn_if_resized(cut, suggestion.corpus, scores)
    return frame


def _warn_if_resized(cut: Cut, sample: Corpus, scores: Floats) -> None:
    """Where topics are indistinct, the recount can give them other sizes than the user has seen."""
    listed, measured = cut.counts.sum(axis=1) / cut.counts.sum(), sample.frequencies @ scores
    measured /= max(measured.sum(), 1e-9)
    if np.abs(measured - listed).sum() / 2 > _RESIZED:
        topic = np.abs(measured - listed).argmax()
        warn(
            f"These topics share many words, so their sizes depend on how they are counted: topic {topic} "
            f"has {measured[topic]:.0%} of the words here, and {listed[topic]:.0%} in the list of topics. "
            "Compare a topic across groups, rather than one topic with another."
        )


def _scores(cut: Cut, source: Corpus | Rows) -> Floats:
    """Stop words get none, so a group that uses more of them is not pulled towards the average."""
    if isinstance(source, Rows):  # a saved result has lost its sample
        drawn = Census(source, by_word=False).draw(SAMPLE_DOCUMENTS, 0)[0]
        if not len(drawn):
            return word_scores(cut.counts)
        source = Corpus(source.take(drawn).counts(source.num_words))
    counts = compact(source.counts * (cut.salience >= LEAST_SALIENCE))
    counts.eliminate_zeros()
    if len(cut.counts) == 1 or not counts.nnz:
        return word_scores(cut.counts)
    return word_scores(recount(Corpus(counts), cut.counts, cut.alpha, cut.salience, stream(0, "prevalence")))


def _means(rows: Rows, scores: Floats, groups: Integers, num_groups: int) -> tuple[GroupMeans, Integers]:
    """Over the rows whose group is not -1, and how many of those each group has."""
    has_score, step = scores.any(axis=1).astype(np.float32), _CELLS_AT_ONCE // scores.shape[1]
    copies = _copies(rows.with_words(np.flatnonzero(has_score), keep_ids=True), groups)
    means = GroupMeans(num_groups, scores.shape[1])
    num_judged, start = np.zeros(num_groups, np.int64), 0
    for chunk in progress("Measuring shares", rows.chunks(), len(rows.spool)):
        own = slice(start, start := start + chunk.num_documents)
        lengths = chunk.counts @ has_score
        judged = np.flatnonzero((groups[own] >= 0) & (lengths > 0))
        num_judged += np.bincount(groups[own][judged], minlength=num_groups)
        for part in np.split(judged, range(step, len(judged), step)):
            means.add(chunk.counts[part] @ scores / lengths[part, None], groups[own][part], copies[own][part])
    return means, num_judged


def _means_by_vectors(cut: Cut, rows: Rows, groups: Integers, num_groups: int) -> tuple[GroupMeans, Integers]:
    """The same for the documents' own probabilities, since their words did not decide their topics."""
    copies, means, start = _copies(rows, groups), GroupMeans(num_groups, len(cut.counts)), 0
    for shares in mixtures(cut, rows):
        own = slice(start, start := start + len(shares))
        judged = groups[own] >= 0
        means.add(shares[judged], groups[own][judged], copies[own][judged])
    return means, np.bincount(groups[groups >= 0], minlength=num_groups)


def _copies(rows: Rows, groups: Integers) -> Integers:
    """For each row, how many in its group hold the same words."""
    of_words = scrambled(np.arange(rows.num_words))
    hashes = np.concatenate([content_hashes(part, of_words) for part in rows.sequences()])
    _, places, counts = np.unique(hashes ^ scrambled(groups, 1), return_inverse=True, return_counts=True)
    return np.asarray(counts[places])
