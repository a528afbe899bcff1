"""The score's weights for embeddings. Only cohesion and the agreement of halves count."""

from gensim_rg.engine.coupling.support import answer
from gensim_rg.engine.coupling.tuning import Tuning

from ..accuracy.fitting import evidence_of, likeliest_weights
from ..accuracy.tables import reaches

_COVERAGE = 0.8


def answered(row: dict, tuning: Tuning) -> tuple[int, tuple[int, int]]:
    return answer(evidence_of(row).support(tuning), tuning)


def fit(rows: list[dict]) -> Tuning:
    """The likeliest weights, with each group counting alike, and the level that covers four cases in five."""
    tuning = likeliest_weights(rows, [row["group"] for row in rows], ("cohesion", "halves"))
    supports = [evidence_of(row).support(tuning) for row in rows]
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
