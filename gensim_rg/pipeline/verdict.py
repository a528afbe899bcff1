"""What a criterion decides, and the parts of it that both criteria share."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..engine.coupling.support import Evidence
from ..engine.tree import Stage
from ..inputs.trained.solution import TopicSolution
from ..inputs.vocabulary import Vocabulary, words_or_ids
from ..results.curve import Curve
from ..results.suggestion import Estimate
from ..results.tree import TopicTree
from ..runtime.arrays import Floats

_NOMINAL_DOCUMENT = 100  # tokens, to size an exported model that came without its corpus


@dataclass(frozen=True)
class Verdict:
    """The fields of a Suggestion that a criterion decides, and what it adds to the `record`."""

    num_topics: int
    interval: tuple[int, int]
    estimates: dict[str, Estimate]
    tree: TopicTree
    tree_source: str
    support: Floats | None = None
    scales: tuple[int, ...] = ()
    warnings: list[str] = field(default_factory=list)
    finest: int | None = None
    is_clear: bool = True
    evidence: Evidence | None = None
    record: dict[str, Any] = field(default_factory=dict)


def summed_tree(
    solution: TopicSolution, curve: Curve, word_counts: Floats, vocabulary: Vocabulary | None
) -> TopicTree:
    """The published merges, with cuts that are plain sums of the model's own topics."""
    assert curve.linkage is not None
    num_words, size = word_counts.shape
    if solution.counts is None:  # Phi alone: pretend to have seen enough tokens to outweigh a prior
        word_counts = word_counts * (_NOMINAL_DOCUMENT * num_words)
    masses = word_counts.sum(axis=0, dtype=np.float64)
    alpha = masses / masses.sum() if solution.alpha is None else solution.alpha[solution.live]
    kept = solution.corpus
    num_documents = max(1, round(masses.sum() / _NOMINAL_DOCUMENT)) if kept is None else kept.num_documents
    stage = Stage.from_dense(np.arange(size), word_counts, alpha)
    return TopicTree(
        curve.linkage, solution.live, (stage,), words_or_ids(vocabulary, num_words), num_documents
    )


def disagreement(estimates: dict[str, Estimate]) -> list[str]:
    answers = [estimate.num_topics for estimate in estimates.values()]
    if max(answers) <= 2 * min(answers):
        return []
    return [f"The models disagree: they suggest from {min(answers)} to {max(answers)} topics."]
