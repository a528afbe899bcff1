"""Whether text holds the words that a model was trained on."""

import numpy as np

from ...runtime.warning import warn
from ..sampling import SampledCorpus
from ..vocabulary import positions_in
from .solution import TopicSolution

_LEAST_COVERAGE, _FULL_COVERAGE = 0.5, 0.9


def check_coverage(documents: SampledCorpus, model: TopicSolution, name: str) -> None:
    """Much of a model's weight falls on absent words if it was trained on stems, lemmas or other text."""
    if model.vocabulary is None:
        return
    weights = model.weights.sum(axis=0)
    is_absent = (
        documents.usage.of_words(positions_in(documents.rows.vocabulary or (), model.vocabulary)).dfs == 0
    )
    absent_weight = weights[is_absent].sum()
    if absent_weight <= (1 - _FULL_COVERAGE) * weights.sum():
        return
    commonest = np.argsort(-weights * is_absent, kind="stable")[: min(3, is_absent.sum())]
    message = (
        f"{absent_weight / weights.sum():.0%} of the weight of {name} is on words that the documents lack, "
        f"such as {', '.join(repr(model.vocabulary[i]) for i in commonest)}. Give the tokens that trained "
        "it, as lists or with --tokenized."
    )
    if absent_weight > (1 - _LEAST_COVERAGE) * weights.sum():
        raise ValueError(message)
    warn(message)
