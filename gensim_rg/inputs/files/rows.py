"""What a file gives: rows of text, or rows of counts, each with the user's other columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..corpus import Corpus
from ..streams import check_cell
from .source import STRAY_BYTES, Source

Row = Sequence[Any]
Item = TypeVar("Item")

_BATCH_ROWS, _BATCH_CHARACTERS = 10_000, 4_000_000


@dataclass
class Table:
    """Named columns, and rows of that width that can be read again."""

    columns: list[str]
    rows: Callable[[], Iterable[Row]]

    def cells(self, indices: list[int]) -> Iterator[Row]:
        return ([row[i] for i in indices] for row in self.rows())

    def frames(self, text_indices: list[int], name: str) -> Iterator[Any]:
        from pandas import DataFrame

        for rows in batches(self.rows(), lambda row: sum(len(cell_text(row[i])) for i in text_indices), name):
            yield DataFrame(rows, columns=self.columns, dtype=object)  # so None rounds no integer


@dataclass
class TextRows:
    """One document for each row of the user's data."""

    source: Source
    table: Table
    text_indices: list[int]
    are_alternatives: bool = False  # the first filled text column is used, not all of them joined

    def texts(self) -> Iterator[list[str]]:
        """Batches with one string a row, which is empty where the text is missing."""
        texts = ("\n".join(filter(None, map(cell_text, row))) for row in self._cells())
        return batches(texts, len, self.source.name)

    def tokens(self) -> Iterator[list[str]]:
        """For each row, the items of a list as they stand, or a text split at spaces."""
        return ([token for cell in row for token in _tokens(cell)] for row in self._cells())

    def tables(self) -> Iterator[Any]:
        """The same rows with all their columns, in DataFrames whose index counts the rows from 0."""
        start = 0
        for frame in self.table.frames(self.text_indices, self.source.name):
            yield frame.set_axis(range(start, start := start + len(frame)))

    def _cells(self) -> Iterator[Row]:
        rows = self.table.cells(self.text_indices)
        if self.are_alternatives:
            return ([cell for cell in row if cell_text(cell).strip()][:1] for row in rows)
        return rows


@dataclass
class CountRows:
    """Documents that are already counted. `id_columns` holds whatever else the file says of each."""

    source: Source
    corpus: Corpus
    id_columns: dict[str, list[Any]] = field(default_factory=dict)

    def tables(self) -> Iterator[Any]:
        from pandas import DataFrame

        yield DataFrame(self.id_columns, index=range(self.corpus.num_documents))


def cell_text(cell: Any) -> str:
    """A cell as text: empty if it is missing, and a line for each string of a list."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bytes):
        return cell.decode("utf-8", STRAY_BYTES)
    if isinstance(cell, Iterable):
        return "" if isinstance(cell, dict) else "\n".join(_tokens(list(cell)))
    return "" if cell is None or cell != cell else str(cell)


def batches(items: Iterable[Item], size_of: Callable[[Item], int], name: str) -> Iterator[list[Item]]:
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


def _tokens(cell: Any) -> list[str]:
    if isinstance(cell, list):
        return [token for token in cell if isinstance(token, str) and token]
    return cell_text(cell).split()
