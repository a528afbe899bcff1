"""A labelled table as an Excel workbook. What exceeds a sheet or a cell goes on in another."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter

from ...inputs.files.source import suffix_of
from .table import LabelledTable, as_text, cells

SHEET_ROWS, SHEET_COLUMNS, CELL_UNITS = 1_048_576, 16_384, 32_767
_EXACT_BELOW = 10**15
_FIRST_YEAR = 1901  # Excel has no earlier dates but those of 1900, where its calendar is wrong
_PLAIN_NUMBER = re.compile(r"|0|(?=.{1,11}\Z)-?(?:[1-9][0-9]*|0(?=\.))(?:\.[0-9]*[1-9])?")  # shown as written
_UNTYPED = (".csv", ".tsv", ".tab", ".txt")
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_WIDTHS = 11, 60


@dataclass
class _Column:
    name: str
    holds_numbers: bool
    longest: int = 0
    num_cells: int = 1


def write_workbook(table: LabelledTable, path: Path) -> list[str]:
    columns = _survey(table)
    header = [*table.header, *(f"{c.name} (part {n + 1})" for c in columns for n in range(1, c.num_cells))]
    if len(header) > SHEET_COLUMNS:
        raise ValueError(
            f"Excel holds {SHEET_COLUMNS:,} columns, not {len(header):,}. Write .csv or .parquet."
        )
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    try:
        with xlsxwriter.Workbook(path, options) as book:
            sheets = _Sheets(book, header, [column.longest for column in columns])
            for batch in table.batches():
                for row in zip(*map(cells, batch), strict=True):
                    sheets.append(_laid_out(row, columns))
            num_sheets = len(book.worksheets())
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(f"Cannot write {path.name}: {error}") from None
    notes = [
        f"Excel holds {CELL_UNITS:,} characters a cell, so {each.name!r} goes on in columns at the right."
        for each in columns
        if each.num_cells > 1
    ]
    return notes + [f"The rows fill {num_sheets} sheets."] * (num_sheets > 1)


def _survey(table: LabelledTable) -> list[_Column]:
    """A column of a CSV file becomes numbers only if Excel will show every one just as it was written."""
    is_untyped, num_own = suffix_of(table.rows.origin.name) in _UNTYPED, len(table.header) - len(table.added)
    columns = [_Column(name, is_untyped and i < num_own, len(name)) for i, name in enumerate(table.header)]
    for batch in table.batches():
        for column, values in zip(columns, batch, strict=True):
            texts = list(map(as_text, cells(values)))
            column.holds_numbers = column.holds_numbers and all(map(_PLAIN_NUMBER.fullmatch, texts))
            column.longest = max(column.longest, *map(len, texts))
            column.num_cells = max(column.num_cells, *(len(_pieces(text)) for text in texts))
    return columns


def _laid_out(row: tuple[Any, ...], columns: list[_Column]) -> list[Any]:
    values, continued = list(row), []
    for i, column in enumerate(columns):
        if column.holds_numbers:
            values[i] = None if row[i] in ("", None) else float(row[i])
        elif column.num_cells > 1:
            first, *rest = _pieces(as_text(row[i]))
            values[i] = first if rest else row[i]
            continued += rest + [""] * (column.num_cells - 1 - len(rest))
    return values + continued


def _pieces(text: str) -> list[str]:
    """Excel counts in units of UTF-16, of which an emoji takes two."""
    if len(text) <= CELL_UNITS // 2:
        return [text]
    pieces, start = [], 0
    while start < len(text):
        units = text[start : start + CELL_UNITS].encode("utf-16-le")[: 2 * CELL_UNITS]
        pieces.append(units.decode("utf-16-le", "ignore"))
        start += len(pieces[-1])
    return pieces


class _Sheets:
    """Takes rows, and starts another sheet when one is full."""

    def __init__(self, book: Any, header: list[str], lengths: list[int]) -> None:
        self._book, self._header, self._lengths = book, header, lengths
        self._formats = {kind: book.add_format({"num_format": form}) for kind, form in _TIME_FORMATS.items()}
        self._start_sheet()

    def append(self, values: list[Any]) -> None:
        if self._row == SHEET_ROWS:
            self._start_sheet()
        for column, value in enumerate(values):
            if value is not None:
                self._write(column, value)
        self._row += 1

    def _start_sheet(self) -> None:
        number = len(self._book.worksheets()) + 1
        self._sheet, self._row = self._book.add_worksheet("Rows" if number == 1 else f"Rows {number}"), 0
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_row(0, None, self._book.add_format({"bold": True}))
        for column, length in enumerate(self._lengths):
            self._sheet.set_column(column, column, min(max(length + 2, _WIDTHS[0]), _WIDTHS[1]))
        self.append(self._header)

    def _write(self, column: int, value: Any) -> None:
        """Whatever Excel would round, shift or run is written as text."""
        place = self._row, column
        if isinstance(value, bool):
            self._sheet.write_boolean(*place, value)
        elif _is_exact_number(value):
            self._sheet.write_number(*place, value)
        elif not isinstance(value, str) and (kind := _time_kind(value)):
            self._sheet.write_datetime(*place, value, self._formats[kind])
        elif (text := as_text(value)).startswith("<r>") and text.endswith("</r>"):
            self._sheet.write_rich_string(*place, text[0], text[1:-1], text[-1])  # or it is taken for XML
        elif text:
            self._sheet.write_string(*place, text)


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, Decimal):
        return value.is_finite() and Decimal(f"{float(value):.15g}") == value
    return isinstance(value, int | float) and abs(value) < (_EXACT_BELOW if isinstance(value, int) else 1e308)


def _time_kind(value: Any) -> type | None:
    if getattr(value, "tzinfo", None) or getattr(value, "year", _FIRST_YEAR) < _FIRST_YEAR:
        return None
    if isinstance(value, datetime.timedelta) and value.days < 0:  # Excel shows it as ####
        return None
    return next((kind for kind in _TIME_FORMATS if isinstance(value, kind)), None)
