"""The two ways from models to a verdict: the coupling flow, and the published entropy minimum."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..engine import consensus
from ..engine.coupling.flow import Flow, run_flow
from ..engine.coupling.significance import SIGNIFICANT, topic_signal
from ..engine.coupling.weighted_corpus import WeightedCorpus
from ..engine.coupling.weighting import as_counts
from ..engine.tree import Stage
from ..inputs.corpus import Corpus
from ..inputs.sampling import SampledCorpus
from ..inputs.trained.alignment import word_counts_in, word_counts_on
from ..inputs.trained.solution import TopicSolution
from ..inputs.vocabulary import Vocabulary, words_or_ids
from ..results.curve import Curve
from ..results.suggestion import Estimate
from ..results.tree import TopicTree
from ..runtime.arrays import Floats, Integers
from ..runtime.parallel import run_jobs
from ..runtime.progress import progress
from ..runtime.seeds import stream
from .finishing import finish

_FEW_DOCUMENTS = 30
_FLAT_WITHIN = 0.01  # of the least entropy
_NOMINAL_DOCUMENT = 100  # tokens, to size an exported model that came without its corpus


@dataclass(frozen=True)
class Verdict:
    """The fields of a Suggestion that a criterion decides."""

    num_topics: int
    interval: tuple[int, int]
    estimates: dict[str, Estimate]
    tree: TopicTree
    tree_source: str
    support: Floats | None = None
    scales: tuple[int, ...] = ()
    warnings: list[str] = field(default_factory=list)


def by_coupling(
    solutions: dict[str, TopicSolution], curves: dict[str, Curve], documents: SampledCorpus, seed: int
) -> Verdict:
    """Run each model's flow on the shared corpus, and pool their support."""
    corpus, rng = documents.sample, stream(seed, "coupling")
    starts = {name: word_counts_on(corpus, solution) for name, solution in solutions.items()}
    only_copies = (
        documents.num_copies and corpus.num_documents < 4 and corpus.counts.nnz > corpus.num_documents
    )
    if only_copies or topic_signal(as_counts(corpus), rng) < SIGNIFICANT:
        name, certain = next(iter(solutions)), np.ones(1)
        tree = _summed_tree(solutions[name], curves[name], starts[name], corpus.vocabulary)
        estimates = {name: Estimate(1, (1, 1), curve, certain) for name, curve in curves.items()}
        few = [f"With only {corpus.num_documents} documents, real topics may not stand out from chance."]
        return Verdict(
            1, (1, 1), estimates, tree, name, certain, (), few * (corpus.num_documents < _FEW_DOCUMENTS)
        )

    weighted = WeightedCorpus(corpus, rng)
    job = partial(_flow, weighted, seed, documents.num_tokens / corpus.lengths.sum())
    running = run_jobs(job, [(starts[name], solution.live) for name, solution in solutions.items()])
    flows = dict(zip(solutions, progress("Renormalizing models", running, len(solutions)), strict=True))
    supports = {name: flow.evidence.support() for name, flow in flows.items()}
    estimates = {
        name: Estimate(*consensus.answer([supports[name]]), curves[name], supports[name]) for name in flows
    }
    num_topics, interval = consensus.answer(list(supports.values()))

    large_enough = [name for name, flow in flows.items() if len(flow.leaves) >= num_topics]
    best = max(large_enough, key=lambda name: flows[name].evidence.cohesion[num_topics - 1])
    warnings = [
        f"The answer of {name!r} is near its size, and the corpus allows no larger "
        "model: there may be more topics."
        for name, flow in flows.items()
        if flow.undersized
    ]
    return Verdict(
        num_topics,
        interval,
        estimates,
        finish(flows[best], num_topics, weighted, documents),
        best,
        consensus.pool(list(supports.values())),
        consensus.other_scales([flow.evidence for flow in flows.values()], num_topics),
        warnings + _disagreement(estimates),
    )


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
    num_topics, interval = consensus.region_of_minima([curve.minimum for curve in curves.values()])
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
    tree = _summed_tree(solution, curves[best], word_counts, vocabulary)
    return Verdict(num_topics, interval, estimates, tree, best, warnings=warnings + _disagreement(estimates))


def _flow(weighted: WeightedCorpus, seed: int, scale: float, start: tuple[Floats, Integers]) -> Flow:
    return run_flow(weighted, *start, stream(seed, "flow"), scale)


def _summed_tree(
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


def _disagreement(estimates: dict[str, Estimate]) -> list[str]:
    answers = [estimate.num_topics for estimate in estimates.values()]
    if max(answers) <= 2 * min(answers):
        return []
    return [f"The models disagree: they suggest from {min(answers)} to {max(answers)} topics."]
