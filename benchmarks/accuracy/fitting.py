"""Fitting the score's weights and the interval's level, also with each family of corpora left out."""

import numpy as np
from scipy import optimize, special

from gensim_rg.engine.coupling.support import Evidence, answer
from gensim_rg.engine.coupling.tuning import Tuning

from .tables import WHOLE, miss, reaches

_LABEL_NOISE = 0.3  # in doublings: a size this far from the labels' is nearly as right
_TERMS = "cohesion", "halves_by_size", "runs", "imbalance", "size"
_COVERAGE = 0.8
_LEVELS = np.arange(0.95, 0, -0.01)


def evidence_of(row: dict) -> Evidence:
    return Evidence(**{name: np.array(values) for name, values in row["evidence"].items()})


def likeliest_weights(rows: list[dict], kinds: list, names: tuple[str, ...]) -> Tuning:
    """Maximum likelihood of the right sizes under a softmax of the score over ln T.

    The rows of each of the `kinds` weigh the same in all. Only the terms with these `names` are used.
    """
    cases, num_terms = [], len(names)
    for row, kind in zip(rows, kinds, strict=True):
        terms = evidence_of(row).terms()[:, list(map(Tuning._fields.index, names))]
        sizes = np.arange(2, len(terms) + 2)
        right = special.softmax(-0.5 * (miss(row, sizes) / _LABEL_NOISE) ** 2 - np.log(sizes))
        cases.append((terms - right @ terms, sizes, 1 / kinds.count(kind)))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = 0.0, np.zeros(num_terms)
        for terms, sizes, share in cases:
            odds = np.exp(terms @ weights) / sizes
            total, gradient = total + share * np.log(odds.sum()), gradient + share * odds @ terms / odds.sum()
        return total, gradient

    weights = np.round(optimize.minimize(loss, np.zeros(num_terms), jac=True).x, 2).tolist()
    return Tuning(**dict(zip(names, weights, strict=True)))


def fit(rows: list[dict]) -> Tuning:
    """The weights, and the highest level at which each group's intervals reach 80% of its labels."""
    rows = [row for row in rows if row["evidence"]]
    tuning = likeliest_weights(rows, [row["group"] in WHOLE for row in rows], _TERMS)
    groups = [
        [(row, evidence_of(row).support(tuning)) for row in rows if row["group"] == name]
        for name in {row["group"] for row in rows}
    ]
    for level in _LEVELS:
        tuning = tuning._replace(interval_level=round(float(level), 2))
        reached = ([reaches(row, answer(support, tuning)[1]) for row, support in each] for each in groups)
        if min(map(np.mean, reached)) >= _COVERAGE:
            break
    return tuning


def answered(row: dict, tuning: Tuning) -> dict:
    """The row with the answer and interval that these weights give. One with a tail or rank keeps its own."""
    if not row["evidence"] or row["has_tail_or_rank"]:
        return row
    size, interval = answer(evidence_of(row).support(tuning), tuning)
    return row | {"answer": size, "interval": interval}


def left_out(rows: list[dict]) -> list[dict]:
    """Each row as answered by a fit to the other families."""
    families = sorted({row["family"] for row in rows})
    fits = {family: fit([row for row in rows if row["family"] != family]) for family in families}
    return [answered(row, fits[row["family"]]) for row in rows]
