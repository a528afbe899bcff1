"""Topics that online variational LDA has left at their random start."""

from dataclasses import replace

from gensim_rg.inputs.trained.solution import TopicSolution
from gensim_rg.runtime.arrays import Floats

# gensim and scikit-learn start cells at Gamma(100, 1/100) draws, whose largest is under 3 x the least.
_START_SPREAD = 3


def without_unlearned_topics(solution: TopicSolution, weights: Floats) -> TopicSolution:
    """Mark as dead the rows of `weights` that hold only the start, which would pass for a topic's mass."""
    has_learned = weights.max(axis=1) > _START_SPREAD * weights.min(axis=1)
    return replace(solution, live=solution.live[has_learned[solution.live]])
