"""The score's weights for embeddings. They differ from those for words by a power of the size."""

import numpy as np
from scipy import optimize, special

from gensim_rg.engine.coupling.support import Evidence, answer
from gensim_rg.engine.coupling.tuning import Tuning

from ..accuracy.tables import miss, reaches

_LABEL_NOISE, _RIDGE, _COVERAGE = 0.3, 5e-4, 0.8


def answered(row: dict, tuning: Tuning) -> tuple[int, tuple[int, int]]:
    return answer(_evidence(row).support(tuning), tuning)


def fit(rows: list[dict]) -> Tuning:
    """The likeliest weights, with each group counting alike, and the level that covers four cases in five."""
    groups, cases = [row["group"] for row in rows], []
    for row in rows:
        sizes = np.arange(2, row["evidence"]["sizes"][-1] + 1)
        terms = np.column_stack([_evidence(row).terms(), np.log(sizes)])
        right = special.softmax(-0.5 * (miss(row, sizes) / _LABEL_NOISE) ** 2 - np.log(sizes))
        cases.append((terms - right @ terms, sizes, 1 / groups.count(row["group"])))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = _RIDGE * weights @ weights, 2 * _RIDGE * weights
        for terms, sizes, share in cases:
            odds = np.exp(terms @ weights) / sizes
            total, gradient = total + share * np.log(odds.sum()), gradient + share * odds @ terms / odds.sum()
        return total, gradient

    *weights, power = np.round(optimize.minimize(loss, np.zeros(6), jac=True).x, 2).tolist()
    tuning = Tuning(*weights, interval_level=1, size_power=power)
    supports = [_evidence(row).support(tuning) for row in rows]
    for level in range(95, 0, -1):
        tuning = tuning._replace(interval_level=level / 100)
        intervals = (answer(support, tuning)[1] for support in supports)
        if sum(map(reaches, rows, intervals)) >= _COVERAGE * (len(rows) + 1):
            break
    return tuning


def left_out(rows: list[dict]) -> dict[str, tuple[int, tuple[int, int]]]:
    """Each case's answer and interval under a fit to the other families."""
    families = {row["family"] for row in rows}
    fits = {family: fit([row for row in rows if row["family"] != family]) for family in families}
    return {row["name"]: answered(row, fits[row["family"]]) for row in rows}


def _evidence(row: dict) -> Evidence:
    return Evidence(**{name: np.array(values) for name, values in row["evidence"].items()})
