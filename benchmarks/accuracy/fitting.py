"""Fitting the score's weights and the interval's levels, also with each family of corpora left out."""

import numpy as np
from scipy import optimize, special

from gensim_rg.engine.coupling.replication import mostly_stable
from gensim_rg.engine.coupling.support import Evidence, interval, peak
from gensim_rg.engine.coupling.tuning import Tuning

from .tables import WHOLE, miss, reaches

_LABEL_NOISE = 0.3  # in doublings: a size this far from the labels' is nearly as right
_TERMS = "cohesion", "halves_by_size", "runs", "imbalance", "size"
_COVERAGE = 0.8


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


def covering_level(rows: list[dict], tuning: Tuning) -> float:
    """The highest level at which the interval of one more such case reaches its labels four times in five."""
    supports = [evidence_of(row).support(tuning) for row in rows]
    for level in range(95, 0, -1):
        intervals = (interval(support, level / 100) for support in supports)
        if sum(map(reaches, rows, intervals)) >= _COVERAGE * (len(rows) + 1):
            break
    return level / 100


def _is_stable(row: dict) -> bool:
    """At the size that the shipped weights gave, which the others' is nearly always near."""
    return mostly_stable(np.array(row["stability"]))


def fit(rows: list[dict]) -> Tuning:
    """The levels rest on the whole corpora alone, since the ladders are easier."""
    rows = [row for row in rows if row["evidence"]]
    tuning = likeliest_weights(rows, [row["group"] in WHOLE for row in rows], _TERMS)
    whole = [row for row in rows if row["group"] in WHOLE]
    return tuning._replace(
        stable_level=covering_level([row for row in whole if _is_stable(row)], tuning),
        unstable_level=covering_level([row for row in whole if not _is_stable(row)], tuning),
    )


def answered(row: dict, tuning: Tuning) -> dict:
    """The row with the answer and interval that these weights give. One with a tail or rank keeps its own."""
    if not row["evidence"] or row["has_tail_or_rank"]:
        return row
    support, level = evidence_of(row).support(tuning), tuning.interval_level(_is_stable(row))
    return row | {"answer": peak(support), "interval": interval(support, level)}


def left_out(rows: list[dict]) -> list[dict]:
    """Each row as answered by a fit to the other families."""
    families = sorted({row["family"] for row in rows})
    fits = {family: fit([row for row in rows if row["family"] != family]) for family in families}
    return [answered(row, fits[row["family"]]) for row in rows]
