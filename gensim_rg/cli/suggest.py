"""`gensim-rg suggest`: files in, the answer and its files out."""

from pathlib import Path

import gensim_rg as rg

from ..inputs.corpus import Corpus
from ..inputs.files.source_corpus import read_corpus
from ..inputs.trained.saved_models import load_solution
from ..runtime.atomic import atomic_path
from ..runtime.outputs import check_outputs, gensim_files
from .console import collected_notes, print_outcome
from .options import SuggestOptions


def run_suggest(options: SuggestOptions) -> None:
    if options.source is None and not options.models:
        raise ValueError("Name a file or folder of documents, - for standard input, or a --model.")
    inputs = [Path(name) for name in (options.source, *options.stop_words) if name]
    inputs += [file for model in options.models for file in gensim_files(model)]
    check_outputs(
        [options.report, options.save, *gensim_files(options.save_model)], [*inputs, options.dictionary]
    )
    with collected_notes() as notes:
        solutions = {name: load_solution(path) for name, path in _named(options.models).items()}
        corpus = read_corpus(options, solutions, notes) if options.source else None
        documents = corpus or next((model.corpus for model in solutions.values() if model.corpus), None)
        _require_documents(documents, options)
        suggestion = rg.suggest(
            solutions or None,
            corpus,
            criterion=options.criterion,
            start_topics=options.start_topics,
            block_model=rg.HsbmModel(documents, random_state=options.seed) if options.block_model else None,
            random_state=options.seed,
        )
        if options.save:
            suggestion.save(options.save)
        if options.report:
            suggestion.save_report(options.report)
        if options.save_model:
            with atomic_path(options.save_model) as scratch:
                suggestion.to_gensim(random_state=options.seed).save(str(scratch))
    print_outcome(suggestion, notes, options.as_json)


def _named(paths: tuple[Path, ...]) -> dict[str, Path]:
    """Models go by their file names, or by their paths where names repeat."""
    by_name = {path.name: path for path in paths}
    return by_name if len(by_name) == len(paths) else {str(path): path for path in paths}


def _require_documents(documents: Corpus | None, options: SuggestOptions) -> None:
    if documents is None and options.block_model:
        raise ValueError("--block-model needs documents, and this model keeps none. Name their file too.")
    if documents is None and options.criterion == "coupling":
        raise ValueError("This model keeps no documents. Name their file too, or use --criterion renyi.")
