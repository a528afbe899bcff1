"""From a grid of cells to a table: its header, the titles above it, and the rows that count."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from statistics import median

from .columns import SAMPLE_ROWS, is_number, is_short, is_usual_name, mostly, plain_name, prose_score
from .rows import Row, Table, cell_text, without_blank_end

_HEADER_ROWS = 20  # how far down a header may stand, under titles and remarks
_SAMPLE_CHARACTERS = 5_000_000


def is_filled(row: Row) -> bool:
    for cell in row:  # noqa: SIM110 (runs for every row, and a generator is slower)
        if cell is not None and (not isinstance(cell, str) or cell.strip()):
            return True
    return False


def sample_rows(rows: Iterable[Row]) -> list[list[str]]:
    """The first filled rows, as text."""
    sample: list[list[str]] = []
    size = 0
    for row in islice(filter(is_filled, rows), SAMPLE_ROWS):
        sample.append(list(map(cell_text, row)))
        size += len(row) * 5 + sum(map(len, sample[-1]))
        if size > _SAMPLE_CHARACTERS and len(sample) > 2 * _HEADER_ROWS:
            break
    return sample


def by_column(rows: Iterable[Sequence[str]]) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def grid_table(
    grid: Callable[[], Iterable[Row]], width: int, wanted: Sequence[str], notes: list[str]
) -> Table:
    """The rows of a CSV file or a sheet, less the header, the titles above it and blank padding."""
    sample = [(row + [""] * width)[:width] for row in sample_rows(grid())]
    num_titles, header_row = _Top(sample).find_header(wanted) if sample else (0, None)
    header = [""] * width if header_row is None else sample[header_row]
    if _lacks_row_name(header, sample[num_titles + 1 :]):
        header = ["", *header[:-1]]
    if num_titles:
        notes.append(
            f"Left out {num_titles} row(s) above the table, from {' '.join(sample[0]).strip()[:60]!r}."
        )

    def body() -> Iterator[Row]:
        rows = iter(grid())
        filled = filter(is_filled, rows)
        top = list(islice(filled, num_titles if header_row is None else header_row + 1))[num_titles:]
        header_cells = None if header_row is None else top.pop()
        yield from top
        if width == 1:  # a blank row is then a missing text
            yield from without_blank_end(rows, is_filled, [""])
        else:
            yield from (row for row in filled if row != header_cells)  # joined exports repeat the header

    def rows() -> Iterator[Row]:
        return (row if len(row) == width else [*row, *[""] * width][:width] for row in body())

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


def _lacks_row_name(header: list[str], body: list[list[str]]) -> bool:
    """R numbers its rows in a first column that the header leaves out."""
    is_numbered = all(row[0] == str(number) and row[-1] for number, row in enumerate(body, 1))
    return (
        len(body) > 1 and is_numbered and not header[-1] and header[0].strip() != "" and not _is_id(header[0])
    )


def _is_id(name: str) -> bool:
    return plain_name(name) in ("id", "no", "number", "row", "index")


class _Top:
    """Judges the first rows of a table against its lower half."""

    def __init__(self, sample: list[list[str]]) -> None:
        self.rows = sample[:_HEADER_ROWS]
        self.body = sample[min(len(sample) // 2, _HEADER_ROWS) :]
        columns = by_column(self.body)
        self.numeric = [i for i, cells in enumerate(columns) if mostly(is_number, cells[:100], 0.8)]
        wordy = sorted(set(range(len(columns))) - set(self.numeric)) or [0]
        self.text = max(wordy, key=lambda i: prose_score(columns[i][:100]))
        self.length = median([len(cell) for cell in columns[self.text] if cell.strip()] or [0])
        self.labels = {i: Counter(columns[i]) for i in wordy}
        self.is_wide = median(map(_num_filled, self.body)) > 1

    def find_header(self, wanted: Sequence[str]) -> tuple[int, int | None]:
        """The number of title rows, and the header's index. Rows of data above the header are kept."""
        first_data = next((i for i, row in enumerate(self.rows) if self._is_data(row)), len(self.rows))
        names = {plain_name(column) for column in wanted if not column.isdecimal()}
        named = [i for i, row in enumerate(self.rows) if names and names <= set(map(plain_name, row))]
        usual = [
            i
            for i, row in enumerate(self.rows)
            if is_usual_name(row[self.text])
            and (i < first_data or (self.is_wide and self._names_numbers(row)))
            and (not self.is_wide or _num_filled(row) > 1 or not row[0])
        ]
        # Titles and remarks fill fewer cells than the header does.
        likely = [i for i, row in enumerate(self.rows[:first_data]) if self._is_names(row)]
        likely.sort(key=lambda i: -_num_filled(self.rows[i]))
        usual = [i for i in usual if i < first_data or not likely]
        if (header := next(iter(named + usual + likely), None)) is not None:
            return min(header, first_data), header
        titles = (self.is_wide and _num_filled(row) == 1 and not self._is_long(row) for row in self.rows)
        return next((i for i, is_title in enumerate(titles) if not is_title), 0), None

    def _is_data(self, row: list[str]) -> bool:
        if self.is_wide and _num_filled(row) == 1:
            return False
        if numbers := [row[i] for i in self.numeric if row[i].strip()]:
            return not self._names_numbers(row) and (bool(row[self.text].strip()) or len(numbers) > 1)
        repeats = self.body.count(row)
        has_label = any(row[i].strip() and seen[row[i]] > repeats for i, seen in self.labels.items())
        return has_label or self._is_long(row)

    def _is_names(self, row: list[str]) -> bool:
        if self.is_wide and _num_filled(row) == 1 and row[0].strip():
            return False
        name = row[self.text].strip()
        return self._names_numbers(row) or (bool(name) and is_short(name) and 2 * len(name) < self.length)

    def _names_numbers(self, row: list[str]) -> bool:
        """Whether words stand above the columns of numbers. A few columns may be named for years."""
        cells = [row[i] for i in self.numeric if row[i].strip()]
        return bool(cells) and 2 * sum(map(is_number, cells)) < len(cells) + is_usual_name(row[self.text])

    def _is_long(self, row: list[str]) -> bool:
        return not is_short(row[self.text]) and (self.is_wide or 2 * len(row[self.text]) >= self.length)


def _num_filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
