"""The rows of CSV and TSV files, whichever delimiter they use.

csv.Sniffer and CleverCSV both split one column of prose at its punctuation, so the cells decide here.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import mode
from typing import Any

from ..streams import MAX_CELL
from .columns import by_column, holds_prose, is_filled, is_number, is_short, is_usual_name, mostly
from .source import Source

_NO_DELIMITER = "\uffff"  # not a character
_LEAST_REGULARITY, _SURE_REGULARITY = 0.6, 0.95
_SPACES_AFTER_QUOTE = re.compile(r'(?<=") +(?=[\r\n]*$)')
_ID = re.compile(r"[!-~]*[\d_][!-~]*")
_SURELY_QUOTED = 20  # cells
_AS_LINES = "or read each line whole with format='txt' (--format txt)"


@dataclass(frozen=True)
class Layout:
    delimiter: str = _NO_DELIMITER
    width: int = 1
    is_quoted: bool = True
    is_spaced: bool = False  # a space follows each delimiter

    def reader(self, lines: Iterable[str], strict: bool = True) -> Any:
        csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
        tidy = (_SPACES_AFTER_QUOTE.sub("", line) if " " in line[-3:] else line for line in lines)
        quoting: Any = csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE
        return csv.reader(
            tidy, delimiter=self.delimiter, quoting=quoting, skipinitialspace=self.is_spaced, strict=strict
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
        size = f", or a cell of over {MAX_CELL / 1e6:g} MB, the limit" if "field limit" in str(error) else ""
        raise ValueError(
            f"The row at line {row_start} of {source.name} has a stray or unclosed quote{size}. Double the "
            f"quotes inside quoted text, {_AS_LINES}."
        ) from None


def find_layout(source: Source, usual_delimiter: str, has_columns: bool) -> Layout:
    """The layout of a file that is known to be a table, perhaps of one column."""
    samples = _samples(source.head)
    regular = [each for each in samples if each.regularity >= _LEAST_REGULARITY]
    unsure = [each for each in samples if each.is_ambiguous()]
    usual = next(iter(unsure or (each for each in samples if each.delimiter == usual_delimiter)))
    has_names = bool(usual.rows) and _are_names(usual.rows[0])
    layout = Layout()
    if tables := [each for each in regular if each.has_columns()]:
        layout = max(tables, key=lambda each: (each.has_header, each.regularity)).layout
    elif has_names and (has_columns or not usual.is_spaced):
        layout = replace(usual.layout, width=len(usual.rows[0]))
    elif has_columns and usual in regular and len(usual.rows[0]) > 1:
        layout = usual.layout
    elif unsure:
        raise ValueError(
            f"Cannot tell whether {usual.delimiter!r} parts columns in {source.name}, or is punctuation. "
            f"Name the text with column= (--column), {_AS_LINES}."
        )
    return replace(layout, is_quoted=_is_quoted(source.lines(newline=""), replace(layout, is_quoted=True)))


def looks_like_table(source: Source) -> bool:
    """Whether a file of another name is plainly a table, and not lines of prose or of tokens."""
    return any(each.is_plain_table() for each in _samples(source.head))


class _Sample:
    """The first rows as one delimiter splits them."""

    def __init__(self, lines: list[str], layout: Layout) -> None:
        self.rows, unspaced = _parse(lines, replace(layout, is_spaced=True)), _parse(lines, layout)
        self.delimiter = mark = layout.delimiter
        widths = list(map(len, self.rows))
        usual = mode(reversed(widths or [1]))
        start = widths.index(usual) if widths else 0
        self.regularity = widths.count(usual) / (len(widths) - min(start, 20)) if usual > 1 else 0
        self.columns = by_column(self.rows[start + 1 :][:200] or self.rows[start:])
        # Rows may omit empty cells at their end, so a header can be wider than most of them.
        self.header = max(filter(_are_names, self.rows[: start + 1]), key=len, default=[])
        self.has_header = not any(map(is_number, self.header[:1])) and any(
            name.strip() and not is_number(name) and (holds_prose(cells) or mostly(is_number, cells))
            for name, cells in zip(self.header, self.columns, strict=False)
        )
        self.has_numbers = any(mostly(is_number, cells) for cells in self.columns)
        self.is_spaced = mostly(lambda cell: cell[0] == " ", (row[1] for row in unspaced if row[1:]), 0.5)
        if self.is_spaced:  # as in prose, where some lines quote speech
            self.has_quotes = mostly(lambda line: f'{mark} "' in line or f'"{mark} ' in line, lines, 0.8)
        else:
            self.has_quotes = any(f'{mark}"' in line or f'"{mark}' in line for line in lines)
        skips_spaces = self.is_spaced or list(map(len, unspaced)) != widths
        self.layout = replace(layout, width=max(usual, len(self.header)), is_spaced=skips_spaces)

    def has_columns(self) -> bool:
        """Whether the delimiter parts columns, and is not a mark inside every text of one column."""
        if self.delimiter == "\t" or self._is_plainly_headed():
            return True
        if len(first := self.rows[0]) == 1 and is_short(first[0]):  # one name, or a title
            is_title = self.has_header and not (self.is_spaced or is_usual_name(first[0]))
            return is_title or mostly(is_number, self.columns[0]) or bool(self.header and self.has_quotes)
        if self.is_spaced:
            has_labels = self.has_header and any(map(_heads_labels, self.header, self.columns))
        else:
            has_labels = self.has_header or any(mostly(is_short, cells) for cells in self.columns)
        return has_labels or self.has_numbers or self.has_quotes

    def is_plain_table(self) -> bool:
        if len(self.rows) < 3:
            return False
        if self.regularity < _SURE_REGULARITY or not self.has_columns():
            return self.is_ambiguous()
        if self.is_spaced and self.delimiter != "\t":  # as in prose, which must lose no clause
            has_labels = self.has_header or (self.has_numbers and sum(map(holds_prose, self.columns)) == 1)
        elif self.delimiter == "," and not self.has_quotes:  # a clause can be short too
            has_labels = any(map(_are_codes, self.columns))
        else:
            has_labels = self.has_header or any(mostly(is_short, cells, 0.8) for cells in self.columns)
        return self._is_plainly_headed() or (has_labels and any(map(holds_prose, self.columns)))

    def is_ambiguous(self) -> bool:
        """Whether names stand above rows that could fill them, though nothing else may show columns."""
        if not self.rows or not _are_names(names := self.rows[0]):
            return False
        is_ragged = any(map(is_usual_name, names)) and min(map(len, self.rows)) == len(names)
        return is_ragged or (self.regularity >= _SURE_REGULARITY and self.has_header)

    def _is_plainly_headed(self) -> bool:
        return (self.has_header and self.has_numbers) or any(map(is_usual_name, self.header))


def _samples(lines: list[str]) -> list[_Sample]:
    """A tie goes to the delimiter that is rarer in prose."""
    return [_Sample(lines, each) for each in (Layout("\t", is_quoted=False), *map(Layout, "\t;|,"))]


def _parse(lines: list[str], layout: Layout) -> list[list[str]]:
    return list(filter(is_filled, layout.reader(lines, strict=False)))  # reading will report any fault


def _is_quoted(lines: Iterator[str], layout: Layout) -> bool:
    """False if rows would merge between stray quotes, such as an opening one and that of 27".

    A program that quotes cells leaves no quote in an unquoted one, and quotes more than what looks like rows.
    """
    is_optional = layout.delimiter in ("\t", _NO_DELIMITER)  # such files are often written with no quoting
    opens_cell = re.compile(f'(^|{re.escape(layout.delimiter)}) *"').search
    num_quoted = num_merged = num_stray = 0
    for line in (line for line in lines if '"' in line):
        if not opens_cell(line):
            num_stray += 1
            continue
        parts = [line]
        try:
            next(layout.reader(chain([line], (parts.append(each) or each for each in lines))))  # type: ignore[func-returns-value]
        except csv.Error as error:
            return not is_optional or "field limit" in str(error)  # reading will report it
        are_rows = parts[1:] and all(
            part.count(layout.delimiter) == layout.width - 1 for part in filter(str.strip, parts)
        )
        if are_rows and layout.delimiter == "\t":
            return False
        if are_rows and (re.search(r'\d"', parts[-1]) or num_stray or (layout.width > 1 and len(parts) > 2)):
            num_merged += 1
        elif (num_quoted := num_quoted + 1) > num_merged + num_stray + _SURELY_QUOTED and not is_optional:
            return True
    return not num_merged or num_merged + num_stray <= num_quoted


def _are_names(row: list[str]) -> bool:
    return len(row) > 1 and all(map(is_short, row))


def _are_codes(cells: Sequence[str]) -> bool:
    """Numbers, ids, or labels that recur."""
    are_labels = 2 * len(set(cells)) <= len(cells) and mostly(is_short, cells, 0.8)
    return are_labels or mostly(lambda cell: is_number(cell) or bool(_ID.fullmatch(cell[:99])), cells, 0.8)


def _heads_labels(name: str, cells: Sequence[str]) -> bool:
    return name not in cells and _are_codes(cells)
