"""Which of a table's columns holds the text."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from typing import Any

import regex

from ..text.words import UNSPACED_SCRIPTS
from .rows import Row, Table, TextRows, cell_text
from .source import Source

SAMPLE_ROWS = 1_000
COLUMN_OPTION = "column= (--column)"

_LONGEST_NAME = 3  # words
_MOST_DISTINCT_LABELS = 0.2  # as a share of the rows
_JUDGED_CELLS, _JUDGED_CHARACTERS = 200, 5_000
_SAMPLE_CHARACTERS, _LEAST_SAMPLE_ROWS = 5_000_000, 40
_USUAL_NAME = regex.compile(
    r"ab|(full.?|self|review.?|comment.?|tweet.?)?text|(abstract|body|comment|content|document|message|review|tweet)s?"
)
_ASIDE = regex.compile(  # a writer's profile, or a firm's answer to a review
    r"(?i)(user|author|account|profile).?(description|bio|note)|reply|(owner|developer).?response|response.?from"
)
_MARKUP = regex.compile(r"<[^<>]*>|https?://\S+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+|(?<!\S)\p{L}\d+(?!\S)")
_RUNNING_WORD = regex.compile(r"(?<!\S)[\p{L}\p{M}'’-]++\s(?=\p{L})|[\p{Lo}\p{M}]{4,}")
_CITATION_END, _LONGEST_CITATION = regex.compile(r"\d[).\]]*; "), 400
_UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]{{3}}")
_NUMBER = regex.compile(r"[-+(−$€£]?\d[\d\s.,:/+TZeE%)-]*( ?[AP]M)?( ?(UTC|[A-Z]{2,3}T)[\d:+-]*)?")


def frame_text_columns(frame: Any, wanted: Sequence[Any] = ()) -> list[Any]:
    """The labels of a DataFrame's wanted columns, or else of the one that reads most as prose."""
    labels, names, name = list(frame.columns), list(map(str, frame.columns)), "the DataFrame"
    if wanted:
        return [each if each in labels else labels[column_index(str(each), names, name)] for each in wanted]
    filled = (filter(None, map(cell_text, column.dropna())) for _, column in frame.items())
    return [
        labels[i] for i in text_columns([list(islice(each, SAMPLE_ROWS)) for each in filled], names, name)
    ]


def text_columns(columns: Sequence[Sequence[str]], names: Sequence[str], source_name: str) -> list[int]:
    """The column that reads most as prose. Numbers and a few repeated labels are not text."""
    if "title" in names and "selftext" in names:  # Reddit, where many a post is only its title
        return [names.index(name) for name in ("title", "selftext", "body") if name in names]
    is_named = any(map(is_named_text, names, columns))
    scores = [
        0
        if _are_labels(cells) or (is_named and _ASIDE.search(name))
        else prose_score(cells) * (2 if is_usual_name(name) else 1)
        for cells, name in zip(columns, names, strict=True)
    ]
    if not any(scores):
        raise ValueError(f"Found no column of text in {source_name}. Name one with {COLUMN_OPTION}.")
    return [scores.index(max(scores))]


def chosen_rows(source: Source, table: Table, chosen: list[int], are_alternatives: bool = False) -> TextRows:
    """The rows, with a note of the columns that were chosen for the user."""
    if len(table.columns) > 1:
        names = (", or else " if are_alternatives else " and ").join(repr(table.columns[i]) for i in chosen)
        source.notes.append(f"Took the text from column {names}; {COLUMN_OPTION} names another.")
    return TextRows(source, table, chosen, are_alternatives)


def sample_rows(rows: Iterable[Row]) -> list[list[str]]:
    """The first filled rows, as text."""
    sample, size = [], 0
    for row in islice(filter(is_filled, rows), SAMPLE_ROWS):
        sample.append(list(map(cell_text, row)))
        size += len(row) * 5 + sum(map(len, sample[-1]))
        if size > _SAMPLE_CHARACTERS and len(sample) > _LEAST_SAMPLE_ROWS:
            break
    return sample


