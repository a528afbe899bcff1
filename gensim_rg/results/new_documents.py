"""Reading further documents as a result's own were read."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..inputs.documents import CorpusOptions, read_new
from ..inputs.embeddings.encoder import Encoder
from ..inputs.embeddings.vectors import open_embeddings, with_vectors
from ..inputs.rows import Rows
from ..inputs.text.cleaning import Cleaning
from ..inputs.vocabulary import Vocabulary
from ..runtime.arrays import Floats
from ..runtime.warning import warn


def read_as_recorded(
    documents: Any,
    vocabulary: Vocabulary,
    record: dict[str, Any],
    *,
    embeddings: Any = None,
    embedding_cache: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Rows:
    """With vectors too, if the topics were found in embeddings."""
    recorded = record.get("embeddings")
    if recorded is None:
        if "unused_embeddings" not in record and (embeddings is not None or embedding_cache is not None):
            raise ValueError("These topics were found in words, so they take no embeddings.")
        return read_words(documents, vocabulary, record, options)
    source = _source_of_vectors(recorded["encoder"], embeddings, embedding_cache)
    rows = with_vectors(read_words(documents, vocabulary, record, options), source)
    first = next(iter(rows.vectors or ()), None)
    if first is not None and first.shape[1] != recorded["dimensions"]:
        raise ValueError(
            f"These embeddings have {first.shape[1]:,} dimensions, and the topics were found in "
            f"{recorded['dimensions']:,}. Use the same encoder."
        )
    return rows


def _source_of_vectors(encoder: str | None, given: Any, cache: Any) -> Encoder | Floats:
    source = None if given is None else open_embeddings(given, cache)
    if source is None:
        if encoder is None:
            raise ValueError(
                "These topics were found in vectors that you gave, so new documents need theirs, from the "
                "same encoder. Pass embeddings= (--embeddings)."
            )
        return Encoder(encoder, cache)
    if (
        encoder
        and isinstance(source, Encoder)
        and source.name
        and Path(source.name).name != Path(encoder).name
    ):
        warn(
            f"The topics were found with {encoder}. Labels from {source.name} hold only if it is that model."
        )
    return source


def read_words(
    documents: Any, vocabulary: Vocabulary, record: dict[str, Any], options: dict[str, Any]
) -> Rows:
    """With the same cleaning, and from the same columns if the new table has them."""
    cleaning = Cleaning.from_dict(record["cleaning"]) if "cleaning" in record else None
    if options.get("tokenized") is None:
        options = options | {"tokenized": record.get("tokenized", False)}
    columns = tuple(record.get("columns", ()))
    if columns and not (options.get("columns") or options.get("column")) and _can_be_read_twice(documents):
        with suppress(ValueError):
            # Columns that a format chooses itself may be alternatives, where named ones are joined.
            if len(columns) == 1 or _chosen_columns(documents, options) != columns:
                return read_new(documents, vocabulary, cleaning, **options | {"columns": columns})
    return read_new(documents, vocabulary, cleaning, **options)


def _chosen_columns(documents: Any, options: dict[str, Any]) -> tuple[str, ...]:
    try:
        return CorpusOptions.from_keywords(options).open(documents).origin.columns
    except ValueError:
        return ()


def _can_be_read_twice(documents: Any) -> bool:
    if isinstance(documents, str | os.PathLike):
        return os.path.isfile(Path(documents).expanduser())  # noqa: PTH113 (a long text is no error here)
    return hasattr(documents, "columns")
