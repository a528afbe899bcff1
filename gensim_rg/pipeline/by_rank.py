"""Where the counts have a plain rank, it gives the number, unless the neighbours know better."""

import numpy as np

from ..engine.coupling.mixtures import Mixtures
from ..engine.coupling.modes import CLEAR_GAP
from ..engine.coupling.rank import WordCoupling, find_rank
from ..engine.coupling.search import Search
from ..engine.coupling.vectors import topic_sums
from ..engine.coupling.weighting import faded
from ..inputs.corpus import Corpus
from ..results.curve import Curve
from ..runtime.arrays import Integers, Mask
from .choice import Choice
from .whole_corpus import Level

_OWN_WORDS = 0.5  # of the noise's edge: the least mode of a group that is no mixture
_DOMINANT = 0.6  # of a group's words


def has_rank(corpus: Corpus, ignored: Mask, rng: np.random.Generator) -> bool:
    """Small topics beside a dominant one can show this way alone."""
    return find_rank(WordCoupling(faded(corpus, ignored).counts), rng) is not None


def by_rank(
    found: Search, curves: dict[str, Curve], corpus: Corpus, ignored: Mask, rng: np.random.Generator
) -> tuple[Search, Choice, Level] | None:
    """What the flow has `found`, with a gap at the rank, and the choice and topics that follow.

    None if there is no rank, or it does not account for the groups that the neighbours make.
    """
    coupling, gaps = WordCoupling(faded(corpus, ignored).counts), found.evidence.gaps
    rank = find_rank(coupling, rng)
    if rank is None or rank.size > len(gaps):
        return None
    num_groups = int(gaps[1:].argmax()) + 2 if gaps[1:].max() >= CLEAR_GAP else rank.size
    if num_groups > rank.size:
        beyond = coupling.within(found.flow.modes.vectors[:, :num_groups]).values[rank.size]
        if rank.most > rank.size or beyond > _OWN_WORDS * rank.edge:
            return None
    mixtures = Mixtures.fit(corpus, ignored, coupling, rank)
    if num_groups == rank.size - 1 and not _has_shared_subject(mixtures, found.flow.at(num_groups).pooled):
        return None  # common words, in varying amounts, make a mode but no topic
    stability, found = mixtures.stability(found.replication.rows, rng), found.with_gaps(rank.gaps(gaps))
    choice = Choice.of(found, curves).at_rank(rank.most, stability)
    return found, choice, Level(mixtures.labels(), stability, mixtures)


def _has_shared_subject(mixtures: Mixtures, groups: Integers) -> bool:
    """Whether one topic dominates several groups, which then differ only in what they add to it."""
    sums = topic_sums(mixtures.factors.document_counts, groups, int(groups.max()) + 1)
    return bool((sums > _DOMINANT * sums.sum(axis=1, keepdims=True)).sum(axis=0).max() > 1)
