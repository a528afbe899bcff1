"""The rows of CSV and TSV files, whichever delimiter they use."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from statistics import mode
from typing import Any

from ..streams import MAX_CELL
from .columns import by_column, holds_prose, is_number, is_short, mostly
from .source import Source
from .tables import is_filled

_DELIMITERS = "\t;|,"  # a tie goes to the one that is rarer in prose
_NO_DELIMITER = "\uffff"  # not a character
_LEAST_REGULARITY, _SURE_REGULARITY = 0.6, 0.95
_SPACES_AFTER_QUOTE = re.compile(r'(?<=") +(?=[\r\n]*$)')
_INCHES = re.compile(r'\d"')
_SURELY_QUOTED = 20  # cells
_AS_LINES = "or read each line whole with format='txt' (--format txt)"


@dataclass(frozen=True)
class Layout:
    delimiter: str = _NO_DELIMITER
    width: int = 1
    is_quoted: bool = True
    is_spaced: bool = False  # a space follows each delimiter

    def reader(self, lines: Iterable[str]) -> Any:
        csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
        tidy = (_SPACES_AFTER_QUOTE.sub("", line) if " " in line[-3:] else line for line in lines)
        quoting: Any = csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE
        return csv.reader(
            tidy, delimiter=self.delimiter, quoting=quoting, skipinitialspace=self.is_spaced, strict=True
        )


def delimited_rows(source: Source, layout: Layout) -> Iterator[list[str]]:
    """Stream the rows. One that is wider than the table is an error, since its text may have shifted."""
    reader, width = layout.reader(source.lines(newline="")), layout.width
    row_start, in_table = 1, False
    try:
        for row in reader:
            if len(row) > width and in_table and is_filled(row[width:]):
                raise ValueError(
                    f"Line {row_start} of {source.name} has {len(row)} cells, but the table has {width} "
                    f"columns. Put quotes around text that holds {layout.delimiter!r}, {_AS_LINES}."
                )
            in_table = in_table or len(row) == width
            row_start = reader.line_num + 1
            yield row
    except csv.Error as error:
        if "field limit" in str(error):
            raise ValueError(
                f"The row at line {row_start} of {source.name} has an unclosed quote, or a cell of over "
                f"{MAX_CELL / 1e6:g} MB, which is the limit. Split it into documents, {_AS_LINES}."
            ) from None
        raise ValueError(
            f"The row at line {row_start} of {source.name} has a stray or unclosed quote. Double the quotes "
            f"inside quoted text, {_AS_LINES}."
        ) from None


def find_layout(source: Source, usual_delimiter: str) -> Layout:
    """The layout of a file that is known to be a table, perhaps of one column."""
    samples = [_Sample(source.head, delimiter) for delimiter in _DELIMITERS]
    tables = [each for each in samples if each.regularity >= _LEAST_REGULARITY and each.has_columns()]
    usual = samples[_DELIMITERS.index(usual_delimiter)]
    if tables:
        layout = max(tables, key=lambda each: (each.has_header(), each.regularity)).layout
    elif usual.rows and _are_names(usual.rows[0]):
        layout = replace(usual.layout, width=len(usual.rows[0]))
    else:
        layout = Layout()
    # Tab-separated and one-column files are often written with no quoting, so a quote is just text.
    if layout.delimiter in ("\t", _NO_DELIMITER) and not _is_well_quoted(source.lines(newline=""), layout):
        return replace(layout, is_quoted=False)
    return replace(layout, is_quoted=not _quotes_pair_by_chance(source.lines(newline=""), layout))


def looks_like_table(source: Source) -> bool:
    """Whether a file of another name is plainly a table, and not lines of prose or of tokens."""
    for delimiter in _DELIMITERS:
        sample = _Sample(source.head, delimiter)
        if sample.regularity < _SURE_REGULARITY or len(sample.rows) < 3 or not sample.has_columns():
            continue
        if delimiter != "\t" and sample.is_spaced and not (sample.has_header() and sample.has_numbers()):
            continue
        has_prose = any(map(holds_prose, sample.columns))
        if sample.has_header() and (has_prose or sample.has_numbers()):
            return True
        if has_prose and any(mostly(is_short, cells, 0.8) for cells in sample.columns):
            return True
    return False


class _Sample:
    """The first rows as one delimiter splits them."""

    def __init__(self, lines: list[str], delimiter: str) -> None:
        self.lines = lines
        layout = Layout(delimiter, is_spaced=True)
        if delimiter == "\t":
            layout = replace(layout, width=mode(line.count("\t") + 1 for line in lines or [""]))
            layout = replace(layout, is_quoted=_is_well_quoted(lines, layout, is_whole=False))
        self.rows = _parse(lines, layout)
        widths = [len(row) for row in self.rows]
        usual = mode(reversed(widths or [1]))
        start = widths.index(usual) if widths else 0
        # Rows may omit empty cells at their end, so a header can be wider than most of them.
        headers = [row for row in self.rows[: start + 1] if _are_names(row)]
        self.header = max(headers, key=len, default=[])
        self.regularity = widths.count(usual) / (len(widths) - min(start, 20)) if usual > 1 else 0
        self.columns = by_column(self.rows[start + 1 :][:200] or self.rows[start:])
        unspaced = _parse(lines, replace(layout, is_spaced=False))
        second_cells = (row[1] for row in unspaced if len(row) > 1)
        self.is_spaced = mostly(lambda cell: cell.startswith(" "), second_cells, 0.5)
        is_spaced = self.is_spaced or list(map(len, unspaced)) != widths
        self.layout = replace(layout, width=max(usual, len(self.header)), is_spaced=is_spaced)

    def has_header(self) -> bool:
        """Names stand above the rows, and they are not just one more row of short cells."""
        pairs = list(zip(self.header, self.columns, strict=False))
        return not any(map(is_number, self.header[:1])) and any(
            name.strip() and not is_number(name) and (holds_prose(cells) or mostly(is_number, cells))
            for name, cells in pairs
        )

    def has_numbers(self) -> bool:
        return any(mostly(is_number, cells) for cells in self.columns)

    def is_punctuation(self) -> bool:
        text, delimiter = "".join(self.lines), self.layout.delimiter
        return text.count(f"{delimiter} ") == text.count(delimiter) and f'{delimiter} "' not in text

    def has_columns(self) -> bool:
        """Whether the delimiter parts columns, and is not a mark inside every text of one column."""
        delimiter = self.layout.delimiter
        if delimiter == "\t" or self.has_header():
            return True
        if len(self.rows[0]) == 1 and is_short(self.rows[0][0]):  # one name, or a title
            return bool(self.header) or mostly(is_number, self.columns[0])
        if self.is_punctuation():
            return bool(self.header) or self.has_numbers()
        has_quotes = any(f'{delimiter}"' in line or f'"{delimiter}' in line for line in self.lines)
        return delimiter == "," or has_quotes or any(mostly(is_short, cells) for cells in self.columns)


def _parse(lines: list[str], layout: Layout) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the rows before it still count; a real fault is reported when reading
        rows.extend(filter(is_filled, layout.reader(lines)))
    return rows


def _is_well_quoted(lines: Iterable[str], layout: Layout, is_whole: bool = True) -> bool:
    """Whether quotes pair up, and no pair holds what are plainly whole rows."""
    reader, last_line = replace(layout, is_quoted=True).reader(lines), 0
    try:
        for row in reader:
            if reader.line_num > last_line + 1 and layout.width > 1:
                parts = filter(None, "\t".join(row).splitlines())
                if all(part.count("\t") == layout.width - 1 for part in parts):
                    return False
            last_line = reader.line_num
    except csv.Error as error:
        ends_in_cell = not is_whole and "end of data" in str(error) and 2 * last_line > reader.line_num
        return ends_in_cell or "field limit" in str(error)  # reading will report the limit
    return True


def _quotes_pair_by_chance(lines: Iterator[str], layout: Layout) -> bool:
    """Whether rows would merge between stray quotes, such as an opening one and that of 27".

    A program that quotes cells leaves no quote in an unquoted one, and quotes more than what looks like rows.
    """
    opens_cell = re.compile(f'(^|{re.escape(layout.delimiter)}) *"').search
    num_quoted = num_merged = num_stray = 0
    for line in lines:
        if '"' not in line:
            continue
        if not opens_cell(line):
            num_stray += 1
            continue
        parts = [line]
        try:
            next(layout.reader(chain([line], (parts.append(each) or each for each in lines))))  # type: ignore[func-returns-value]
        except csv.Error:
            return False  # reading will report it
        are_rows = len(parts) > 1 and all(part.count(layout.delimiter) == layout.width - 1 for part in parts)
        if are_rows and (_INCHES.search(parts[-1]) or num_stray or (layout.width > 1 and len(parts) > 2)):
            num_merged += 1
        elif (num_quoted := num_quoted + 1) > num_merged + num_stray + _SURELY_QUOTED:
            return False
    return num_merged > 0 and num_merged + num_stray > num_quoted


def _are_names(row: list[str]) -> bool:
    return len(row) > 1 and all(map(is_short, row))
