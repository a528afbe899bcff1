"""Topics for documents that mix them freely, where the rank of the counts gives their number."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import linalg, optimize

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Integers, Mask
from ...runtime.parallel import run_slices
from ..em import Factors
from ..tree import Stage
from .rank import Rank, WordCoupling
from .replication import least_overlap
from .vectors import topic_sums
from .weighting import faded
from .word_counts import as_stage

_STEPS, _FOLDING_STEPS = 25, 10
_LOOSENING = 0.01  # of each word, spread over the topics
_DOMINANT = 0.6  # of a group's words
_TOP_WORDS = 10
_PULL = 20  # pseudo-counts, times the share by which a topic passes half of the corpus


@dataclass(frozen=True, eq=False)
class Mixtures:
    """A fit by free EM to the plain counts of `source`."""

    source: Corpus
    factors: Factors

    @classmethod
    def fit(cls, source: Corpus, ignored: Mask, rank: Rank) -> Self:
        return cls(source, _fit(faded(source, ignored), rank.coupling.word_axes(rank.axes)))

    def labels(self) -> Integers:
        """Main topics, except that each topic has at least one document."""
        mixtures = self.factors.mixtures()
        labels = mixtures.argmax(axis=1)
        topics, firmest = optimize.linear_sum_assignment(mixtures.T, maximize=True)
        labels[firmest] = topics
        return np.asarray(labels)

    def each_leads_a_document(self) -> bool:
        return len(np.unique(self.factors.document_counts.argmax(axis=1))) == self.factors.num_topics

    def has_subject_across(self, groups: Integers) -> bool:
        """Whether one topic dominates several groups, which then differ only in what they add to it.

        A pasted text is no subject. It shows in counts that vary less than chance would have them.
        """
        sums = topic_sums(self.factors.document_counts, groups, int(groups.max()) + 1)
        dominated = (sums > _DOMINANT * sums.sum(axis=1, keepdims=True)).sum(axis=0)
        topic = dominated.argmax()
        words = np.argsort(-self.factors.word_counts[:, topic])[:_TOP_WORDS]
        counts = self.factors.corpus.counts[:, words].toarray()[self.labels() == topic]
        return bool(dominated[topic] > 1 and 2 * counts.var(axis=0).sum() > counts.mean(axis=0).sum())

    def stability(self, halves: Sequence[Integers], rng: np.random.Generator) -> Floats:
        """As in `Replication`: each of the `halves` is fitted afresh, and labels every document."""
        corpus, size = self.factors.corpus, self.factors.num_topics

        def labels_from(job: tuple[Integers, np.random.Generator]) -> Integers:
            half = Corpus(corpus.counts[job[0]])
            coupling = WordCoupling(half.counts)
            fitted = _fit(half, coupling.word_axes(coupling.modes(size, job[1]).vectors))
            folded = fitted.on(corpus).fold_in(_FOLDING_STEPS, _prior(fitted))
            return np.asarray(folded.document_table.argmax(axis=1))

        found = run_slices(labels_from, list(zip(halves, rng.spawn(len(halves)), strict=True)))
        overlap = partial(least_overlap, self.labels())
        return np.asarray(np.mean(list(map(overlap, found[::2], found[1::2])), axis=0))

    def stage(self, labels: Integers, nodes: Integers, stability: Floats, steps: int) -> Stage:
        """As `WordCounter.stage`, but no document is held on its main topic, which would blur these."""
        return as_stage(_relaxed(self.factors, steps), self.source, nodes, stability)


def _fit(corpus: Corpus, axes: Floats) -> Factors:
    """Words are purer than documents, so EM starts from the words' axes, turned to face the purest.

    A pivoted QR picks those (Damle, Minden and Ying, 2019).
    """
    size = axes.shape[1]
    purest = linalg.qr(axes.T, mode="r", pivoting=True)[1][:size]
    shares = np.maximum(axes @ linalg.polar(axes[purest].T)[0], 0) ** 2 + 1e-20
    shares = shares / shares.sum(axis=1, keepdims=True) + _LOOSENING / size
    return _relaxed(Factors(corpus, shares * corpus.frequencies[:, None]), _STEPS)


def _relaxed(factors: Factors, steps: int) -> Factors:
    for _ in range(steps):
        factors.relax(1, _prior(factors))
    return factors


def _prior(factors: Factors) -> Floats:
    """Favours a dominant topic, or the small ones would learn the chance words of its many documents."""
    return np.asarray(_PULL * np.maximum(factors.masses / factors.masses.sum() - 0.5, 0))