def with_late_cells(table: Table, sample: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The text may start far down, as when a survey gained its open question in a later wave."""
    empty = [i for i, cells in enumerate(sample) if not is_filled(cells)]
    if not empty or any(map(is_named_text, table.columns, sample)):
        return sample
    late = dict(zip(empty, by_column(sample_rows(table.cells(empty))), strict=False))
    return [late.get(i, cells) for i, cells in enumerate(sample)]


def prose_score(cells: Iterable[str]) -> float:
    """Grows slowly with the amount of distinct text, and fast with the share of it that is running words.

    A running word leads straight to another, and counts half if it has capitals. Lists of references,
    names and addresses are long, but have few.
    """
    distinct = dict.fromkeys(cell[:_JUDGED_CHARACTERS] for cell in cells if cell)
    text = _MARKUP.sub(" ", " ; ".join(islice(distinct, _JUDGED_CELLS)))
    if not (letters := sum(map(len, _WORD.findall(text)))):
        return 0.0
    text = " ".join((text.lower() if text.isupper() else text).split())
    running = sum(len(word) / (1 if word == word.lower() else 2) for word in _RUNNING_WORD.findall(text))
    amount = letters * max(1, len(distinct) / _JUDGED_CELLS)
    cites = len(_CITATION_END.findall(text)) * _LONGEST_CITATION > len(text)
    return float((0.25 if cites else 1) * amount**0.5 * (0.2 + running / len(text)) ** 3)


def column_index(wanted: str, names: Sequence[str], source_name: str) -> int:
    """A column by its name, in any case and spacing, or by its number from 1."""
    plain_names = list(map(plain_name, names))
    if wanted in names:
        return names.index(wanted)
    if plain_name(wanted) in plain_names:
        return plain_names.index(plain_name(wanted))
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise ValueError(
        f"{source_name} has no column {wanted!r}. Give {COLUMN_OPTION} one of "
        f"{', '.join(map(repr, names[:30]))}, or a number from 1 to {len(names)}."
    )


def by_column(rows: Iterable[Sequence[str]]) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def plain_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_usual_name(name: str) -> bool:
    """Whether text is commonly kept under this name, or this last part of a nested one."""
    return len(name) < 100 and bool(_USUAL_NAME.fullmatch(plain_name(name).rpartition(".")[2]))


def is_named_text(name: str, cells: Sequence[str]) -> bool:
    """A few sentences that recur, such as an API's status `message`, are no text."""
    return is_usual_name(name) and holds_prose(cells) and len(set(cells)) > 3


def is_filled(row: Row) -> bool:
    for cell in row:  # noqa: SIM110 (runs for every row, and a generator is slower)
        if cell is not None and (not isinstance(cell, str) or cell.strip()):
            return True
    return False


def is_short(cell: str) -> bool:
    """Whether a cell could be a name or a label. Three unspaced characters count as a word."""
    start = cell[:200]
    return max(len(start.split()), len(_UNSPACED.findall(start))) <= _LONGEST_NAME


def is_number(cell: str) -> bool:
    """Dates, times and amounts count too."""
    return len(cell) < 50 and bool(_NUMBER.fullmatch(cell.strip()))


def mostly(test: Any, cells: Iterable[str], share: float = 0.9) -> bool:
    """Whether at least that share of the filled cells pass the test."""
    filled = [cell for cell in cells if cell.strip()]
    return bool(filled) and sum(map(bool, map(test, filled))) >= share * len(filled)


def holds_prose(cells: Iterable[str]) -> bool:
    return mostly(lambda cell: not is_short(cell), cells, 0.25)


def _are_labels(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return len(set(filled)) <= len(filled) * _MOST_DISTINCT_LABELS and all(map(is_short, filled))
