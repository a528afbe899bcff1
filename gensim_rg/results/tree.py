"""TopicTree: the topics at every size along one renormalization."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from ..engine.tree import Stage, ancestors, stage_at
from ..inputs.usage import WordUsage
from ..inputs.vocabulary import Vocabulary
from ..runtime.arrays import Floats, Integers
from ..runtime.limits import whole_number

_SAME_SCALE = 0.01  # dropping negligible cells loses less of a stage than this


@dataclass(frozen=True, eq=False)
class Cut:
    """The topics at one size, largest first.

    Attributes
    ----------
    counts : (topics, words) expected counts.
    alpha : (topics,) fitted document-topic prior.
    nodes : each topic's node in the merge tree.
    members : for each topic, the ids of the source model's topics that merged into it.
    salience : see `TopicTree.salience`.
    """

    counts: Floats
    alpha: Floats
    nodes: Integers
    members: tuple[tuple[int, ...], ...]
    vocabulary: Vocabulary
    salience: Floats


@dataclass(frozen=True, eq=False, repr=False)
class TopicTree:
    """A merge tree, with the model as it stood at some of the sizes along it.

    Attributes
    ----------
    linkage : the merges in SciPy's format, with the merge step as height.
    leaves : the source model's topic id at each leaf. Ids repeat if the model was grown by splitting.
    stages : largest first. The first holds the leaves.
    num_documents : how many documents the counts describe.
    usage : each word's frequencies in the corpus, if they are known.
    """

    linkage: Floats
    leaves: Integers
    stages: tuple[Stage, ...]
    vocabulary: Vocabulary
    num_documents: int
    usage: WordUsage | None = None

    @property
    def size(self) -> int:
        """The largest number of topics that can be cut."""
        return len(self.leaves)

    @cached_property
    def salience(self) -> Floats:
        """Each word's weight in lists of top words: 1, or less as far as all the leaves use it alike."""
        cells = self.stages[0].counts.tocoo()
        topic_shares, word_totals = cells.sum(axis=1) / cells.sum(), cells.sum(axis=0)
        shares = cells.data / np.maximum(word_totals, 1e-30)[cells.col]
        nats = np.bincount(cells.col, special.rel_entr(shares, topic_shares[cells.row]), cells.shape[1])
        return np.asarray(np.clip(nats / min(1, np.log(self.size) / 4), 0.01, 1) ** 2)

    def cut(self, num_topics: int) -> Cut:
        """The topics when `num_topics` are left."""
        if whole_number("num_topics", num_topics, 1) > self.size:
            raise ValueError(f"num_topics must be at most {self.size}, the size of the starting model.")
        stage = stage_at(self.linkage, self.stages, num_topics)
        owner = ancestors(self.linkage, num_topics)[: self.size]
        members = tuple(tuple(np.unique(self.leaves[owner == node]).tolist()) for node in stage.nodes)
        return Cut(stage.counts.toarray(), stage.alpha, stage.nodes, members, self.vocabulary, self.salience)

    def describing(self, usage: WordUsage) -> "TopicTree":
        """The same topics, holding the documents and tokens of a corpus with this usage."""
        return replace(self.scaled_to(usage.cfs.sum()), num_documents=usage.num_documents, usage=usage)

    def scaled_to(self, num_tokens: float) -> "TopicTree":
        """The same topics, with counts that add up to `num_tokens` at every size."""

        def scaled(stage: Stage) -> Stage:
            factor = float(num_tokens / stage.counts.data.sum(dtype=np.float64))
            return stage if abs(factor - 1) < _SAME_SCALE else replace(stage, counts=stage.counts * factor)

        return replace(self, stages=tuple(map(scaled, self.stages)))

    def __repr__(self) -> str:
        return f"TopicTree({self.size} leaves, {len(self.vocabulary)} words)"
