"""Where a corpus comes from: a path, a DataFrame, a Series, strings, or words and counts that are ready."""

import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .chunks import is_matrix
from .corpus import Corpus
from .files.columns import frame_text_columns
from .files.options import FileOptions
from .files.reading import open_documents
from .files.rows import CountRows, batches, cell_text
from .files.term_tables import frame_count_columns
from .spool import Spool

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(eq=False)
class Origin:
    """The way back to the user's own rows. `texts` and `tables` give batches, where there are any."""

    name: str = "the corpus"
    index: Any = None
    columns: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    texts: Callable[[], Iterable[list[str]]] | None = None
    tables: Callable[[], Iterable["DataFrame"]] | None = None

    @property
    def file_name(self) -> str:
        """The name without the folders above it, or "" if the corpus was no file or folder."""
        return "" if self.name == Origin.name else Path(self.name).name

    def __reduce__(self) -> tuple[Any, ...]:
        """Open files cannot travel, and a pickled result should not carry the user's other columns."""
        return Origin, (self.name, self.index, self.columns, self.notes)


@dataclass(frozen=True)
class Opened:
    """`documents` are strings if `is_raw`, and else in a form that `ChunkReader` takes."""

    documents: Any
    is_raw: bool
    origin: Origin


def open_corpus(corpus: Any, options: FileOptions, *, tokenized: bool = False) -> Opened:
    """Tell what form a corpus has, reading no more of a stream than its first document."""
    if isinstance(corpus, str | os.PathLike):
        return _open_path(corpus, options, tokenized)
    is_frame = hasattr(corpus, "iloc") and corpus.ndim == 2
    if options != FileOptions(columns=options.columns if is_frame else ()):
        raise ValueError("format, encoding, sheet and dictionary apply to a path, and columns to a table.")
    origin = Origin(index=corpus.index if hasattr(corpus, "iloc") else None)
    is_word = frame_count_columns(corpus) if is_frame and not options.columns else None
    if is_word is not None and not is_word.all():
        others, corpus = corpus.loc[:, ~is_word], corpus.loc[:, is_word]
        origin.tables = lambda: [others]
        origin.notes.append(f"Columns that are not taken for words: {', '.join(map(repr, others))}.")
        corpus = corpus if is_matrix(corpus) else corpus.astype("float32")
    elif is_frame and (options.columns or not is_matrix(corpus)):
        frame, chosen = corpus.copy(), frame_text_columns(corpus, options.columns)
        origin.columns, origin.tables = tuple(map(str, chosen)), lambda: [frame]
        cells = frame[chosen].astype(object)
        rows = cells.where(cells.notna(), None).itertuples(index=False, name=None)
        corpus = (row[0] if len(row) == 1 else "\n".join(map(cell_text, row)) for row in rows)
    is_stream = isinstance(corpus, Iterable) or hasattr(corpus, "__getitem__")
    if isinstance(corpus, Corpus | bytes | Mapping) or is_matrix(corpus) or not is_stream:
        return Opened(corpus, False, origin)
    documents, first = _peek(iter(corpus))
    if not isinstance(first, str | bytes):
        return Opened((() if _is_missing(each) else each for each in documents), False, origin)
    if isinstance(first, str) and os.path.splitext(first)[1][1:].isalnum() and os.path.isfile(first):  # noqa: PTH113, PTH122 (any str)
        raise ValueError(f"The corpus lists files, such as {first!r}. Give their folder, or their texts.")
    spool = Spool(batches(map(_text, documents), len, "The corpus"))
    origin.texts = lambda: spool
    texts = chain.from_iterable(spool)
    return Opened(map(str.split, texts) if tokenized else texts, not tokenized, origin)


def _open_path(path: str | os.PathLike[str], options: FileOptions, tokenized: bool) -> Opened:
    """The file stays open, and a pipe's copy stays on disk, for as long as the origin lives."""
    if isinstance(path, str) and path != "-" and not os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111
        raise ValueError(f"There is no file or folder {path[:100]!r}. Give a local path, or a list of texts.")
    stack = ExitStack()
    # Absolute, because it is read again later, perhaps from another working folder.
    rows = stack.enter_context(
        open_documents(path if path == "-" else Path(path).expanduser().absolute(), options)
    )
    source, stamps = rows.source, _stamps(rows.source.paths)

    def again(read: Callable[[], Any]) -> Callable[[], Any]:
        def unchanged() -> Any:
            if _stamps(source.paths) != stamps:
                raise ValueError(f"{source.name} has changed or moved since it was read. Read it again.")
            return read()

        return unchanged

    origin = Origin(source.name, notes=source.notes, tables=again(rows.tables))
    weakref.finalize(origin, stack.close)
    if isinstance(rows, CountRows):
        return Opened(rows.corpus if rows.corpus.vocabulary else rows.corpus.counts, False, origin)
    origin.texts, names = again(rows.texts), rows.table.columns
    origin.columns = tuple(names[i] for i in rows.text_indices) if len(names) > 1 else ()
    return Opened(rows.tokens() if tokenized else chain.from_iterable(rows.texts()), not tokenized, origin)


def _stamps(paths: list[Path]) -> list[tuple[int, int]]:
    statuses = (path.stat() for path in paths if path.is_file())
    return [(status.st_size, status.st_mtime_ns) for status in statuses]


def _peek(documents: Iterator[Any]) -> tuple[Iterator[Any], Any]:
    """The same documents, and the first that shows their form."""
    seen = []
    for document in documents:
        seen.append(document)
        if isinstance(document, Iterable):
            return chain(seen, documents), document
    return iter(seen), None


def _is_missing(cell: Any) -> bool:
    if type(cell) is list:
        return False
    return (
        cell is None
        or type(cell).__name__ in ("NAType", "NaTType")
        or (isinstance(cell, float) and cell != cell)
    )


def _text(cell: Any) -> str:
    if type(cell) is str:
        return cell
    if not isinstance(cell, str | bytes) and isinstance(cell, Iterable):
        raise TypeError(
            f"The corpus mixes raw text with documents of type {type(cell).__name__}. Give all as strings, "
            "or all as lists of tokens."
        )
    return "" if _is_missing(cell) else str(cell_text(cell))
