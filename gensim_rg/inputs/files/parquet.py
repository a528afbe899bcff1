"""The rows of a Parquet file, streamed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..streams import check_cell, check_unpacked
from .rows import Row, Table

# A page is unpacked whole, and only the size of its column is known beforehand.
_MAX_COLUMN, _MAX_COLUMN_RATIO = 200_000_000, 15
_READ_ROWS = 64  # few, because a long value that is stored once may stand in every row
_BATCH_BYTES = 4_000_000


class ParquetTable(Table):
    """Columns keep their types. Fields of nested records become columns, named as in `post.body`."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name
        with self._open() as file:
            for group in map(file.metadata.row_group, range(file.num_row_groups)):
                for column in map(group.column, range(group.num_columns)):
                    _check_size(column, group.num_rows, name)
            columns = _flat(file.schema_arrow.empty_table()).column_names
        super().__init__(columns, lambda: self.cells(list(range(len(columns)))))

    def cells(self, indices: list[int]) -> Iterator[Row]:
        for table in self._tables():
            yield from zip(*(table.column(i).to_pylist() for i in indices), strict=True)

    def frames(self, text_indices: list[int], name: str) -> Iterator[Any]:
        return (table.to_pandas(ignore_metadata=True, integer_object_nulls=True) for table in self._tables())

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            import pyarrow.parquet
        except ImportError:
            raise ValueError(f"{self._name} needs pyarrow: pip install 'gensim-rg[parquet]'.") from None
        with self._path.open("rb") as stream:  # given a name, pyarrow might take it for a URL
            try:
                yield pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            except (pyarrow.ArrowException, OSError) as error:
                raise ValueError(f"{self._name} is not a readable Parquet file: {error}") from None

    def _tables(self) -> Iterator[Any]:
        with self._open() as file:
            import pyarrow

            parts, total, start, packed_size = [], 0, 0, self._path.stat().st_size
            for part in file.iter_batches(_READ_ROWS, use_threads=False):
                parts.append(part)
                check_unpacked(total := total + part.nbytes, packed_size, self._name)
                if total - start > _BATCH_BYTES:  # which any enormous cell brings about
                    check_cell(max(part.slice(row, 1).nbytes for row in range(len(part))), self._name)
                    yield _flat(pyarrow.Table.from_batches(parts))
                    parts, start = [], total
            if parts:
                yield _flat(pyarrow.Table.from_batches(parts))


def _check_size(column: Any, num_rows: int, name: str) -> None:
    check_cell(column.total_uncompressed_size // max(num_rows, 1), name)
    if column.total_uncompressed_size > max(_MAX_COLUMN, _MAX_COLUMN_RATIO * column.total_compressed_size):
        raise ValueError(
            f"The column {column.path_in_schema!r} of {name} unpacks to over {_MAX_COLUMN / 1e6:g} MB and "
            f"over {_MAX_COLUMN_RATIO} times its size in one row group, which is the limit. Split any "
            "enormous cell, or write smaller row groups."
        )


def _flat(table: Any) -> Any:
    while (flatter := table.flatten()).schema != table.schema:
        table = flatter
    return table
