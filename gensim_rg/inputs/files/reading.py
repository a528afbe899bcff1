"""The one way into a file, a folder or a pipe of documents."""

import os
import re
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
    mostly,
    plain_name,
    text_column,
)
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
from .workbooks import sheet_rows

__all__ = ["CountRows", "TextRows", "choose_text_columns", "open_documents", "read_word_list"]

_COUNTS = ("mm", "ldac", "uci")
_BINARY = (*WORKBOOKS, "parquet")
_LEAST_TERMS, _LEAST_ZEROS = 10, 0.3  # what tells counts of words from ratings and measurements
_ID_NAMES = {"id", "doc", "document", "index"}  # in the first column; elsewhere they are words
_NOT_A_WORD = re.compile(r"column \d+|doc(ument)?[_ ]?id|unnamed: \d+|__index_level_\d+__", re.IGNORECASE)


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
    if file_format in ("ris", "pubmed", "wos", "bibtex"):
        return reference_rows(source, file_format, options.columns)
    if file_format in _COUNTS:
        from .counts import count_rows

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
    elif is_count := _count_columns(table.columns, sample, options.format == "dtm"):
        from .counts import table_counts

        return table_counts(table, is_count, name, notes)
    else:
        chosen = [text_column(dict(enumerate(sample)), table.columns, name)]
        if len(table.columns) > 1:
            notes.append(
                f"Took the text from column {table.columns[chosen[0]]!r}; {COLUMN_OPTION} names another."
            )
    return TextRows(name, table, tuple(table.columns[i] for i in chosen), notes)


def _count_columns(names: list[str], sample: list[tuple[str, ...]], is_sure: bool) -> list[bool] | None:
    """Which columns count words, if this is a document-term table."""
    is_count = [
        (all(map(_is_count, set(cells))) or mostly(_is_count, cells, 0.8)) and not _NOT_A_WORD.fullmatch(name)
        for name, cells in zip(names, sample, strict=True)
    ]
    first = sample[0]
    is_count[0] &= plain_name(names[0]) not in _ID_NAMES and (len(first) < 10 or len(set(first)) < len(first))
    if is_sure:
        return is_count
    counts = [cell for cells, counted in zip(sample, is_count, strict=True) if counted for cell in cells]
    is_sparse = sum(not cell.strip(" 0.") for cell in counts) >= _LEAST_ZEROS * len(counts)
    has_terms = sum(is_count) >= max(_LEAST_TERMS, 0.8 * len(names))
    others = (cells for cells, counted in zip(sample, is_count, strict=True) if not counted)
    return is_count if has_terms and is_sparse and not any(map(holds_prose, others)) else None


def _is_count(cell: str) -> bool:
    try:
        return float(cell.strip() or 0) >= 0
    except ValueError:
        return False
