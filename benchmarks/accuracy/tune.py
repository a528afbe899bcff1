"""Choosing the four constants, and scoring them on corpus families that took no part in the choice."""

import functools
import itertools
from collections.abc import Iterable

import numpy as np
from gensim_rg.engine.consensus import answer
from gensim_rg.engine.coupling.weighted_corpus import WeightedCorpus

from gensim_rg.engine.coupling.flow import run_flow
from gensim_rg.engine.coupling.support import Evidence
from gensim_rg.engine.coupling.tuning import TUNED, Tuning
from gensim_rg.engine.em import Factors
from gensim_rg.inputs.corpus import Corpus

from ..markdown import markdown
from .cache import code_version, measure
from .cases import Case, Sample
from .tables import miss, reaches

FLOW_SETTINGS = list(
    itertools.product((0.5, 0.3), (10, 20, 40))
)  # filler_below, rank_offset: each needs a flow
POWERS = list(itertools.product((15, 20, 25, 40), (3, 6, 9)))  # cohesion_power, gap_power


def _evidence(sample: Sample, tuning: Tuning) -> dict:
    corpus, rng = Corpus(sample.counts), np.random.default_rng(0)
    counts = Factors.random(corpus, 100, rng).relax(20).word_counts
    evidence = run_flow(WeightedCorpus(corpus, rng, tuning), counts, np.arange(100), rng).evidence
    return {"cohesion": evidence.cohesion.tolist(), "gap": evidence.gap.tolist()}


def _scored(row: dict, tuning: Tuning) -> dict:
    support = Evidence(np.array(row["cohesion"]), np.array(row["gap"])).support(tuning)
    num_topics, interval = answer([support])
    return row | {"miss": miss(row, num_topics), "interval": interval}


def _mean_misses(rows: list[dict]) -> list[float]:
    return [
        np.mean([row["miss"] for row in rows if row["group"] == group]) for group in ("ladder", "labelled")
    ]


def report(cases: Iterable[Case], jobs: int) -> str:
    """One pLSA model a corpus, under every setting of the grid."""
    cases, results = list(cases), {}
    for settings in FLOW_SETTINGS:
        key = "tune-{}-{}-{}".format(code_version(), *settings)
        rows = measure(key, functools.partial(_evidence, tuning=Tuning(*settings)), cases, jobs)
        for powers in POWERS:
            results[Tuning(*settings, *powers)] = [_scored(row, Tuning(*settings, *powers)) for row in rows]

    def best(without: str | None) -> Tuning:
        """The least miss among the settings whose intervals reach the labels 80% of the time."""

        def badness(tuning: Tuning) -> tuple[bool, float]:
            rows = [row for row in results[tuning] if row["family"] != without]
            return np.mean([reaches(row) for row in rows]) < 0.8, sum(_mean_misses(rows))

        return min(results, key=badness)

    families = sorted({case.family for case in cases})
    left_out = [row for family in families for row in results[best(family)] if row["family"] == family]
    lines = [
        (
            name,
            *(f"{value:.2f}" for value in _mean_misses(rows)),
            f"{np.mean([reaches(r) for r in rows]):.0%}",
        )
        for name, rows in (
            ("each family left out of the tuning", left_out),
            ("the shipped constants", results[TUNED]),
            (f"best on all families: {best(None)}", results[best(None)]),
            (
                "the worst setting of the grid",
                max(results.values(), key=lambda rows: sum(_mean_misses(rows))),
            ),
        )
    ]
    return markdown(("Constants", "Miss, ladders", "Miss, labelled", "Interval reaches labels"), lines)
