"""From the command's SOURCE to a Corpus: choose the reader, tokenise, filter."""

from collections.abc import Iterable, Mapping
from itertools import chain

import numpy as np

from ...runtime.warning import warn
from ..corpus import Corpus, as_corpus
from ..text.words import ModelWords, plain_words, split_tokens
from ..trained.solution import TopicSolution
from .filters import filter_words, with_default_filters, without_empty_documents
from .options import FileOptions, ReadOptions
from .reading import CountRows, open_documents

_LEAST_COVERAGE, _FULL_COVERAGE = 0.5, 0.9


def read_corpus(options: ReadOptions, models: Mapping[str, TopicSolution], notes: list[str]) -> Corpus:
    """Read `options.source` in the words of the models, if any, and add what was decided to `notes`."""
    encoding = None if options.encoding == "utf-8" else options.encoding
    file_options = FileOptions(
        options.file_format, encoding, options.columns, options.sheet, options.dictionary
    )
    with open_documents(options.source or "-", file_options) as source:
        notes.extend(source.notes)
        if isinstance(source, CountRows):
            file_format, corpus = "mm", _with_model_words(source, models)
        else:
            tokens = chain.from_iterable(source.texts(as_tokens=True))
            file_format, corpus = "text", as_corpus(tokens, allow_empty=True)
    is_raw = file_format != "mm" and not options.tokenized
    if is_raw and corpus.num_words:
        corpus = split_tokens(corpus, ModelWords(_all_words(models)) if models else plain_words)
    if file_format != "mm" and corpus.num_documents:
        for name, model in models.items():
            _check_coverage(corpus, model, name)
    if not corpus.counts.nnz:
        raise ValueError(f"Found no words in {source.name}.")
    corpus = without_empty_documents(corpus)
    if is_raw and not models:
        options = with_default_filters(options, corpus.num_documents)
    corpus = filter_words(corpus, options, notes)
    notes.append(
        f"Read {corpus.num_documents:,} documents: {corpus.lengths.sum():,.0f} tokens of "
        f"{corpus.num_words:,} words."
    )
    return corpus


def _with_model_words(source: CountRows, models: Mapping[str, TopicSolution]) -> Corpus:
    if source.corpus.vocabulary is not None or not models:
        return source.corpus
    sharing_ids = [model.vocabulary for model in models.values() if not model.private_ids]
    if not sharing_ids:
        raise ValueError(f"This model cannot say what the ids in {source.name} mean. Give --dictionary.")
    return as_corpus(source.corpus.counts, sharing_ids[0])


def _all_words(models: Mapping[str, TopicSolution]) -> Iterable[str]:
    return chain.from_iterable(model.vocabulary or () for model in models.values())


def _check_coverage(corpus: Corpus, model: TopicSolution, name: str) -> None:
    """Much of a model's weight falls on absent words if it was trained on stems, lemmas or other text."""
    if model.vocabulary is None:
        raise ValueError(f"{name} knows word ids but no words. Give its corpus as a Matrix Market file.")
    weights = model.weights.sum(axis=0)
    present = set(corpus.vocabulary or ())
    is_absent = np.array([word not in present for word in model.vocabulary])
    absent_weight = weights[is_absent].sum()
    if absent_weight <= (1 - _FULL_COVERAGE) * weights.sum():
        return
    commonest = np.argsort(-weights * is_absent, kind="stable")[: min(3, is_absent.sum())]
    message = (
        f"{absent_weight / weights.sum():.0%} of the weight of {name} is on words that the documents lack, "
        f"such as {', '.join(repr(model.vocabulary[i]) for i in commonest)}. Give the tokens that trained "
        "it, with --tokenized."
    )
    if absent_weight > (1 - _LEAST_COVERAGE) * weights.sum():
        raise ValueError(message)
    warn(message)
