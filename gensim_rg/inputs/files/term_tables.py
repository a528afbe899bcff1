"""Document-term tables: telling them from other tables, and their words from their other numbers."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Mask
from ..corpus import as_corpus
from .columns import SAMPLE_ROWS, holds_prose, mostly, plain_name
from .rows import CountRows, Table, batches, cell_text
from .source import Source

_LEAST_TERMS, _LEAST_ZEROS = 10, 0.3  # what tells counts of words from ratings and measurements
_LEAST_ROWS = 5  # for the values to show that a column is no word
_FIRST_YEAR, _LAST_YEAR, _TOP_RATINGS = 1500, 2100, range(3, 13)
_ID_NAMES = {"id", "doc", "document", "index"}  # in the first column; elsewhere they are words
_NOT_A_WORD = re.compile(r"column \d+|doc(ument)?[_ ]?id|unnamed: \d+|__index_level_\d+__", re.IGNORECASE)
_RATING_NAME = re.compile(r"(.*[_ .])?(rating|stars?|score|label|sentiment)", re.IGNORECASE)


def count_columns(names: list[str], sample: Sequence[Sequence[str]], is_sure: bool) -> list[bool] | None:
    """Which columns of a file count words, if it is a document-term table."""
    if len(names) < _LEAST_TERMS and not is_sure:
        return None
    numbers = np.array([list(map(_count, cells)) for cells in sample]).T
    is_numeric = np.isnan(numbers).sum(axis=0) <= [0.2 * sum(map(bool, cells)) for cells in sample]
    is_word = is_numeric & ~_describe_documents(names, np.nan_to_num(numbers))
    return (
        is_word.tolist() if is_sure or _are_terms(numbers, is_word, compress(sample, ~is_numeric)) else None
    )


def frame_count_columns(frame: Any) -> Mask | None:
    """Which columns of a DataFrame count words, if it is a document-term table with named columns."""
    is_numeric = np.array([dtype.kind in "biuf" for dtype in frame.dtypes], bool)
    if is_numeric.sum() < _LEAST_TERMS or not all(isinstance(name, str) for name in frame.columns):
        return None
    top = frame.head(SAMPLE_ROWS // 5)
    numbers = np.zeros(top.shape)
    numbers[:, is_numeric] = top.loc[:, is_numeric].to_numpy(float, na_value=0)
    is_word: Mask = is_numeric & ~_describe_documents(list(frame.columns), numbers)
    others = (
        map(cell_text, frame.iloc[:, i].dropna().head(SAMPLE_ROWS)) for i in np.flatnonzero(~is_numeric)
    )
    return is_word if is_numeric.all() or _are_terms(numbers, is_word, others) else None


def table_counts(source: Source, table: Table, is_count: list[bool]) -> CountRows:
    """A document-term table, or a term-document one if its first column holds the words."""
    ids: dict[str, list[Any]] = {column: [] for column in compress(table.columns, np.logical_not(is_count))}
    if not (words := list(compress(table.columns, is_count))):
        raise ValueError(
            f"Found no columns of counts in {source.name}. It needs a header that names the words."
        )
    chunks = []
    for batch in batches(table.rows(), lambda row: 8 * len(row), source.name):
        cells = np.array(batch, dtype=object)
        for column, values in zip(ids.values(), cells[:, np.logical_not(is_count)].T, strict=True):
            column.extend(values)
        cells = cells[:, is_count]
        try:
            chunks.append(sparse.csr_array(np.where(cells.astype(bool), cells, 0).astype(np.float32)))
        except (ValueError, TypeError) as error:
            raise ValueError(f"{source.name} is a table of counts, but a cell is not one: {error}.") from None
    counts = sparse.vstack(chunks, format="csr")
    first_cells = list(map(cell_text, ids.get(table.columns[0], ())))
    if first_cells and rows_are_words(table.columns[0], first_cells, words):
        counts, words, ids = counts.T, first_cells, {"document": words}
    elif ids:
        source.notes.append(f"Columns that are not taken for words: {', '.join(map(repr, ids))}.")
    source.notes.append(
        f"Read {source.name} as counts of {len(words):,} words in {counts.shape[0]:,} documents. A column of "
        "codes such as 0 and 1 looks like a word: drop_words= (--drop-words) removes it."
    )
    return CountRows(source, as_corpus(counts, words, allow_empty=True), ids)


def rows_are_words(first_name: str, first_cells: list[str], other_names: list[str]) -> bool:
    """Whether the first column is headed as words, or holds them while the others are numbered."""
    return plain_name(first_name).removesuffix("s") in ("term", "word", "token") or (
        mostly(str.isalpha, first_cells, 0.8)
        and len(set(first_cells)) == len(first_cells)
        and all(re.fullmatch(r".*(\d|\.txt)", name) for name in other_names)
    )


def _describe_documents(names: list[str], numbers: Floats) -> Mask:
    """Mark ids, years, ratings and totals."""
    marked = np.array([bool(_NOT_A_WORD.fullmatch(name)) for name in names])
    marked[0] |= plain_name(names[0]) in _ID_NAMES and 2 * len(set(numbers[:, 0])) > len(numbers)
    if len(numbers) < _LEAST_ROWS:
        return marked
    marked |= len(numbers) >= 2 * _LEAST_ROWS and (np.diff(numbers, axis=0) >= 1).all(axis=0)
    is_year = (numbers >= _FIRST_YEAR) & (numbers <= _LAST_YEAR)
    marked |= (is_year | (numbers == 0)).all(axis=0) & (is_year.mean(axis=0) > 0.5)
    is_named = ((numbers >= 1).mean(axis=0) > 0.8) & [bool(_RATING_NAME.fullmatch(name)) for name in names]
    marked |= is_named & np.isin(numbers.max(axis=0).round(), _TOP_RATINGS)
    # No word outweighs all the others together in every document.
    while np.count_nonzero(~marked) > _LEAST_TERMS:
        counts = numbers * ~marked
        largest = counts.sum(axis=0).argmax()
        if counts[:, largest].mean() <= 2 or (2 * counts[:, largest] < counts.sum(axis=1)).any():
            break
        marked[largest] = True
    return marked


def _are_terms(numbers: Floats, is_word: Mask, other_columns: Iterable[Iterable[str]]) -> bool:
    has_terms = is_word.sum() >= max(_LEAST_TERMS, 0.7 * len(is_word))
    is_sparse = has_terms and (numbers[:, is_word] == 0).mean() >= _LEAST_ZEROS
    return bool(is_sparse) and not any(map(holds_prose, other_columns))


def _count(cell: str) -> float:
    try:
        number = float(cell.strip() or 0)
    except ValueError:
        return np.nan
    return number if 0 <= number < np.inf else np.nan
