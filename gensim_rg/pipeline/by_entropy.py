"""The published criterion: the region where the entropy minima lie together."""

from dataclasses import replace

from ..engine.renyi.consensus import region_of_minima
from ..inputs.corpus import Corpus
from ..inputs.trained.alignment import word_counts_in, word_counts_on
from ..inputs.trained.solution import TopicSolution
from ..inputs.vocabulary import Vocabulary
from ..results.curve import Curve
from ..results.suggestion import Estimate
from .verdict import Verdict, disagreement, summed_tree

_FLAT_WITHIN = 0.01  # of the least entropy


def by_entropy(
    solutions: dict[str, TopicSolution],
    curves: dict[str, Curve],
    vocabulary: Vocabulary | None,
    corpus: Corpus | None,
) -> Verdict:
    """The region where the models' entropy minima lie together."""
    estimates, warnings = {}, []
    for name, curve in curves.items():
        plateau = curve.num_topics[curve.entropy <= (1 + _FLAT_WITHIN) * curve.entropy.min()]
        low, high = int(plateau.min()), int(plateau.max())
        estimates[name] = Estimate(curve.minimum, (low, high), curve, None)
        if curve.minimum in curve.num_topics[[0, -1]]:
            warnings.append(f"The entropy minimum of {name!r} is at the edge of its curve, {curve.minimum}.")
        elif high > 3 * low:
            warnings.append(f"The entropy of {name!r} is flat from {low} to {high} topics.")
    num_topics, interval = region_of_minima([curve.minimum for curve in curves.values()])
    large_enough = [name for name, solution in solutions.items() if len(solution.live) >= num_topics]
    best = min(large_enough, key=lambda name: abs(curves[name].minimum - num_topics))
    solution = solutions[best]
    if corpus is not None:
        vocabulary = corpus.vocabulary
        word_counts = word_counts_on(corpus, solution)
    else:
        vocabulary = vocabulary or solution.vocabulary
        if solution.vocabulary is None:
            solution = replace(solution, vocabulary=vocabulary)  # checks that the sizes agree
        word_counts = word_counts_in(vocabulary, len(vocabulary or ()) or solution.num_words, solution)
    tree = summed_tree(solution, curves[best], word_counts, vocabulary)
    return Verdict(num_topics, interval, estimates, tree, best, warnings=warnings + disagreement(estimates))
