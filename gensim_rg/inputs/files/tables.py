"""Finding the header and the text column among a table's rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from statistics import median, mode
from typing import TypeVar

import regex

Row = Sequence[str]
Key = TypeVar("Key")

SAMPLE_ROWS = 1_000
_HEADER_ROWS = 20  # how far down a header may stand, under titles and remarks
_LONGEST_NAME = 3  # words
_MOST_DISTINCT_LABELS = 0.2  # as a share of the rows
_USUAL_NAMES = {"abstract", "body", "comment", "content", "document", "message", "review", "text", "tweet"}
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+|(?<!\S)\p{L}\d+(?!\S)")
_NUMBER = regex.compile(r"[-+]?\d[\d\s.,:/-]*")


def is_filled(row: Row) -> bool:
    return any(map(str.strip, row))


def amount_of_text(cells: Iterable[str]) -> int:
    """Letters in the words of distinct cells, so that ids, numbers and repeated labels count for little."""
    wordy = (_WORD.findall(cell) for cell in set(cells) if "://" not in cell or " " in cell)
    return sum(sum(map(len, words)) for words in wordy)


def column_documents(rows: Iterable[Row], wanted: Row, name: str, notes: list[str]) -> Iterator[str]:
    """The text of each row below the header, from the wanted columns or else the one with most text."""
    filled = filter(is_filled, rows)
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        return
    width = max(map(len, sample))
    cells = {column: [_cell(row, column) for row in sample] for column in range(width)}
    columns = [_richest(cells) if wanted else text_column(cells, name)]
    header_row = _named_header(sample, wanted)
    start, header = _find_header(sample, columns[0]) if header_row is None else _below(sample, header_row)
    if wanted:
        columns = [_column_index(column, header, width, name) for column in wanted]
    elif width > 1:
        label = repr(_cell(header, columns[0]).strip()) if header else columns[0] + 1
        notes.append(f"Took the text from column {label}; --column names another.")
    for row in chain(sample[start:], filled):
        if row != header:  # joined exports repeat it
            yield " ".join([_cell(row, column) for column in columns])


def text_column(cells: Mapping[Key, Row], name: str) -> Key:
    """The column with most text, unless even that holds only numbers or a few short, repeated labels."""
    if cells and amount_of_text(best := cells[key := _richest(cells)]):
        filled = [cell for cell in best if cell.strip()]
        is_short = all(len(cell.split()) <= _LONGEST_NAME for cell in filled)
        if not is_short or len(set(filled)) > len(filled) * _MOST_DISTINCT_LABELS:
            return key
    raise ValueError(f"Found no column of text in {name}. Name one with --column.")


def plain_name(name: str) -> str:
    """Column names match whatever their case and spacing."""
    return " ".join(name.casefold().split())


def _richest(cells: Mapping[Key, Row]) -> Key:
    return max(cells, key=lambda key: amount_of_text(cells[key]))


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _below(sample: list[Row], header_row: int) -> tuple[int, Row]:
    return header_row + 1, sample[header_row]


def _named_header(sample: list[Row], wanted: Row) -> int | None:
    names = {plain_name(column) for column in wanted if not column.isdecimal()}
    holds_names = (names <= set(map(plain_name, row)) for row in sample[:_HEADER_ROWS])
    return next((index for index, holds in enumerate(holds_names) if names and holds), None)


def _find_header(sample: list[Row], column: int) -> tuple[int, Row]:
    """Where the documents start, and the header, which is empty if the table has none."""
    for index, row in enumerate(sample[:_HEADER_ROWS]):
        if plain_name(_cell(row, column)).removesuffix("s") in _USUAL_NAMES:
            return _below(sample, index)
    # Titles and remarks fill fewer cells than the table's rows do.
    sizes = [sum(bool(cell.strip()) for cell in row) for row in sample]
    least = min(2, mode(reversed(sizes)))
    full = (i for i, row in enumerate(sample) if sizes[i] >= least and _cell(row, column).strip())
    first = next(full, 0)
    if first >= _HEADER_ROWS:
        return 0, ()
    return _below(sample, first) if _is_header(sample[first], sample[first + 1 :], column) else (first, ())


def _is_header(row: Row, body: list[Row], column: int) -> bool:
    """A header has a short name above long texts, or a name above numbers."""
    lengths = [len(words) for other in body if (words := _cell(other, column).split())]
    length = len(_cell(row, column).split())
    if lengths and length <= _LONGEST_NAME and 2 * length < median(lengths):
        return True
    numbers = Counter(i for other in body for i, cell in enumerate(other) if _NUMBER.fullmatch(cell.strip()))
    return any(count > 0.9 * len(body) and _WORD.search(_cell(row, i)) for i, count in numbers.items())


def _column_index(column: str, header: Row, width: int, name: str) -> int:
    names = list(map(plain_name, header))
    if plain_name(column) in names:
        return names.index(plain_name(column))
    if column.isdecimal() and 1 <= int(column) <= width:
        return int(column) - 1
    known = f"one of {', '.join(map(repr, header[:30]))}, or " if header else ""
    raise ValueError(f"{name} has no column {column!r}. Give --column {known}a number from 1 to {width}.")
