"""Where the counts have a plain rank, it gives the number, unless the flow knows better.

Footers, greetings, house styles and filler add to the rank too, and they are no topics.
"""

import numpy as np

from ..engine.coupling.agreement import adjusted_rand
from ..engine.coupling.mixtures import Mixtures
from ..engine.coupling.modes import CLEAR_GAP
from ..engine.coupling.rank import Rank
from ..engine.coupling.replication import mostly_stable
from ..engine.coupling.search import Search
from ..engine.coupling.support import peak
from ..inputs.corpus import Corpus
from ..results.curve import Curve
from ..runtime.arrays import Integers, Mask
from .choice import Choice
from .whole_corpus import Level

_OWN_WORDS = 0.5  # of the noise's edge: the least mode of a group that is no mixture
_IDLE, _ALIKE = 0.1, 0.9  # of the flow's smallest topic, and the adjusted Rand index with its topics
_COPIED = 0.75  # of a document's words


def has_rare_topics(rank: Rank | None, corpus: Corpus, ignored: Mask) -> bool:
    """Whether there is a rank above what chance gives, which no family of edited copies made.

    The test for topics sums over all documents, so it can miss a few small topics beside a dominant one.
    """
    if rank is None or rank.weakest < rank.coupling.noise():
        return False
    held = (corpus.counts[:, ~ignored] > 0).astype(np.float32)
    leaders = np.abs(rank.axes[:, 1:]).argmax(axis=0)
    itself, nearest = -np.sort(-(held @ held[leaders].T).toarray(), axis=0)[:2]
    return bool((nearest < _COPIED * itself).all())


def by_rank(
    found: Search,
    rank: Rank,
    curves: dict[str, Curve],
    corpus: Corpus,
    ignored: Mask,
    rng: np.random.Generator,
) -> tuple[Search, Choice, Level] | None:
    """What the flow has `found`, with a gap at the rank, and the choice and topics that follow."""
    gaps = found.evidence.gaps
    if rank.size > len(gaps):
        return None
    own = peak(found.evidence.support(found.tuning))
    has_gap = gaps[own - 1] >= CLEAR_GAP
    if has_gap and own != rank.size:
        has_words = rank.coupling.within(found.flow.modes.vectors[:, :own]).values > _OWN_WORDS * rank.edge
        if own > rank.size and (rank.most > rank.size or has_words[rank.size]):
            return None  # the further groups are no mixtures
        has_gap = has_words[-1]  # or the groups differ in something else, such as length
    if has_gap and own < rank.size - 1:
        return None
    mixtures = Mixtures.fit(corpus, ignored, rank)
    if has_gap and own == rank.size - 1 and not mixtures.has_subject_across(found.flow.at(own).pooled):
        return None
    labels = mixtures.labels()
    if has_gap and own == rank.size and _has_idle_topic(labels, found.flow.at(own).pooled):
        return None
    stability = mixtures.stability(found.replication.rows, rng)
    is_sound = mostly_stable(stability) and mixtures.each_leads_a_document()
    if own != rank.size and not is_sound and mostly_stable(found.stability(own)):
        return None
    found = found.with_gaps(rank.gaps(gaps))
    choice = Choice.of(found, curves).at_rank(found, rank.most, stability)
    return found, choice, Level(labels, stability, mixtures)


def _has_idle_topic(labels: Integers, by_flow: Integers) -> bool:
    """Among many topics that the flow finds too, free EM can join two and leave another nearly empty."""
    sizes, flow_sizes = np.bincount(labels), np.bincount(by_flow)
    return (
        bool(sizes.min() < _IDLE * flow_sizes.min()) and adjusted_rand([labels, by_flow], len(sizes)) > _ALIKE
    )
