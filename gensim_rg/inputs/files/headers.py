"""Telling a table's header from the titles above it and the data around it."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from .columns import by_column, is_number, is_short, is_usual_name, mostly, plain_name, prose_score

HEADER_ROWS = 20  # how far down a header may stand, under titles and remarks
_PROMPTS = (  # how a survey's question shows
    re.compile(r"[?？؟:：]\W{0,3}$"),
    re.compile(r"[?؟]\s|？"),
    re.compile(
        r"(?i)^\s*(\d+[a-z]?[.):] |q\d+[a-z]?\b|(please )?(describe|explain|tell us|share|provide)\b)"
    ),
)
_MOST_PROMPTS = 0.05  # among the answers
_CODE, _LEAST_CODES = re.compile(r"(?=.{,50}$).*\d"), 10  # an id, or a date in any language
_WHO = re.compile(r"(full |user ?)?name|e-?mail( address)?|author|participant|respondent|speaker")
_REMARK = re.compile(r"# |sep=|```")


class TableTop:
    """Judges the first rows of a table against its lower half."""

    def __init__(self, sample: list[list[str]]) -> None:
        self.rows = sample[:HEADER_ROWS]
        self.body = sample[min(len(sample) // 2, HEADER_ROWS) :]
        columns = by_column(self.body)
        self.numeric = [i for i, cells in enumerate(columns) if mostly(is_number, cells[:100], 0.8)]
        wordy = sorted(set(range(len(columns))) - set(self.numeric)) or [0]
        self.text = max(wordy, key=lambda i: prose_score(columns[i][:100]))
        self.length = median([len(cell) for cell in columns[self.text] if cell.strip()] or [0])
        self.labels = {i: Counter(columns[i]) for i in wordy}
        self.coded = [i for i in wordy if i != self.text and mostly(_CODE.match, columns[i], 1)]
        self.empty = [i for i in wordy if not "".join(self.labels[i]).strip()]
        self.is_wide = median(map(_num_filled, self.body)) > 1

    def find_header(self, wanted: Sequence[str], first_gap: int) -> tuple[int, int | None]:
        """The number of title rows, and the header's index. Rows of data above the header are kept.

        `first_gap` is the number of rows above the first blank one.
        """
        if self._is_plain_header(self.rows[0]):
            return 0, 0
        start = self._preamble(first_gap)
        rows = dict(list(enumerate(self.rows))[start:])
        first_data = next((i for i, row in rows.items() if self._is_data(row)), len(self.rows))
        names = {plain_name(column) for column in wanted if not column.isdecimal()}
        named = [i for i, row in enumerate(self.rows) if names and names <= set(map(plain_name, row))]
        usual = [i for i, row in rows.items() if is_usual_name(row[self.text]) and not self._is_title(row)]
        likely = [i for i in range(start, first_data) if self._is_names(rows[i])]
        likely.sort(key=lambda i: -_num_filled(rows[i]))  # remarks fill fewer cells than the header
        # Sorting a file, or joining several, can leave its header among the data.
        sunken = [i for i in usual if self._names_numbers(rows[i]) or (i == 1 and not self.is_wide)]
        asked = [start] if not sunken and self._asks(rows[start]) else []
        signed = [start] if self._heads_people(rows[start]) else []
        if candidates := named + [i for i in usual if i < first_data] + asked + likely + sunken + signed:
            return min(candidates[0], first_data), candidates[0]
        return next((i for i, row in rows.items() if not self._is_title(row) or self._is_long(row)), 0), None

    def num_subheadings(self, header: int) -> int:
        """The rows below the header that belong to it: units, or what Qualtrics and SurveyMonkey write."""
        below = self.rows[header + 1 : header + 3]
        for number, row in enumerate(below, 1):
            if row[0].startswith('{"ImportId"') or "Open-Ended Response" in row:
                return number
        return sum(map(self._is_subheading, below[:1]))

    def _is_subheading(self, row: list[str]) -> bool:
        """Units, or a longer name for each column of numbers, unlike a row's repeated "NA"."""
        names = {row[i] for i in self.numeric if row[i].strip() and not is_number(row[i])}
        are_units = self._names_numbers(row) and not (row[0] + row[self.text]).strip()
        return are_units or len(names) == len(self.numeric) > 2

    def _preamble(self, first_gap: int) -> int:
        """The rows that are set apart from the header, by a mark such as # or by a blank row."""
        num_remarks = next((i for i, row in enumerate(self.rows) if not _REMARK.match(row[0])), 0)
        above = self.rows[:first_gap]
        is_titled = len(above) == 1 and " " in above[0][0].strip() and _num_filled(above[0]) == 1
        has_details = self.is_wide and len(above) > 1 and not any(map(self._is_data, above))
        end = first_gap if is_titled or has_details else num_remarks
        if end >= len(self.rows):
            return 0
        row = self.rows[end]
        return end if self._asks(row) or (self._is_names(row) and not self._is_data(row)) else 0

    def _is_plain_header(self, row: list[str]) -> bool:
        """Names with no rows below, or the numbers that pandas and R give the columns of a matrix."""
        if len(self.rows) == 1 < len(row):
            return all(is_short(cell) and not is_number(cell) for cell in row)
        return len(row) > 10 and row in (["", *map(str, range(i, i + len(row) - 1))] for i in (0, 1))

    def _asks(self, row: list[str]) -> bool:
        """Whether a question stands above the only column, or one of labels, whose answers ask none."""
        has_values = self._has_label(row) or any(is_number(row[i]) for i in self.numeric)
        return not (has_values or self._is_title(row)) and any(
            prompt.search(row[i]) and not mostly(prompt.search, seen.elements(), _MOST_PROMPTS)
            for i, seen in self.labels.items()
            if not self.is_wide or (i != self.text and mostly(is_short, seen))
            for prompt in _PROMPTS
        )

    def _heads_people(self, row: list[str]) -> bool:
        return bool(_WHO.fullmatch(plain_name(row[0]))) and any(row[1:]) and not self._has_label(row)

    def _is_title(self, row: list[str]) -> bool:
        return self.is_wide and _num_filled(row) == 1 and bool(row[0].strip())

    def _is_data(self, row: list[str]) -> bool:
        if (self.is_wide and _num_filled(row) == 1) or self._names_numbers(row):
            return False
        if numbers := [row[i] for i in self.numeric if row[i].strip()]:
            return bool(row[self.text].strip()) or len(numbers) > 1
        return self._has_label(row) or self._is_long(row)

    def _has_label(self, row: list[str]) -> bool:
        return any(row[i].strip() and seen[row[i]] > self.body.count(row) for i, seen in self.labels.items())

    def _is_names(self, row: list[str]) -> bool:
        if self._is_title(row):
            return False
        name = row[self.text].strip()
        heads_text = bool(name) and is_short(name) and 2 * len(name) < self.length
        heads_nothing = all(map(is_short, row)) and any(row[i].strip() for i in self.empty)
        return heads_text or heads_nothing or self._names_numbers(row)

    def _names_numbers(self, row: list[str]) -> bool:
        """Whether words stand above the numbers, or else the codes. A few columns may be named for years."""
        if cells := [row[i] for i in self.numeric if row[i].strip()]:
            return 2 * sum(map(is_number, cells)) < len(cells) + is_usual_name(row[self.text])
        is_ample = not self.numeric and len(self.body) >= _LEAST_CODES
        return is_ample and any(row[i].strip() and not _CODE.match(row[i]) for i in self.coded)

    def _is_long(self, row: list[str]) -> bool:
        return not is_short(row[self.text]) and (self.is_wide or 2 * len(row[self.text]) >= self.length)


def _num_filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
