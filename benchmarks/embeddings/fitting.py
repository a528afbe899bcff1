"""The score's weights for embeddings. Only cohesion and the agreement of halves count."""

from gensim_rg.engine.coupling.support import interval, peak
from gensim_rg.engine.coupling.tuning import Tuning

from ..accuracy.fitting import covering_level, evidence_of, likeliest_weights


def answered(row: dict, tuning: Tuning) -> tuple[int, tuple[int, int]]:
    support = evidence_of(row).support(tuning)
    return peak(support), interval(support, tuning.stable_level)


def fit(rows: list[dict]) -> Tuning:
    """The likeliest weights, with each group counting alike, and one level for every interval."""
    tuning = likeliest_weights(rows, [row["group"] for row in rows], ("cohesion", "halves"))
    level = covering_level(rows, tuning)
    return tuning._replace(stable_level=level, unstable_level=level)


def left_out(rows: list[dict]) -> dict[str, tuple[int, tuple[int, int]]]:
    """Each case's answer and interval under a fit to the other families."""
    families = {row["family"] for row in rows}
    fits = {family: fit([row for row in rows if row["family"] != family]) for family in families}
    return {row["name"]: answered(row, fits[row["family"]]) for row in rows}
