"""The table of topic shares by group, made in bounded memory."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...engine.prevalence.intervals import LEVEL, GroupMeans
from ...inputs.copies import content_hashes, scrambled
from ...inputs.rows import Rows
from ...inputs.sampling import SAMPLE_DOCUMENTS
from ...runtime.arrays import Floats, Integers
from ...runtime.progress import progress
from ...runtime.warning import warn
from ..labels import UNASSIGNED, mixtures
from ..tree import Cut
from .groups import group
from .scores import scores_for
from .values import values_by_row

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_CELLS_AT_ONCE = 4_000_000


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
    caution = ""
    if cut.labeller is None:
        scores, caution = scores_for(suggestion, cut)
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
        "caution": caution,
    }
    if caution:
        warn(caution)
    return frame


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
