"""Making sense of the models and documents given to `suggest`."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..inputs.corpus import Corpus
from ..inputs.documents import CorpusOptions, sample_documents
from ..inputs.rows import Rows
from ..inputs.sampling import SampledCorpus
from ..inputs.trained.adapter import package_of
from ..inputs.trained.coverage import check_coverage
from ..inputs.trained.mismatch import check_corpus, check_ids
from ..inputs.trained.new_words import new_words
from ..inputs.trained.solution import TopicSolution
from ..inputs.usage import WordUsage
from ..inputs.vocabulary import Vocabulary, read_vocabulary
from ..runtime.limits import check_model_size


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


def naming_solution(models: dict[str, Any], solutions: dict[str, TopicSolution]) -> TopicSolution | None:
    """The model that says what ids mean unless `id2word` does: the first of gensim's, else the first."""

    def rank(name: str) -> tuple[bool, bool]:
        return "gensim" not in map(package_of, type(models[name]).__mro__), solutions[name].private_ids

    return solutions[min(solutions, key=rank)] if solutions else None


def shared_vocabulary(naming: TopicSolution | None, id2word: Any) -> Vocabulary | None:
    """What ids mean."""
    return read_vocabulary(id2word) if id2word is not None or naming is None else naming.vocabulary


def read_documents(
    corpus: Any,
    solutions: dict[str, TopicSolution],
    naming: TopicSolution | None,
    id2word: Any,
    seed: int,
    *,
    options: CorpusOptions | None = None,
    admit_new_words: bool = True,
    whole: bool = False,
) -> SampledCorpus:
    """The corpus, or else one that a model keeps, in the shared vocabulary and checked against the models.

    Words that `id2word` lacks are dropped. Those that only the `naming` model lacks join the vocabulary,
    unless they seem to have been filtered out. Raw text is matched to the words that there are.
    """
    is_kept, options = corpus is None, options or CorpusOptions()
    opened = options.open(_kept_corpus(solutions) if is_kept else corpus)
    if id2word is None and naming is not None and naming.vocabulary is not None:
        words, recorded = naming.vocabulary + naming.later_words, naming.dictionary_usage
        documents = sample_documents(
            opened, words, options, seed, keep_unknown=admit_new_words and not is_kept, whole=whole
        )
        _choose_words(documents, naming, len(words))
    else:
        words, recorded = (), WordUsage.of_dictionary(id2word)
        documents = sample_documents(opened, id2word, options, seed, whole=whole)
    if solutions and id2word is None and not is_kept:
        _require_shared_ids(documents.rows, solutions, bool(words), isinstance(opened.documents, Corpus))
    for name, solution in solutions.items():
        if opened.origin.texts is not None:
            check_coverage(documents, solution, name)
        check_corpus(documents, solution, name)
        check_model_size(len(solution.live), documents.sample.num_words)
    check_ids(documents, recorded)
    return documents


def _choose_words(documents: SampledCorpus, naming: TopicSolution, num_known: int) -> None:
    """Keep the model's words, those that its dictionary gained if any is used, and those that are new."""
    usage = documents.usage
    joining = new_words(documents.unthinned, usage, naming, num_known)
    if not (len(joining) or usage.dfs[naming.num_words : num_known].any()):
        num_known = naming.num_words
    documents.keep_words(np.concatenate([np.arange(num_known), joining]))
    if not documents.sample.counts.nnz:
        raise ValueError(
            "None of the corpus's words is in the model's vocabulary. Pass the tokens that trained it."
        )


def _require_shared_ids(
    rows: Rows, solutions: dict[str, TopicSolution], has_words: bool, is_prepared: bool
) -> None:
    if rows.holds_tokens and not has_words:
        raise ValueError(
            "The model has no vocabulary, so tokens cannot be matched to its columns. Pass id2word=, or "
            "the corpus in the model's word ids, such as a Matrix Market file."
        )
    if not (rows.names_words or is_prepared) and all(each.private_ids for each in solutions.values()):
        raise ValueError(
            "The corpus holds word ids, and this model numbers its words in its own way. Pass id2word= "
            "(--dictionary), or token lists, or leave corpus out to use the model's own documents."
        )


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
    if package in ("gensim", "tomotopy", "sklearn", "bertopic"):
        return package
    name = type(model).__name__
    return (
        name.removesuffix("Model").lower() if package == "gensim_rg" and name.endswith("Model") else "model"
    )
