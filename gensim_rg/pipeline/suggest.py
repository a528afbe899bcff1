"""suggest: trained models in, an agreed number of topics out."""

import os
import platform
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any, Literal

import numpy as np

from ..inputs.corpus import Corpus
from ..inputs.documents import CorpusOptions
from ..inputs.embeddings.encoder import Encoder
from ..inputs.embeddings.vectors import open_embeddings, with_vectors
from ..inputs.sampling import SampledCorpus
from ..inputs.trained.adapter import package_of
from ..inputs.trained.mismatch import check_vocabulary
from ..inputs.trained.solution import MergeRule, TopicSolution
from ..models.plsa import PlsaModel
from ..results.suggestion import Suggestion
from ..runtime.blas import limited_blas
from ..runtime.cluster import start_workers
from ..runtime.limits import check_model_size, whole_number
from ..runtime.parallel import run_slices
from ..runtime.seeds import RandomState, as_seed, draw_seed, stream
from ..runtime.warning import warn
from .by_coupling import by_coupling
from .by_entropy import by_entropy
from .by_vectors import SET_ASIDE, counted_clusters, describe_vectors
from .renormalize import mergeable, renormalize
from .request import name_models, naming_solution, read_documents, shared_vocabulary
from .scale import on_corpus_scale
from .start_size import START_TOPICS
from .whole_corpus import load_kernels

_OWN_MODELS = 2
_OWN_ITERATIONS = 20  # the flow goes on fitting


@limited_blas()
def suggest(
    models: Any = None,
    corpus: Any = None,
    *,
    id2word: Any = None,
    embeddings: Any = None,
    embedding_cache: str | os.PathLike[str] | None = None,
    criterion: Literal["coupling", "renyi"] = "coupling",
    merge: MergeRule | None = None,
    start_topics: int | None = None,
    block_model: Any = None,
    random_state: RandomState = 0,
    **corpus_options: Any,
) -> Suggestion:
    """Suggest a number of topics from models that were trained with too many.

    Parameters
    ----------
    models : one model, a list, or a mapping of names to models. Without any, two pLSA models are fitted.
    corpus : raw strings, a Series, a DataFrame, a path, token lists, gensim bags of words, or a documents x
        words matrix. It may be left out if a model keeps its documents, as tomotopy's and the bundled do.
    id2word : what the corpus's ids mean; by default the first gensim model's dictionary.
    embeddings : a rows x dimensions array or .npy file, or a sentence-transformers model, its folder or its
        name, which is downloaded. Topics and labels then come from the documents' vectors, unless the words
        clearly know more, as in a language that the encoder lacks. A warning says so.
    embedding_cache : a file in which a named encoder's vectors are kept for the next run.
    criterion : "coupling" follows the corpus. "renyi" is the published entropy minimum, which needs no
        corpus and hardly follows its number of topics.
    merge : the merge rule of the entropy curves, as in `renormalize`.
    start_topics : the size of the models to fit when none is given; 100 by default.
    block_model : an HsbmModel whose levels are shown as independent evidence, without changing the answer.
        True fits one.
    random_state : a seed, or a NumPy generator, which is not advanced. None draws a seed. The result
        records it.
    corpus_options : the command's. For a path or table: `format`, `encoding`, `columns`, `sheet` and
        `dictionary`. For the words: `tokenized`, `stop_words`, `drop_words`, `keep_words`, `min_df`,
        `max_df`, `max_words`, `lemmas` and `phrases`.

    Examples
    --------
    >>> from random import Random
    >>> subjects = [
    ...     "flour oven dough yeast crust butter sugar loaf".split(),
    ...     "mast keel rudder anchor hull harbour sail tide".split(),
    ...     "comet orbit galaxy nebula planet quasar eclipse meteor".split(),
    ... ]
    >>> texts = [Random(row).choices(subjects[row % 3], k=12) for row in range(90)]
    >>> s = rg.suggest(corpus=texts)
    >>> s.num_topics
    3
    >>> sorted(min(words) for words in s.topics(num_words=8).words)
    ['anchor', 'butter', 'comet']
    >>> s.save("run.npz")
    >>> rg.load("run.npz").to_gensim().get_topics().shape
    (3, 24)
    """
    if criterion not in ("coupling", "renyi"):
        raise ValueError(f'criterion must be "coupling" or "renyi", not {criterion!r}.')
    seed, options = as_seed(random_state), CorpusOptions.from_keywords(corpus_options)
    named, vectors = name_models(models), open_embeddings(embeddings, embedding_cache)
    if vectors is not None and criterion != "coupling":
        raise ValueError('criterion="renyi" looks at words alone, so it takes no embeddings.')
    if named and start_topics is not None:
        raise ValueError(
            "start_topics sizes the models that suggest fits itself; give it or models, not both."
        )
    size = START_TOPICS if start_topics is None else whole_number("start_topics", start_topics, 2)
    check_model_size(size, 1)
    levels = () if block_model is True else _block_model_levels(block_model, named)
    solutions = {name: mergeable(model) for name, model in named.items()}
    # A model that clusters documents is matched to the corpus by row, so its own words play no part.
    by_words = {name: each for name, each in solutions.items() if each.assignments is None or corpus is None}
    naming = naming_solution(named, by_words)
    vocabulary = shared_vocabulary(naming, id2word)

    documents = None
    if criterion == "coupling" or corpus is not None or not solutions or block_model is True:
        documents = read_documents(
            corpus,
            by_words,
            naming,
            id2word,
            seed,
            options=options,
            admit_new_words=criterion == "coupling",
            whole=vectors is not None or len(by_words) < len(solutions),
        )
        if documents.is_sampled and criterion == "coupling":
            start_workers(load_kernels)
        for name in solutions.keys() - by_words.keys():
            solutions[name] = mergeable(counted_clusters(solutions[name], documents, name))
        if vectors is not None:
            documents.rows = with_vectors(documents.rows, vectors)
        solutions = solutions or _fit_own(documents.sample, size, seed)
        if block_model is True:
            from ..models.hsbm.model import HsbmModel

            levels = _block_model_levels(HsbmModel(documents.sample, random_state=seed), named)
    else:
        for name, solution in solutions.items():
            check_vocabulary(vocabulary, solution, name)
    curves = {name: renormalize(solution, merge=merge) for name, solution in solutions.items()}
    if documents is not None and criterion == "coupling":
        verdict = by_coupling(solutions, curves, documents, seed)
    else:
        verdict = by_entropy(solutions, curves, vocabulary, documents.sample if documents else None)

    tree = on_corpus_scale(verdict.tree, documents, solutions.get(verdict.tree_source))
    record = _record(named, documents, seed) | ({"tokenized": True} if options.cleaning.tokenized else {})
    if documents is not None and vectors is not None:
        encoder = vectors.name if isinstance(vectors, Encoder) else None
        record |= describe_vectors(tree, verdict.num_topics, documents, encoder)
        verdict.warnings.extend([SET_ASIDE] * ("unused_embeddings" in record))
    for message in verdict.warnings:
        warn(message)
    return Suggestion(
        **{
            **vars(verdict),
            "tree": tree,
            "warnings": tuple(verdict.warnings),
            "record": record | verdict.record,
        },
        criterion=criterion,
        block_model_levels=levels,
        corpus=None if documents is None else documents.sample,
        rows=None if documents is None else documents.rows,
        file_name="" if documents is None else documents.rows.origin.file_name,
    )


