"""The published renormalization (Koltcov and Ignatenko 2020, sections 3.1 to 3.4)."""

from typing import Any, Literal

import numpy as np

from ..engine.renyi.entropy import density_and_energy, entropy, measure
from ..engine.renyi.run import RULES, SELECTIONS, merge_all
from ..engine.tree import to_linkage
from ..inputs.trained.adapter import adapt
from ..inputs.trained.solution import MergeRule, TopicSolution
from ..results.curve import Curve
from ..runtime.arrays import Floats
from ..runtime.limits import whole_number
from ..runtime.seeds import RandomState, as_seed, stream

_OVERSIZED = 100  # topics


def renormalize(
    model: Any,
    select: Literal["entropy", "kl", "random"] = "entropy",
    *,
    merge: MergeRule | None = None,
    runs: int = 5,
    random_state: RandomState = 0,
) -> Curve:
    """Merge a model's live topics pair by pair, and measure the Renyi entropy at each size.

    The minimum hardly follows the true number of topics; to choose one, use `suggest`.

    Parameters
    ----------
    model : a trained model or a TopicSolution.
    select : merge the two topics of least local entropy, the two closest in symmetric KL divergence,
        or two at random. "kl" costs O(topics^2 x words), the others O(topics x words).
    merge : "plsa" (Eq. 10), "vlda" (Eq. 7) or "gibbs" (Eq. 9); by default the model's own rule.
    runs : how many random runs to average.

    Examples
    --------
    >>> counts = [[9, 8, 0, 0, 1], [8, 9, 1, 0, 0], [0, 1, 9, 8, 0], [0, 0, 8, 9, 1]]
    >>> curve = rg.renormalize(rg.TopicSolution.from_counts(counts, eta=0.1), select="kl")
    >>> curve.num_topics.tolist(), curve.minimum
    ([4, 3, 2], 4)
    """
    solution = mergeable(model)
    merge = merge or solution.merge
    for name, value, choices in (("select", select, SELECTIONS), ("merge", merge, RULES)):
        if value not in choices:
            raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    size, rng = len(solution.live), stream(as_seed(random_state), "random merges")
    if select == "random":
        draws = rng.random((whole_number("runs", runs, 1), size - 1, 2))
    else:
        draws = np.zeros((1, size - 1, 2))
    topics = solution.phi, solution.live, *_rule_inputs(solution, merge)
    pairs, totals = zip(*(merge_all(*topics, merge, select, each) for each in draws), strict=True)
    num_topics = np.arange(size, 1, -1)
    number, mass = np.moveaxis(np.array(totals), 2, 0)
    density, energy = density_and_energy(number, mass, num_topics, solution.num_words)
    return Curve.from_runs(num_topics, density, energy, select, to_linkage(pairs[0]), solution.live)


def mergeable(model: Any) -> TopicSolution:
    """The model as a solution with at least two live topics."""
    solution = TopicSolution.from_phi(model) if isinstance(model, list) else adapt(model)
    if len(solution.live) < 2:
        raise ValueError(
            f"The model has {len(solution.live)} live topic(s) of {solution.num_topics}; at least two live "
            f"topics are needed. {_cure(solution)}"
        )
    return solution


def _cure(solution: TopicSolution) -> str:
    if solution.num_topics < _OVERSIZED and len(solution.live):
        return f"Train it with more topics than you expect, such as {_OVERSIZED}."
    return (
        "The others emptied in training, as gensim's do when there are far more topics than words in a "
        f"document. Train it with fewer, such as {max(2, min(_OVERSIZED, solution.num_topics // 4))}, or "
        "with alpha=0.1; or leave the model out, and call suggest(corpus=...)."
    )


def renyi_entropy(phi: Any) -> float:
    """The Renyi entropy of a topics x words matrix or a model, leaving out dead topics.

    Examples
    --------
    >>> import numpy as np
    >>> round(rg.renyi_entropy(np.array([[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]])), 3)  # 2 ln 2
    1.386
    """
    solution = mergeable(phi)
    return float(entropy(*measure(solution.phi, solution.live), len(solution.live)))


def _rule_inputs(solution: TopicSolution, merge: MergeRule) -> tuple[Floats, Floats]:
    """The weight of each live topic, and the prior of each word, as `MergeState` defines them."""
    eta = np.zeros(solution.num_words)
    if merge == "plsa":
        return np.ones(len(solution.live)), eta
    if merge == "vlda":
        if solution.alpha is None:
            raise ValueError('merge="vlda" (Eq. 7) needs alpha, which this model lacks; use merge="plsa".')
        return solution.alpha[solution.live], eta
    if solution.masses is None or solution.eta is None:
        raise ValueError('merge="gibbs" (Eq. 9) needs counters, which this model lacks; use merge="plsa".')
    if np.ndim(solution.eta) == 2:
        raise ValueError('merge="gibbs" (Eq. 9) needs the same eta for every topic; use merge="plsa".')
    eta += solution.eta
    return solution.masses[solution.live] + eta.sum(), eta
