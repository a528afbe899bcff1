"""Suggestions put together directly, so that a test can choose their shape and their words."""

import numpy as np

from gensim_rg.engine.tree import Stage, to_linkage
from gensim_rg.results.curve import Curve
from gensim_rg.results.suggestion import Estimate, Suggestion
from gensim_rg.results.tree import TopicTree

MARKUP = "</script><img src=x onerror=alert(1)>"
HOSTILE_WORDS = (
    MARKUP,
    "<!--",
    "$\\frac$",
    "=1+1",
    "{{7*7}}",
    "a&amp;b",
    "учёный",
    "nul\0",
    "\udc80",
    "x" * 300,
)


def made_up(size, words, seed=0, stage_ratio=0.6):
    """Random merges, with unrelated random counts at each stage."""
    rng = np.random.default_rng(seed)
    slots, pairs = list(range(size)), []
    while len(slots) > 1:
        emptied = slots.pop(rng.integers(len(slots)))
        pairs.append((slots[rng.integers(len(slots))], emptied))
    linkage = to_linkage(np.array(pairs))

    nodes, stages, next_size = set(range(size)), [], size
    for step in range(size - 1):
        if len(nodes) == next_size:
            shape = len(words), len(nodes)
            counts = rng.integers(1, 9, shape) * (rng.random(shape) < 100 / len(words))
            stages.append(Stage.from_dense(rng.permutation(sorted(nodes)), counts, rng.random(len(nodes))))
            next_size = int(next_size * stage_ratio)
        nodes = nodes - set(linkage[step, :2].astype(int).tolist()) | {size + step}
    tree = TopicTree(linkage, np.arange(size) // 2 * 3, tuple(stages), tuple(words), num_documents=50)

    def estimate():
        density, energy = rng.uniform(0.1, 0.3, (2, size - 1))
        curve = Curve.from_runs(np.arange(size, 1, -1), density, energy, "entropy", linkage, np.arange(size))
        return Estimate(2, (2, 3), curve, rng.dirichlet(np.ones(size)))

    estimates = {"_first $\\x$": estimate(), MARKUP: estimate()}
    return Suggestion(
        num_topics=2,
        interval=(2, 4),
        scales=(5,),
        estimates=estimates,
        criterion="coupling",
        support=np.mean([each.support for each in estimates.values()], axis=0),
        tree=tree,
        tree_source=MARKUP,
        block_model_levels=((9, 7), (3, 2)),
        warnings=(f"Model {MARKUP} is undertrained.",),
        record={
            "versions": {"gensim-rg": "0.1.0"},
            "random_state": 7,
            "documents": 5000,
            "documents_used": 50,
            "models": [{"name": MARKUP, "sizes": [12, 24]}],
        },
    )