def _fit_own(corpus: Corpus, size: int, seed: int) -> dict[str, TopicSolution]:
    if np.count_nonzero(corpus.frequencies) < 2:
        raise ValueError("The corpus has only one distinct word, so it can have no topics.")
    seeds = [draw_seed(stream(seed, "own models", number)) for number in range(_OWN_MODELS)]
    # Not on a cluster: to send the models back takes about as long as to fit them here.
    fits = run_slices(partial(_fit_plsa, corpus, size), seeds)
    return {f"plsa {number}": solution for number, solution in enumerate(fits, 1)}


def _fit_plsa(corpus: Corpus, size: int, seed: int) -> TopicSolution:
    return mergeable(PlsaModel(corpus, size, iterations=_OWN_ITERATIONS, random_state=seed))


def _block_model_levels(block_model: Any, models: dict[str, Any]) -> tuple[tuple[int, int], ...]:
    """The sizes of the given block model, or of one among the models, without its one-group top."""
    if block_model is None or block_model is False:
        block_model = next((model for model in models.values() if type(model).__name__ == "HsbmModel"), None)
    elif not hasattr(block_model, "levels"):
        raise TypeError(f"block_model must be a fitted HsbmModel, not {type(block_model).__name__}.")
    if block_model is None:
        return ()
    sizes = [(int(level.num_topics), int(level.num_clusters)) for level in block_model.levels]
    return tuple(sizes[:-1] or sizes)


def _record(models: dict[str, Any], documents: SampledCorpus | None, seed: int) -> dict[str, Any]:
    sources = {package_of(type(model)).replace("sklearn", "scikit-learn") for model in models.values()}
    packages = ["gensim-rg", "numpy", "scipy", "numba", *sorted(sources - {"gensim_rg", "numpy"})]
    versions = {package: found for package in packages if (found := _version(package))}
    record: dict[str, Any] = {
        "versions": {**versions, "python": platform.python_version()},
        "random_state": seed,
    }
    if documents is not None:
        record |= {
            "rows": len(documents.rows),
            "rows_without_words": documents.num_empty,
            "copies": documents.num_copies,
            "documents": documents.num_distinct,
            "documents_used": documents.num_used,
            "passages": documents.num_passages,
            "tokens": round(documents.num_tokens),
            "words": documents.sample.num_words,
        }
        if columns := documents.rows.origin.columns:
            record["columns"] = list(columns)
        if documents.cleaning:
            record["cleaning"] = documents.cleaning.to_dict()
    return record


@cache
def _version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None
