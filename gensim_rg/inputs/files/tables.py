"""From a grid of cells to a table: its header, the titles above it, and the rows that count."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice, takewhile

from .columns import COLUMN_OPTION, is_filled, is_number, is_usual_name, mostly, plain_name, sample_rows
from .headers import HEADER_ROWS, TableTop
from .rows import Row, Table, cell_text


def grid_table(
    grid: Callable[[], Iterable[Row]], width: int, wanted: Sequence[str], notes: list[str]
) -> Table:
    """The rows of a CSV file or a sheet, less its header, titles, total and blank padding."""
    if not (sample := [(row + [""] * width)[:width] for row in sample_rows(grid())]):
        return Table(unique_names([""] * width), list)
    top = TableTop(sample)
    first_rows = dropwhile(lambda row: not is_filled(row), islice(grid(), 2 * HEADER_ROWS))
    num_titles, header_row = top.find_header(wanted, len(list(takewhile(is_filled, first_rows))))
    header, num_below = [""] * width, 0
    if header_row is not None:
        header = _aligned(sample[header_row], sample[header_row + 1 :])
        num_below = top.num_subheadings(header_row)
    if num_titles:
        notes.append(
            f"Left out {num_titles} row(s) above the table, from {' '.join(sample[0]).strip()[:60]!r}."
        )
    if width == 1 and header_row is None:
        notes.append(f"Found no header. If the first row is one, give it as {COLUMN_OPTION}.")
    elif width == 1 and not is_usual_name(header[0]):
        notes.append(f"Took {header[0][:60]!r} for the header of the one column.")
    if num_below:
        notes.append(f"Took {num_below} row(s) below the header as part of it.")

    def body() -> Iterator[Row]:
        rows = iter(grid())
        filled = filter(is_filled, rows)
        above = list(islice(filled, num_titles if header_row is None else header_row + 1))[num_titles:]
        header_cells = None if header_row is None else above.pop()
        yield from above
        if width == 1:  # an empty cell is a missing text, but an empty line has no cell
            yield from (row for row in rows if row and not cell_text(row[0]).isspace())
        else:  # joined exports repeat the header
            yield from (row for row in islice(filled, num_below, None) if row != header_cells)

    def rows() -> Iterator[Row]:
        last = None
        for row in body():
            if last is not None:
                yield last
            last = row if len(row) == width else [*row, *[""] * width][:width]
        if last is not None and not _is_footer(list(map(cell_text, last))):
            yield last

    return Table(unique_names(header), rows)


def unique_names(header: Sequence[str]) -> list[str]:
    """A column without a name of its own is named for its number."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def _aligned(header: list[str], body: list[list[str]]) -> list[str]:
    """R numbers its rows in a first column that the header leaves out."""
    is_numbered = body[1:] and all(row[0] == str(i) and row[-1] for i, row in enumerate(body, 1))
    names_numbers = plain_name(header[0]) in ("", "id", "no", "number", "row", "index")
    return ["", *header[:-1]] if is_numbered and not header[-1] and not names_numbers else header


def _is_footer(row: list[str]) -> bool:
    """A row of totals, or the fence that closes a block of Markdown."""
    first = plain_name(row[0])
    return first == "```" or (first in ("total", "totals", "grand total") and mostly(is_number, row[1:], 1))
