"""scikit-learn's LDA and NMF, alone or at the end of a pipeline."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from gensim_rg.inputs.trained.adapter import Adapter, adapt
from gensim_rg.inputs.trained.solution import TopicSolution
from gensim_rg.inputs.vocabulary import Vocabulary
from gensim_rg.runtime.arrays import Floats

from .random_start import without_unlearned_topics

_PLACEHOLDER = re.compile(r"x\d+")  # scikit-learn's name for a column that had none


class SklearnLdaAdapter(Adapter):
    """Reads `components_` less the prior as counters, and merges by Eq. 7."""

    def solution(self) -> TopicSolution:
        model, weights = self.model, _components(self.model)
        if model.n_batch_iter_ <= 1:  # counts updates from 1
            raise ValueError("This LatentDirichletAllocation is untrained: fit it with max_iter above 0.")
        # The random start can leave a cell below the prior; Phi must still be the model's.
        eta = min(model.topic_word_prior_, float(weights.min()))
        solution = TopicSolution.from_counts(
            weights - eta, eta, model.doc_topic_prior_ or None, merge="vlda", vocabulary=_column_names(model)
        )
        is_online = model.learning_method == "online" or not model.n_iter_  # or used `partial_fit`
        return without_unlearned_topics(solution, weights) if is_online else solution


class SklearnNmfAdapter(Adapter):
    """Reads `components_`, whose row scale is arbitrary, as Phi, and merges by Eq. 10."""

    def solution(self) -> TopicSolution:
        return TopicSolution.from_phi(_components(self.model), vocabulary=_column_names(self.model))


class SklearnPipelineAdapter(Adapter):
    """Reads the last step, with the words of the vectorizer before it."""

    def solution(self) -> TopicSolution:
        solution = adapt(self.model[-1])
        words = _words_after(self.model[:-1])
        if words is None or len(words) != solution.num_words:
            return solution
        return replace(solution, vocabulary=words)


def _words_after(steps: Any) -> Vocabulary | None:
    """The words in the columns that the steps put out, without the names that scikit-learn makes up."""
    names = None
    for _, step in steps.steps:
        # A step that names nothing, such as a function, is taken to leave the columns as they are.
        with suppress(AttributeError, ValueError):
            names = step.get_feature_names_out(names)
    if names is None:
        return None
    branches = {"remainder"}
    for part in steps.get_params().values():
        for listing in ("transformers", "transformer_list"):  # of a ColumnTransformer and a FeatureUnion
            branches.update(branch[0] for branch in getattr(part, listing, ()))
    prefix = re.compile(f"^(?:(?:{'|'.join(map(re.escape, branches))})__)+")
    words = tuple(prefix.sub("", str(name)) for name in names)
    has_vectorizer = any(hasattr(part, "vocabulary_") for part in steps.get_params().values())
    return words if has_vectorizer or not all(map(_PLACEHOLDER.fullmatch, words)) else None


def _components(model: Any) -> Floats:
    if not hasattr(model, "components_"):
        raise ValueError(f"This {type(model).__name__} is untrained: call fit() first.")
    return np.asarray(model.components_, dtype=np.float64)


def _column_names(model: Any) -> Any:
    """Known only after fitting a DataFrame; `get_feature_names_out` names topics, not words."""
    return getattr(model, "feature_names_in_", None)
