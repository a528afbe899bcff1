"""TopicTree: the topics at every size along one renormalization."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..engine.embeddings.classifier import VectorLabeller, Whitening
from ..engine.labelling import salience_in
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
    stability : (topics,) how well each comes back in other documents, if that was measured.
    usage : see `TopicTree.usage`.
    labeller : what labels documents by their vectors, if the topics were found in embeddings.
    """

    counts: Floats
    alpha: Floats
    nodes: Integers
    members: tuple[tuple[int, ...], ...]
    vocabulary: Vocabulary
    salience: Floats
    stability: Floats | None = None
    usage: WordUsage | None = None
    labeller: VectorLabeller | None = None


@dataclass(frozen=True, eq=False, repr=False)
class TopicTree:
    """A merge tree, with the model as it stood at some of the sizes along it.

    Attributes
    ----------
    linkage : the merges in SciPy's format, with the merge step as height.
    leaves : the source model's topic that each leaf is matched to. Ids repeat if there are more leaves.
    stages : largest first. The first holds the leaves.
    num_documents : how many documents the counts describe.
    usage : each word's frequencies in the corpus, if they are known.
    word_salience : `salience`, where the documents told more about it than the leaves do.
    whitening : the space of the stages' centroids, if the topics were found in embeddings.
    """

    linkage: Floats
    leaves: Integers
    stages: tuple[Stage, ...]
    vocabulary: Vocabulary
    num_documents: int
    usage: WordUsage | None = None
    word_salience: Floats | None = None
    whitening: Whitening | None = None

    @property
    def size(self) -> int:
        """The largest number of topics that can be cut."""
        return len(self.leaves)

    @cached_property
    def salience(self) -> Floats:
        """A word's weight in word lists and labelling: 1, or less as far as topics use it alike."""
        return salience_in(self.stages[0].counts) if self.word_salience is None else self.word_salience

    def cut(self, num_topics: int) -> Cut:
        """The topics when `num_topics` are left."""
        if whole_number("num_topics", num_topics, 1) > self.size:
            raise ValueError(f"num_topics must be at most {self.size}, the size of the merge tree.")
        stage = stage_at(self.linkage, self.stages, num_topics)
        owner = ancestors(self.linkage, num_topics)[: self.size]
        members = tuple(tuple(np.unique(self.leaves[owner == node]).tolist()) for node in stage.nodes)
        return Cut(
            stage.counts.toarray(),
            stage.alpha,
            stage.nodes,
            members,
            self.vocabulary,
            self.salience,
            stage.stability,
            self.usage,
            VectorLabeller(self.whitening, stage.centroids) if self.whitening and stage.centroids else None,
        )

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
