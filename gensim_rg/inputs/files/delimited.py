"""The rows of CSV and TSV files, whichever delimiter they use."""

import csv
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import mode
from typing import Any

from .source import Source
from .tables import SAMPLE_ROWS, Row, is_filled

_DELIMITERS = "\t;|,"  # a tie goes to the one that is rarer in prose
_NO_DELIMITER = "\0"  # `Source.lines` lets none through
_LEAST_REGULARITY = 0.6
_LONGEST_CELL = 2**31 - 1


def delimited_rows(source: Source, usual_delimiter: str) -> Iterator[Row]:
    """Stream the rows. One that is wider than the table is an error, since its text may have shifted."""
    csv.field_size_limit(_LONGEST_CELL)
    delimiter, width = _layout(source, usual_delimiter)
    # Tab-separated and one-column files are often written with no quoting, so a quote is just text.
    is_quoted = (delimiter != "\t" and width > 1) or _is_well_quoted(source, delimiter)
    reader = _reader(source, delimiter, is_quoted)
    row_start, in_table = 1, False
    try:
        for row in reader:
            if in_table and is_filled(row[width:]):
                raise ValueError(
                    f"Line {row_start} of {source.name} has {len(row)} cells, but the table has {width} "
                    f"columns. Put quotes around text that holds {delimiter!r}, or use --format txt."
                )
            in_table = in_table or len(row) == width
            row_start = reader.line_num + 1
            yield row
    except csv.Error:
        raise ValueError(
            f"The row at line {row_start} of {source.name} has a stray or unclosed quote. Double the quotes "
            "inside quoted text, or use --format txt."
        ) from None


def _reader(source: Source, delimiter: str, is_quoted: bool) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    lines = (line.rstrip(" \r\n") + "\n" for line in source.lines(newline=""))
    return csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)


def _is_well_quoted(source: Source, delimiter: str, num_rows: int | None = None) -> bool:
    try:
        deque(islice(_reader(source, delimiter, True), num_rows), maxlen=0)
    except csv.Error:
        return False
    return True


def _layout(source: Source, usual_delimiter: str) -> tuple[str, int]:
    """The delimiter that gives the most regular table, and that table's width."""
    samples = {delimiter: _sample(source, delimiter) for delimiter in _DELIMITERS}
    fits = {delimiter: _regularity(rows) for delimiter, rows in samples.items()}
    best = max(fits, key=lambda delimiter: fits[delimiter][0])
    regularity, width = fits[best]
    if regularity >= _LEAST_REGULARITY and not _is_prose(source, best, samples[best]):
        return best, width
    first = next(iter(samples[usual_delimiter]), [])
    return (usual_delimiter, len(first)) if _are_names(first) else (_NO_DELIMITER, 1)


def _sample(source: Source, delimiter: str) -> list[Row]:
    is_quoted = delimiter != "\t" or _is_well_quoted(source, delimiter, SAMPLE_ROWS)
    rows: list[Row] = []
    with suppress(csv.Error):  # the rows before it still count; a real fault is reported when reading
        rows.extend(islice(filter(is_filled, _reader(source, delimiter, is_quoted)), SAMPLE_ROWS))
    return rows


def _regularity(rows: list[Row]) -> tuple[float, int]:
    """The share of rows that have the commonest width, and the table's width."""
    widths = [len(row) for row in rows]
    if not widths or (usual := mode(reversed(widths))) == 1:
        return 0, 1
    # Rows may omit empty cells at their end, so a header can be wider than most of them.
    header_width = max((len(row) for row in rows[: widths.index(usual)] if _are_names(row)), default=0)
    return Counter(widths)[usual] / len(widths), max(usual, header_width)


def _is_prose(source: Source, delimiter: str, rows: list[Row]) -> bool:
    """Whether a comma or semicolon is only punctuation: a space always follows, and there is no header."""
    if delimiter not in ",;" or any(map(_are_names, rows[:5])):
        return False
    text = "".join(islice(source.lines(), SAMPLE_ROWS))
    return text.count(f"{delimiter} ") == text.count(delimiter)


def _are_names(row: Row) -> bool:
    return len(row) > 1 and all(len(cell.split()) <= 3 for cell in row)
