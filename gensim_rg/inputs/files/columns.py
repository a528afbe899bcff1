"""Which of a table's columns holds the text."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any

import regex

from .rows import cell_text

SAMPLE_ROWS = 1_000
LONGEST_NAME = 3  # words
COLUMN_OPTION = "column= (--column)"

_MOST_DISTINCT_LABELS = 0.2  # as a share of the rows
_JUDGED_CELLS, _JUDGED_CHARACTERS = 200, 5_000
_USUAL_NAME = regex.compile(
    r"ab|(full.?|self|review.?|comment.?|tweet.?)?text|(abstract|body|comment|content|document|message|review|tweet)s?"
)
_MARKUP = regex.compile(r"<[^<>]*>|https?://\S+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+|(?<!\S)\p{L}\d+(?!\S)")
_RUNNING_WORD = regex.compile(r"(?<!\S)[\p{L}\p{M}'’-]++\s(?=\p{L})|[\p{Lo}\p{M}]{4,}")
_CITATION_END, _LONGEST_CITATION = regex.compile(r"\d[).\]]*; "), 400
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{3}")
_NUMBER = regex.compile(r"[-+(−$€£]?\d[\d\s.,:/+TZeE%)-]*( ?[AP]M)?( ?(UTC|GMT)[\d:+-]*)?")


def choose_text_columns(
    frame: Any, wanted: Sequence[Any] = (), name: str = "the DataFrame"
) -> tuple[Any, ...]:
    """The labels of a DataFrame's wanted columns, or else of the one that reads most as prose."""
    labels = list(frame.columns)
    if wanted:
        names = list(map(str, labels))
        return tuple(
            each if each in labels else labels[column_index(str(each), names, name)] for each in wanted
        )
    filled = (filter(None, map(cell_text, frame.iloc[:, i].dropna())) for i in range(len(labels)))
    cells = {i: list(islice(column, SAMPLE_ROWS)) for i, column in enumerate(filled)}
    return (labels[text_column(cells, list(map(str, labels)), name)],)


def text_column(cells: Mapping[int, Sequence[str]], names: Sequence[str], source_name: str) -> int:
    """The column that reads most as prose. Numbers and a few repeated labels are not text."""
    scores = {
        column: prose_score(values) * (2 if is_usual_name(names[column]) else 1)
        for column, values in cells.items()
        if not _are_labels(values)
    }
    if not any(scores.values()):
        raise ValueError(f"Found no column of text in {source_name}. Name one with {COLUMN_OPTION}.")
    return max(scores, key=scores.__getitem__)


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


def is_short(cell: str) -> bool:
    """Whether a cell could be a name or a label. Three unspaced characters count as a word."""
    start = cell[:200]
    return max(len(start.split()), len(_UNSPACED.findall(start))) <= LONGEST_NAME


def is_number(cell: str) -> bool:
    """Dates, times and amounts count too."""
    return len(cell) < 50 and bool(_NUMBER.fullmatch(cell.strip()))


def mostly(test: Any, cells: Iterable[str], share: float = 0.9) -> bool:
    """Whether at least that share of the filled cells pass the test."""
    filled = [cell for cell in cells if cell.strip()]
    return bool(filled) and sum(map(test, filled)) >= share * len(filled)


def holds_prose(cells: Iterable[str]) -> bool:
    return mostly(lambda cell: not is_short(cell), cells, 0.25)


def _are_labels(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return len(distinct := set(filled)) <= len(filled) * _MOST_DISTINCT_LABELS and all(
        map(is_short, distinct)
    )
