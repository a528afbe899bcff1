"""The one way into a file, a folder or a pipe of documents."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import repeat
from pathlib import Path

from .columns import (
    COLUMN_OPTION,
    by_column,
    choose_text_columns,
    column_index,
    holds_prose,
    is_usual_name,
    text_column,
)
from .counts import count_rows, table_counts
from .delimited import delimited_rows, find_layout
from .folders import folder_rows
from .formats import WORKBOOKS, format_of
from .options import FORMATS, FileOptions
from .parquet import ParquetTable
from .records import json_rows
from .references import reference_rows
from .rows import CountRows, Table, TextRows
from .source import Source, open_source, read_word_list, seekable_path
from .tables import grid_table, sample_rows
from .term_tables import count_columns
from .workbooks import sheet_rows

__all__ = ["CountRows", "TextRows", "choose_text_columns", "open_documents", "read_word_list"]

_COUNTS = ("mm", "ldac", "uci")
_BINARY = (*WORKBOOKS, "parquet")


@contextmanager
def open_documents(source: str | os.PathLike[str], options: FileOptions) -> Iterator[TextRows | CountRows]:
    """The rows of a local file or folder, or of standard input for "-". They can be read until exit."""
    if options.format not in (None, *FORMATS):
        raise ValueError(f"format= (--format) must be one of {', '.join(FORMATS)}, not {options.format!r}.")
    name = os.fspath(source)
    with open_source(name, options.encoding) as opened, ExitStack() as stack:
        file_format = _checked_format(opened, options)
        rows = _read(opened, file_format, options, stack)
        if file_format != "folder" and name != "-":
            rows.paths.insert(0, Path(name).expanduser())
        if file_format not in ("folder", *_BINARY) and not options.encoding and "utf" not in opened.encoding:
            rows.notes.insert(
                0, f"Read {opened.name} as {opened.encoding}; encoding= (--encoding) names another."
            )
        yield rows


def _checked_format(source: Source, options: FileOptions) -> str:
    if source.path.is_dir():
        file_format = "folder"
    elif options.format == "dtm":  # any table can hold counts
        file_format = found if (found := format_of(source, True)) in (*_BINARY, "tsv") else "csv"
    else:
        file_format = options.format or format_of(source, bool(options.columns))
    for option, is_misplaced in {
        COLUMN_OPTION: options.columns
        and (file_format in ("folder", "txt", *_COUNTS) or options.format == "dtm"),
        "sheet= (--sheet)": options.sheet and file_format not in WORKBOOKS,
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
        return _line_rows(source)
    if file_format in ("json", "jsonl"):
        return json_rows(source, options.columns)
    if file_format in ("ris", "pubmed", "wos", "endnote", "bibtex"):
        return reference_rows(source, file_format, options.columns)
    if file_format in _COUNTS:
        return count_rows(source, file_format, options.dictionary)
    notes: list[str] = []
    if file_format == "parquet":
        table: Table = ParquetTable(stack.enter_context(seekable_path(source)), source.name)
    elif file_format in WORKBOOKS:
        cells = sheet_rows(source, options.sheet, notes)
        table = grid_table(lambda: cells, len(cells[0]) if cells else 1, options.columns, notes)
    else:
        layout = find_layout(source, "\t" if file_format == "tsv" else ",")
        table = grid_table(lambda: delimited_rows(source, layout), layout.width, options.columns, notes)
    return _table_rows(table, options, source.name, notes)


def _line_rows(source: Source) -> TextRows:
    def rows() -> Iterator[tuple[str]]:
        """Blank lines count, so that rows match line numbers, but not those that end the file."""
        num_blank = 0
        for line in source.lines():
            if line.isspace():
                num_blank += 1
                continue
            yield from repeat(("",), num_blank)
            yield (line.removesuffix("\n"),)
            num_blank = 0

    return TextRows(source.name, Table(["text"], rows if source.head else list), ("text",))


def _table_rows(table: Table, options: FileOptions, name: str, notes: list[str]) -> TextRows | CountRows:
    if options.columns:
        chosen = [column_index(column, table.columns, name) for column in options.columns]
    elif not (sample := by_column(sample_rows(table.rows()))):
        chosen = [0]
    elif is_count := count_columns(table.columns, sample, options.format == "dtm"):
        return table_counts(table, is_count, name, notes)
    else:
        chosen = [text_column(_with_late_cells(table, sample), table.columns, name)]
        if len(table.columns) > 1:
            notes.append(
                f"Took the text from column {table.columns[chosen[0]]!r}; {COLUMN_OPTION} names another."
            )
    return TextRows(name, table, tuple(table.columns[i] for i in chosen), notes)


def _with_late_cells(table: Table, sample: list[tuple[str, ...]]) -> dict[int, tuple[str, ...]]:
    """The text may start far down, as when a survey gained its open question in a later wave."""
    cells = dict(enumerate(sample))
    empty = [i for i in cells if not "".join(cells[i]).strip()]
    if empty and not any(is_usual_name(table.columns[i]) and holds_prose(cells[i]) for i in cells):
        cells.update(zip(empty, by_column(sample_rows(table.cells(empty))), strict=False))
    return cells
