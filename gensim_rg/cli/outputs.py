"""The files that a command writes: checked before the work, and written after it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..results.suggestion import Suggestion
from ..runtime.atomic import atomic_path
from ..runtime.outputs import check_outputs, gensim_files
from .options import OutputOptions


def check_wanted(wanted: OutputOptions, inputs: Iterable[Path | None]) -> None:
    check_outputs([wanted.labels, wanted.report, wanted.save, *gensim_files(wanted.save_model)], inputs)
    if wanted.labels:
        from ..results.labelled.writing import writer_for

        writer_for(wanted.labels)


def side_files(options: dict[str, Any]) -> list[Path]:
    """The files that are read beside the documents."""
    return [
        Path(options[name]) for name in ("dictionary", "embeddings", "embedding_cache") if name in options
    ]


def as_wanted(suggestion: Suggestion, wanted: OutputOptions) -> Suggestion:
    """At the size, and with the names, that every output is to have."""
    if wanted.num_topics:
        suggestion = suggestion.cut_at(wanted.num_topics)
    return suggestion.renamed(wanted.names) if wanted.names else suggestion


def write_wanted(
    suggestion: Suggestion, wanted: OutputOptions, notes: list[str], shares: Sequence[Any] = (), seed: int = 0
) -> None:
    """The result goes first, because the other files can be made from it if one fails."""
    if wanted.save:
        suggestion.save(wanted.save)
    if wanted.labels:
        notes.append(str(suggestion.save_labels(wanted.labels)))
    if wanted.save_model:
        with atomic_path(wanted.save_model) as scratch:
            suggestion.to_gensim(random_state=seed).save(str(scratch))
    if wanted.report:
        suggestion.save_report(wanted.report, by=shares, examples=wanted.examples)
