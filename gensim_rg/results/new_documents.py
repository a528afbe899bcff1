"""Reading further documents as a result's own were read."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..inputs.documents import CorpusOptions, read_new
from ..inputs.rows import Rows
from ..inputs.text.cleaning import Cleaning
from ..inputs.vocabulary import Vocabulary


def read_as_recorded(documents: Any, vocabulary: Vocabulary, record: dict[str, Any], **options: Any) -> Rows:
    """With the same cleaning, and from the same columns if the new table has them."""
    cleaning = Cleaning.from_dict(record["cleaning"]) if "cleaning" in record else None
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
