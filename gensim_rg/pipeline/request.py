"""Making sense of the models and documents given to `suggest`."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..inputs.corpus import Corpus, as_corpus, column_names
from ..inputs.sampling import SampledCorpus
from ..inputs.trained.adapter import package_of
from ..inputs.trained.alignment import with_vocabulary
from ..inputs.trained.solution import TopicSolution
from ..inputs.vocabulary import Vocabulary, read_vocabulary


def name_models(models: Any) -> dict[str, Any]:
    """Name -> model, from one model, a list or a mapping. Unnamed models are called after their source."""
    if models is None:
        return {}
    if isinstance(models, Mapping):
        named = {str(name): model for name, model in models.items()}
    else:
        listed = models if isinstance(models, list | tuple) else [models]
        if listed and isinstance(listed[0], list | tuple):
            raise TypeError("The first argument is for models. Pass documents as suggest(corpus=...).")
        kinds = [_source_name(model) for model in listed]
        totals, seen = Counter(kinds), Counter[str]()
        named = {}
        for kind, model in zip(kinds, listed, strict=True):
            seen[kind] += 1
            named[kind if totals[kind] == 1 else f"{kind} {seen[kind]}"] = model
    if not named:
        raise ValueError("No models were given. Pass at least one, or only corpus= to have them fitted.")
    return named


def shared_vocabulary(
    models: dict[str, Any], solutions: dict[str, TopicSolution], id2word: Any
) -> Vocabulary | None:
    """What ids mean: `id2word`, else the first gensim model's dictionary, else the first model's words."""
    if id2word is not None or not solutions:
        return read_vocabulary(id2word)

    def rank(name: str) -> tuple[bool, bool]:
        return "gensim" not in map(package_of, type(models[name]).__mro__), solutions[name].private_ids

    return solutions[min(solutions, key=rank)].vocabulary


def read_documents(
    corpus: Any,
    solutions: dict[str, TopicSolution],
    vocabulary: Vocabulary | None,
    is_given: bool,
    rng: np.random.Generator,
) -> SampledCorpus:
    """The corpus, or else one that a model keeps, in `vocabulary`; `is_given` if that is `id2word`."""
    if corpus is None:
        corpus = _kept_corpus(solutions)
    if isinstance(corpus, Corpus):
        return SampledCorpus(with_vocabulary(corpus, vocabulary) if vocabulary else corpus, None, rng)
    if (columns := column_names(corpus)) and vocabulary:
        return SampledCorpus(with_vocabulary(as_corpus(corpus, columns), vocabulary), None, rng)

    documents = SampledCorpus(corpus, vocabulary, rng)
    if solutions and documents.holds_tokens and vocabulary is None:
        raise ValueError(
            "The model has no vocabulary, so tokens cannot be matched to its columns. Pass id2word=, or "
            "the corpus in the model's word ids."
        )
    if (
        solutions
        and not (documents.holds_tokens or is_given)
        and all(each.private_ids for each in solutions.values())
    ):
        raise ValueError(
            "The corpus holds word ids, and this model numbers its words in its own way. Pass id2word=, or "
            "token lists, or leave corpus out to use the model's own documents."
        )
    return documents


def _kept_corpus(solutions: dict[str, TopicSolution]) -> Corpus:
    for solution in solutions.values():
        if solution.corpus is not None:
            return solution.corpus
    if not solutions:
        raise ValueError("Pass a trained model, or corpus= to have models fitted.")
    raise ValueError(
        "The default criterion needs the documents, and this model does not keep them. Pass corpus=, or "
        'criterion="renyi" for the published entropy minimum, which needs none.'
    )


def _source_name(model: Any) -> str:
    package = package_of(type(model))
    if package in ("gensim", "tomotopy", "sklearn"):
        return package
    name = type(model).__name__
    return (
        name.removesuffix("Model").lower() if package == "gensim_rg" and name.endswith("Model") else "model"
    )
