"""The one way into a file, a folder or a pipe of documents."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import repeat

from .columns import (
    COLUMN_OPTION,
    by_column,
    chosen_rows,
    column_index,
    sample_rows,
    text_columns,
    with_late_cells,
)
from .counts import count_rows
from .delimited import delimited_rows, find_layout
from .folders import folder_rows
from .formats import format_of
from .options import FORMATS, FileOptions
from .parquet import ParquetTable
from .records import json_rows
from .references import TAGGED, reference_rows
from .rows import CountRows, Table, TextRows
from .source import Source, open_source
from .tables import grid_table
from .term_tables import count_columns, table_counts
from .workbooks import sheet_rows

_COUNTS, _WORKBOOKS = ("mm", "ldac", "uci"), ("xlsx", "xls", "ods")


@contextmanager
def open_documents(path: str | os.PathLike[str], options: FileOptions) -> Iterator[TextRows | CountRows]:
    """The rows of a local file or folder, or of standard input for "-". They can be read until exit."""
    if options.format not in (None, *FORMATS):
        raise ValueError(f"format= (--format) must be one of {', '.join(FORMATS)}, not {options.format!r}.")
    with open_source(os.fspath(path), options.encoding) as source, ExitStack() as stack:
        yield _read(source, _checked_format(source, options), options, stack)


def _checked_format(source: Source, options: FileOptions) -> str:
    if source.path.is_dir():
        file_format = "folder"
    elif options.format == "dtm":  # any table can hold counts
        found = format_of(source, True)
        file_format = found if found in (*_WORKBOOKS, "parquet", "tsv") else "csv"
    else:
        file_format = options.format or format_of(source, bool(options.columns))
    has_no_columns = file_format in ("folder", "txt", *_COUNTS) or options.format == "dtm"
    for option, is_misplaced in {
        COLUMN_OPTION: options.columns and has_no_columns,
        "sheet= (--sheet)": options.sheet and file_format not in _WORKBOOKS,
        "dictionary= (--dictionary)": options.dictionary and file_format not in _COUNTS,
        "format= (--format)": options.format not in (None, "txt") and file_format == "folder",
    }.items():
        if is_misplaced:
            kind = "a folder of texts" if file_format == "folder" else options.format or file_format
            raise ValueError(f"{option} does not apply to {source.name}, which is read as {kind}.")
    return file_format


def _read(source: Source, file_format: str, options: FileOptions, stack: ExitStack) -> TextRows | CountRows:
    if file_format == "folder":
        return folder_rows(source)
    if file_format == "txt":
        return TextRows(source, Table(["text"], (lambda: _line_rows(source)) if source.head else list), [0])
    if file_format in ("json", "jsonl"):
        return json_rows(source, options.columns)
    if file_format in (*TAGGED, "bibtex"):
        return reference_rows(source, file_format, options.columns)
    if file_format in _COUNTS:
        return count_rows(source, file_format, options.dictionary)
    if file_format == "parquet":
        table: Table = ParquetTable(source.seekable_path(stack), source.name)
    elif file_format in _WORKBOOKS:
        cells = sheet_rows(source, source.seekable_path(stack), options.sheet)
        table = grid_table(lambda: cells, len(cells[0]) if cells else 1, options.columns, source.notes)
    else:
        layout = find_layout(source, "\t" if file_format == "tsv" else ",", bool(options.columns))
        table = grid_table(
            lambda: delimited_rows(source, layout), layout.width, options.columns, source.notes
        )
    return _table_rows(source, table, options)


def _line_rows(source: Source) -> Iterator[tuple[str]]:
    """Blank lines count, so that rows match line numbers, but not those that end the file."""
    num_blank = 0
    for line in source.lines():
        if line.isspace():
            num_blank += 1
            continue
        yield from repeat(("",), num_blank)
        yield (line.removesuffix("\n"),)
        num_blank = 0


def _table_rows(source: Source, table: Table, options: FileOptions) -> TextRows | CountRows:
    if options.columns:
        chosen = [column_index(each, table.columns, source.name) for each in options.columns]
        return TextRows(source, table, chosen)
    if not (sample := by_column(sample_rows(table.rows()))):
        return TextRows(source, table, [0])
    if is_count := count_columns(table.columns, sample, options.format == "dtm"):
        return table_counts(source, table, is_count)
    return chosen_rows(
        source, table, text_columns(with_late_cells(table, sample), table.columns, source.name)
    )
