"""`gensim-rg suggest`: files in, the answer and its files out."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gensim_rg as rg

from ..inputs.text.word_lists import is_list_name
from ..inputs.trained.saved_models import load_solution
from ..pipeline.start_size import start_for
from ..runtime.outputs import gensim_files
from .console import collected_notes, print_outcome
from .options import SuggestOptions
from .outputs import as_wanted, check_wanted, side_files, write_wanted
from .pipes import rereadable

_WORD_LISTS = ("stop_words", "drop_words", "keep_words")


def run_suggest(options: SuggestOptions) -> None:
    if options.source is None and not options.models:
        raise ValueError("Name a file or folder of documents, - for standard input, or a --model.")
    corpus_options: dict[str, Any] = options.corpus | _word_lists(options.corpus)
    inputs = [Path(options.source)] if options.source else []
    inputs += [
        item for name in _WORD_LISTS for item in corpus_options.get(name, ()) if isinstance(item, Path)
    ]
    inputs += [file for model in options.models for file in gensim_files(model)]
    wanted = options.wanted
    check_wanted(wanted, [*inputs, *side_files(corpus_options)])
    if options.source is None and (wanted.labels or wanted.examples or wanted.by):
        raise ValueError("--labels, --examples and --by need the documents. Name their file too.")
    with collected_notes() as notes, ExitStack() as stack:
        source, groupings = options.source, []
        if source and wanted.compares:
            from .groups import read_groupings

            source = stack.enter_context(rereadable(source))
            groupings = read_groupings(source, corpus_options, wanted)
        solutions = {name: load_solution(path) for name, path in _named(options.models).items()}
        if options.source is None and not any(model.corpus for model in solutions.values()):
            _refuse_if_documents_are_needed(options)
        suggestion = rg.suggest(
            solutions or None,
            source,
            criterion=options.criterion,
            start_topics=options.start_topics or (None if solutions else start_for(wanted.num_topics)),
            block_model=options.block_model,
            random_state=options.seed,
            **corpus_options,
        )
        suggestion = as_wanted(suggestion, wanted)
        shares = [suggestion.prevalence(values, bins=period) for values, period in groupings]
        write_wanted(suggestion, wanted, notes, shares, options.seed)
        print_outcome(suggestion, notes, wanted, shares)


def _word_lists(given: dict[str, Any]) -> dict[str, list[str | Path]]:
    """Tell files from words and from the names of lists, as types do in Python."""

    def is_file(option: str, item: str) -> bool:
        return not is_list_name(item) if option == "stop_words" else os.path.isfile(item)  # noqa: PTH113

    return {
        option: [Path(item) if is_file(option, item) else item for item in given[option]]
        for option in _WORD_LISTS
        if option in given
    }


def _named(paths: tuple[Path, ...]) -> dict[str, Path]:
    """Models go by their file names, or by their paths where names repeat."""
    by_name = {path.name: path for path in paths}
    return by_name if len(by_name) == len(paths) else {str(path): path for path in paths}


def _refuse_if_documents_are_needed(options: SuggestOptions) -> None:
    if options.block_model:
        raise ValueError("--block-model needs documents, and this model keeps none. Name their file too.")
    if options.criterion == "coupling":
        raise ValueError("This model keeps no documents. Name their file too, or use --criterion renyi.")
