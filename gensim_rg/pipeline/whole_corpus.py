"""What the flow leaves to passes over every document: the long tail of rare topics, and the final counts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ..engine.coupling.agreement import overlaps, shared_documents
from ..engine.coupling.mixtures import Mixtures
from ..engine.coupling.replication import STABLE
from ..engine.coupling.word_counts import WordCounter, hold_on_main_topics
from ..engine.em import Factors
from ..engine.tail.grouping import renumbered
from ..engine.tail.growth import Tail, grow, most_topics, word_frequencies
from ..engine.tail.subjects import separate_subjects
from ..engine.tail.survey import held_words
from ..engine.tree import Stage
from ..inputs.corpus import Corpus, compact
from ..inputs.sampling import SampledCorpus
from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.shards import Shards
from ..runtime.simd import padded

# The share of topics that must replicate, if most were grown. Formulaic text can be divided without end, and
# few of its pieces do; but neither do the smallest subjects of a real tail.
_STABLE_IF_ENDED, _STABLE_IF_ENDLESS = 1 / 3, 2 / 3
_TINY_DOCUMENTS, _TINY_SHARE = 10, 1 / 3  # the second, of the mean topic
_FOLDING_STEPS = 4
_SMOOTHING = 0.5  # lets a topic keep the common words that its documents in the sample happened to lack
_MIXED_STEPS, _MIXED_SMOOTHING = 10, 0.001


@dataclass(frozen=True, eq=False)
class Level:
    """The topics at one size. `labels` are of the `counter`'s documents, which begin with the flow's."""

    labels: Integers
    stability: Floats
    counter: WordCounter | Mixtures
    num_grown: int = 0
    num_doubtful: int = 0  # groups that were found, but not surely enough to be topics

    @property
    def size(self) -> int:
        return len(self.stability)

    @property
    def is_regrouped(self) -> bool:
        """Whether most topics were grown, in which case the flow's finer levels lack them too."""
        return 2 * self.num_grown > self.size

    @property
    def num_unseen(self) -> int:
        """How many more topics the tail may hold.

        A grown topic that half of its documents do not show is near the least that can be found, and so is a
        tiny one among larger. Others are likely to lie just below them.
        """
        num_unstable = int((self.stability[self.size - self.num_grown :] <= STABLE).sum())
        sizes = np.bincount(self.labels)
        num_tiny = int((sizes < min(_TINY_DOCUMENTS, _TINY_SHARE * sizes.mean())).sum())
        return max(num_unstable // 2, num_tiny) + self.num_doubtful

    def inherited(self, labels: Integers, size: int) -> Floats:
        """The stability that other topics of the same documents can claim from these."""
        common = min(len(labels), len(self.labels))
        alike = overlaps(labels[:common], self.labels[:common], (size, self.size))
        return np.asarray(np.minimum(alike, self.stability).max(axis=1))

    def split_by(self, finer: "Level") -> "Level":
        """As many topics as `finer` has: these, with the largest parts that it sets apart split off."""
        labels = self.labels.copy()
        sampled = labels[: len(finer.labels)]
        shared = shared_documents(sampled, finer.labels, (self.size, finer.size))
        shared[np.arange(self.size), shared.argmax(axis=1)] = -1  # the largest part remains the topic
        parts = np.argsort(-shared, axis=None, kind="stable")[: finer.size - self.size]
        topics = np.repeat(np.arange(self.size), finer.size)
        topics[parts] = np.arange(self.size, finer.size)
        sampled[:] = topics[sampled * finer.size + finer.labels]
        stability = np.maximum(*(each.inherited(labels, finer.size) for each in (self, finer)))
        return Level(labels, stability, self.counter)


def load_kernels() -> None:
    """A worker's first pass would else begin with a second of imports and of starting numba."""
    Factors(Corpus(compact(np.eye(2))), np.eye(2)).fold_in()


@contextmanager
def all_documents(documents: SampledCorpus, sample: Sparse) -> Iterator[Shards]:
    """`sample` stands for them all, unless some were left out of it."""
    if documents.is_sampled:
        with Shards.on_disk(chunk.counts for chunk in documents.chunks()) as shards:
            yield shards
    else:
        yield Shards.of(sample)


def with_tail(
    level: Level, sample: Sparse, documents: SampledCorpus, shards: Shards, rng: np.random.Generator
) -> Level:
    """The same level, or one with further topics for the documents that none of its own explains."""
    ignored = documents.function_words
    held, frequencies = held_words(sample, ignored), word_frequencies(documents.usage.dfs, ignored)
    subjects = separate_subjects(held, level.labels, frequencies, rng.spawn(1)[0])
    if subjects is None or subjects.size > most_topics(len(frequencies)):
        tail = grow(shards, held, level.labels, frequencies, ignored, rng)
        return _joined(level, tail, sample, documents, rng) or level
    # Rounds can add to the subjects only from documents beyond the sample.
    if documents.is_sampled:
        tail = grow(shards, held, subjects.labels, frequencies, ignored, rng, is_regrouped=True)
        grown = _joined(level, tail, sample, documents, rng)
        if grown and grown.size > level.size:
            # The rounds see more documents of the doubtful groups, and make topics of some.
            return replace(grown, num_doubtful=max(subjects.size + subjects.num_doubtful - grown.size, 0))
    counter = WordCounter(Corpus(sample), ignored)
    return Level(subjects.labels, subjects.stability(rng), counter, subjects.size, subjects.num_doubtful)


def _joined(
    level: Level, tail: Tail | None, sample: Sparse, documents: SampledCorpus, rng: np.random.Generator
) -> Level | None:
    """The level with the tail's topics, unless there are none or they are not to be trusted."""
    if tail is None:
        return None
    counts = compact(sparse.vstack([sample, tail.members], "csr")) if documents.is_sampled else sample
    labels = tail.labels(counts, level.labels)
    num_grown, labels = int(tail.topics.is_grown[np.unique(labels)].sum()), renumbered(labels)
    size = int(labels.max()) + 1
    if size < 2 or not num_grown:
        return None
    inherited = level.inherited(labels, size)
    stability = np.where(np.arange(size) < size - num_grown, inherited, tail.stability(counts, labels, rng))
    grown = Level(labels, stability, WordCounter(Corpus(counts), tail.ignored), num_grown)
    least = _STABLE_IF_ENDLESS if tail.is_endless else _STABLE_IF_ENDED
    return None if grown.is_regrouped and (stability > STABLE).mean() < least else grown


def recounted(stage: Stage, shards: Shards, frequencies: Floats, *, is_mixed: bool) -> Stage:
    """The same topics, counted over every document."""
    recount = _Recounter(stage, frequencies / frequencies.sum(), is_mixed)
    counts = sum(shards.map(recount, "Counting all documents"))
    masses = sparse.csr_array(counts).sum(axis=1) + 1e-6
    return replace(stage, counts=compact(counts), alpha=stage.alpha.sum() * masses / masses.sum())


@dataclass(frozen=True, eq=False)
class _Recounter:
    """Gives the topics' counts in a shard. It travels sparse, and each process makes its own dense table."""

    stage: Stage
    background: Floats
    is_mixed: bool  # whether documents mix the topics freely, so that holding them on one would blur those

    @cached_property
    def _topics(self) -> Factors:
        by_word, background = self.stage.counts.T.tocsr(), self.background.astype(np.float32)
        added = np.float32(_MIXED_SMOOTHING if self.is_mixed else _SMOOTHING) * by_word.sum(axis=0)
        return Factors.built(
            Corpus(sparse.csr_array((0, len(background)))),
            len(added),
            lambda words: by_word[words].toarray() + np.outer(background[words], added),
        )

    def __call__(self, counts: Sparse) -> Sparse:
        folded = self._topics.on(Corpus(counts))
        if self.is_mixed:
            folded.fold_in(_MIXED_STEPS)
        else:
            labels = folded.fold_in(_FOLDING_STEPS).document_table.argmax(axis=1)
            # From a flat start, a part of each document stays spread over all topics, and inflates the small.
            folded.document_counts[:] = 1 / folded.num_topics
            hold_on_main_topics(folded, labels)
            folded.update_documents()
            hold_on_main_topics(folded, labels)
        folded.word_table = padded(folded.word_table)  # a copy, since the other shards need the old one
        folded.update_words()
        return Stage.from_dense(self.stage.nodes, folded.word_counts, self.stage.alpha).counts
