"""Where the counts have a plain rank, it gives the number, unless the flow knows better.

Footers, greetings, house styles and filler add to the rank too, and they are no topics.
"""

import numpy as np

from ..engine.coupling.mixtures import Mixtures
from ..engine.coupling.modes import CLEAR_GAP
from ..engine.coupling.rank import Rank
from ..engine.coupling.replication import mostly_stable
from ..engine.coupling.search import Search
from ..engine.coupling.support import answer
from ..inputs.corpus import Corpus
from ..results.curve import Curve
from ..runtime.arrays import Mask
from .choice import Choice
from .whole_corpus import Level

_OWN_WORDS = 0.5  # of the noise's edge: the least mode of a group that is no mixture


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
    own, _ = answer(found.evidence.support(found.tuning))
    has_gap = gaps[own - 1] >= CLEAR_GAP
    if has_gap and own > rank.size:
        beyond = rank.coupling.within(found.flow.modes.vectors[:, :own]).values[rank.size]
        if rank.most > rank.size or beyond > _OWN_WORDS * rank.edge:
            return None  # the further groups are no mixtures
    if has_gap and own < rank.size - 1:
        return None
    mixtures = Mixtures.fit(corpus, ignored, rank)
    if has_gap and own == rank.size - 1 and not mixtures.has_subject_across(found.flow.at(own).pooled):
        return None
    stability = mixtures.stability(found.replication.rows, rng)
    is_sound = mostly_stable(stability) and mixtures.each_leads_a_document()
    if own != rank.size and not is_sound and mostly_stable(found.stability(own)):
        return None
    found = found.with_gaps(rank.gaps(gaps))
    choice = Choice.of(found, curves).at_rank(found, rank.most, stability)
    return found, choice, Level(mixtures.labels(), stability, mixtures)
