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
        with _open(path, name) as file:
            _check_sizes(file.metadata, name)
            columns = _flat(file.schema_arrow.empty_table()).column_names
        super().__init__(columns, lambda: self.cells(list(range(len(columns)))))
        self._path, self._name = path, name

    def cells(self, indices: list[int]) -> Iterator[Row]:
        for table in _tables(self._path, self._name):
            yield from zip(*(table.column(i).to_pylist() for i in indices), strict=True)

    def frames(self, text_indices: list[int], name: str) -> Iterator[Any]:
        for table in _tables(self._path, name):
            yield table.to_pandas(ignore_metadata=True, integer_object_nulls=True)


@contextmanager
def _open(path: Path, name: str) -> Iterator[Any]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise ValueError(f"Reading {name} needs pyarrow: pip install 'gensim-rg[parquet]'.") from None
    with path.open("rb") as stream:  # given a name, pyarrow might take it for a URL
        try:
            yield pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pyarrow.ArrowException, OSError) as error:
            raise ValueError(f"{name} is not a readable Parquet file: {error}") from None


def _check_sizes(metadata: Any, name: str) -> None:
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for column in map(group.column, range(group.num_columns)):
            check_cell(column.total_uncompressed_size // max(group.num_rows, 1), name)
            if column.total_uncompressed_size > max(
                _MAX_COLUMN, _MAX_COLUMN_RATIO * column.total_compressed_size
            ):
                raise ValueError(
                    f"The column {column.path_in_schema!r} of {name} unpacks to over "
                    f"{_MAX_COLUMN / 1e6:g} MB and over {_MAX_COLUMN_RATIO} times its size in one row group, "
                    "which is the limit. Split any enormous cell, or write smaller row groups."
                )


def _tables(path: Path, name: str) -> Iterator[Any]:
    with _open(path, name) as file:
        import pyarrow

        batches: list[Any] = []
        total, start, packed_size = 0, 0, path.stat().st_size
        for batch in file.iter_batches(_READ_ROWS, use_threads=False):
            batches.append(batch)
            total += (size := batch.nbytes)
            check_unpacked(total, packed_size, name)
            if size > _BATCH_BYTES:
                check_cell(max(batch.slice(row, 1).nbytes for row in range(len(batch))), name)
            if total - start > _BATCH_BYTES:
                yield _flat(pyarrow.Table.from_batches(batches))
                batches, start = [], total
        if batches:
            yield _flat(pyarrow.Table.from_batches(batches))


def _flat(table: Any) -> Any:
    while (flatter := table.flatten()).schema != table.schema:
        table = flatter
    return table
