"""What a file gives: rows of text, or rows of counts, each with the user's other columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from ..streams import check_cell

if TYPE_CHECKING:
    from pandas import DataFrame

    from ..corpus import Corpus

Row = Sequence[Any]
Item = TypeVar("Item")

_BATCH_ROWS, _BATCH_CHARACTERS = 10_000, 4_000_000


@dataclass
class Table:
    """Named columns, and rows of that width that can be read again."""

    columns: list[str]
    rows: Callable[[], Iterable[Row]]

    def cells(self, indices: list[int]) -> Iterator[Row]:
        """The rows, cut down to some columns."""
        return ([row[i] for i in indices] for row in self.rows())

    def frames(self, text_indices: list[int], name: str) -> Iterator[DataFrame]:
        from pandas import DataFrame

        for rows in _batches(
            self.rows(), lambda row: sum(len(cell_text(row[i])) for i in text_indices), name
        ):
            yield DataFrame(rows, columns=self.columns, dtype=object)  # so None rounds no integer


@dataclass
class TextRows:
    """One document for each row of the user's data. `notes` says what was decided about the file."""

    name: str
    table: Table
    text_columns: tuple[str, ...]
    notes: list[str] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    are_alternatives: bool = False  # the first filled text column is used, not all of them joined

    @overload
    def texts(self, as_tokens: Literal[False] = False) -> Iterator[list[str]]: ...
    @overload
    def texts(self, as_tokens: Literal[True]) -> Iterator[list[list[str]]]: ...
    def texts(self, as_tokens: bool = False) -> Iterator[list[Any]]:
        """Batches with one string a row, which is empty where the text is missing.

        With `as_tokens`, a row is a list: the items of a list as they stand, or a text split at spaces.
        """
        rows = self.table.cells(self._text_indices())
        if self.are_alternatives:
            rows = ([cell for cell in row if cell_text(cell).strip()][:1] for row in rows)
        if as_tokens:
            tokens = ([token for cell in row for token in _tokens(cell)] for row in rows)
            return _batches(tokens, lambda row: sum(map(len, row)), self.name)
        return _batches(("\n".join(filter(None, map(cell_text, row))) for row in rows), len, self.name)

    def tables(self) -> Iterator[DataFrame]:
        """The same rows with all their columns, in batches whose index counts the rows from 0."""
        start = 0
        for frame in self.table.frames(self._text_indices(), self.name):
            yield frame.set_axis(range(start, start := start + len(frame)))

    def _text_indices(self) -> list[int]:
        return list(map(self.table.columns.index, self.text_columns))


@dataclass
class CountRows:
    """Documents that are already counted. `id_columns` holds whatever else the file says of each."""

    name: str
    corpus: Corpus
    id_columns: dict[str, list[Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)

    def tables(self) -> Iterator[DataFrame]:
        from pandas import DataFrame

        yield DataFrame(self.id_columns, index=range(self.corpus.num_documents))


def cell_text(cell: Any) -> str:
    """A cell as text: empty if it is missing, and a line for each string of a list."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "replace")
    if isinstance(cell, Iterable):
        return "" if isinstance(cell, dict) else "\n".join(_tokens(list(cell)))
    return "" if cell is None or cell != cell else str(cell)


def _tokens(cell: Any) -> list[str]:
    if isinstance(cell, list):
        return [token for token in cell if isinstance(token, str) and token]
    return cell_text(cell).split()


def _batches(items: Iterable[Item], size_of: Callable[[Item], int], name: str) -> Iterator[list[Item]]:
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += (size := size_of(item))
        check_cell(size, name)
        if total >= _BATCH_CHARACTERS or len(batch) == _BATCH_ROWS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
