"""From the command's SOURCE to a Corpus: choose the reader, tokenise, filter."""

from collections.abc import Iterable, Mapping
from itertools import chain

import numpy as np

from ...runtime.warning import warn
from ..corpus import Corpus, as_corpus
from ..text.words import ModelWords, plain_words, split_tokens
from ..trained.solution import TopicSolution
from .delimited import delimited_rows
from .filters import filter_words, with_default_filters, without_empty_documents
from .matrix_market import read_matrix
from .options import FORMATS, ReadOptions
from .records import json_array, json_lines, record_tokens
from .source import Source, folder_documents, open_source, suffix_of
from .tables import column_documents
from .workbooks import workbook_rows

_FORMAT_BY_SUFFIX = {f".{name}": name for name in FORMATS} | {
    ".tab": "tsv",
    ".ndjson": "jsonl",
    ".xlsm": "xlsx",
    ".mtx": "mm",
}
_UNREADABLE = {".doc", ".docx", ".html", ".ods", ".parquet", ".pdf", ".tar", ".tgz", ".xls", ".xml", ".zip"}
_LEAST_COVERAGE, _FULL_COVERAGE = 0.5, 0.9


def read_corpus(options: ReadOptions, models: Mapping[str, TopicSolution], notes: list[str]) -> Corpus:
    """Read `options.source` in the words of the models, if any, and add what was decided to `notes`."""
    with open_source(options.source or "-", options.encoding) as source:
        file_format = _format_of(source, options)
        if file_format == "mm":
            corpus = read_matrix(source, options.dictionary, models.values())
        else:
            corpus = as_corpus(_tokens(source, file_format, options, notes), allow_empty=True)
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


def _format_of(source: Source, options: ReadOptions) -> str:
    suffix = suffix_of(source.name)
    if source.path.is_dir():
        file_format = "folder"
    elif suffix in _UNREADABLE and not options.file_format:
        raise ValueError(f"Cannot read {suffix} files. Unpack or save {source.name} as text, CSV or xlsx.")
    else:
        file_format = options.file_format or _FORMAT_BY_SUFFIX.get(
            suffix, "csv" if options.columns else "txt"
        )
    for option, is_misplaced in {
        "--column": options.columns and file_format in ("folder", "txt", "mm"),
        "--sheet": options.sheet and file_format != "xlsx",
        "--dictionary": options.dictionary and file_format != "mm",
        "--format": options.file_format not in (None, "txt") and file_format == "folder",
    }.items():
        if is_misplaced:
            kind = "a folder of texts" if file_format == "folder" else f"--format {file_format}"
            raise ValueError(f"{option} does not apply to {source.name}, which is read as {kind}.")
    return file_format


def _tokens(source: Source, file_format: str, options: ReadOptions, notes: list[str]) -> Iterable[list[str]]:
    """Each document as the tokens between its spaces."""
    if file_format in ("json", "jsonl"):
        records = json_array(source) if file_format == "json" else json_lines(source)
        return record_tokens(records, options.columns, source.name, notes)
    if file_format == "txt":
        return map(str.split, source.lines())
    if file_format == "folder":
        return map(str.split, folder_documents(source, notes))
    if file_format == "xlsx":
        rows = workbook_rows(source, options.sheet, notes)
    else:
        rows = delimited_rows(source, "\t" if file_format == "tsv" else ",")
    return map(str.split, column_documents(rows, options.columns, source.name, notes))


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
