"""Telling a document-term table from other tables, and its words from its other numbers."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from ...runtime.arrays import Floats, Mask
from .columns import SAMPLE_ROWS, holds_prose, mostly, plain_name
from .rows import cell_text

_LEAST_TERMS, _LEAST_ZEROS = 10, 0.3  # what tells counts of words from ratings and measurements
_LEAST_ROWS = 5  # for the values to show that a column is no word
_FIRST_YEAR, _LAST_YEAR = 1500, 2100
_ID_NAMES = {"id", "doc", "document", "index"}  # in the first column; elsewhere they are words
_NOT_A_WORD = re.compile(r"column \d+|doc(ument)?[_ ]?id|unnamed: \d+|__index_level_\d+__", re.IGNORECASE)
_DOCUMENT_NAME = re.compile(r".*(\d|\.txt)")


def count_columns(names: list[str], sample: Sequence[Sequence[str]], is_sure: bool) -> list[bool] | None:
    """Which columns of a file count words, if it is a document-term table."""
    if len(names) < _LEAST_TERMS and not is_sure:
        return None
    numbers = np.array([list(map(_count, cells)) for cells in sample]).T
    are_filled = np.array([[bool(cell.strip()) for cell in cells] for cells in sample]).T
    is_numeric = np.isnan(numbers).sum(axis=0) <= 0.2 * are_filled.sum(axis=0)
    is_word = is_numeric & ~_describe_documents(names, np.nan_to_num(numbers))
    has_prose = any(map(holds_prose, compress(sample, ~is_numeric)))
    return is_word.tolist() if is_sure or (_are_terms(numbers, is_word) and not has_prose) else None


def frame_count_columns(frame: Any) -> Mask | None:
    """Which columns of a DataFrame count words, if it is a document-term table with named columns."""
    is_numeric = np.array([dtype.kind in "biuf" for dtype in frame.dtypes], bool)
    if is_numeric.sum() < _LEAST_TERMS or not all(isinstance(name, str) for name in frame.columns):
        return None
    top = frame.head(SAMPLE_ROWS // 5)
    numbers = np.zeros(top.shape)
    numbers[:, is_numeric] = top.loc[:, is_numeric].to_numpy(float, na_value=0)
    is_word = is_numeric & ~_describe_documents(list(frame.columns), numbers)
    others = (
        map(cell_text, frame.iloc[:, i].dropna().head(SAMPLE_ROWS)) for i in np.flatnonzero(~is_numeric)
    )
    is_table = is_numeric.all() or (_are_terms(numbers, is_word) and not any(map(holds_prose, others)))
    return np.asarray(is_word) if is_table else None


def rows_are_words(first_name: str, first_cells: list[str], other_names: list[str]) -> bool:
    """Whether the first column is headed as words, or holds them while the others are numbered."""
    return plain_name(first_name).removesuffix("s") in ("term", "word", "token") or (
        mostly(str.isalpha, first_cells, 0.8)
        and len(set(first_cells)) == len(first_cells)
        and all(map(_DOCUMENT_NAME.fullmatch, other_names))
    )


def _describe_documents(names: list[str], numbers: Floats) -> Mask:
    """Mark ids, years and totals."""
    marked = np.array([bool(_NOT_A_WORD.fullmatch(name)) for name in names])
    marked[0] |= plain_name(names[0]) in _ID_NAMES and 2 * len(set(numbers[:, 0])) > len(numbers)
    if len(numbers) < _LEAST_ROWS:
        return marked
    if len(numbers) >= 2 * _LEAST_ROWS:
        marked |= (np.diff(numbers, axis=0) >= 1).all(axis=0)
    is_year = (numbers >= _FIRST_YEAR) & (numbers <= _LAST_YEAR)
    marked |= (is_year | (numbers == 0)).all(axis=0) & (is_year.mean(axis=0) > 0.5)
    # No word outweighs all the others together in every document.
    while np.count_nonzero(~marked) > _LEAST_TERMS:
        counts = numbers * ~marked
        largest = counts.sum(axis=0).argmax()
        if counts[:, largest].mean() <= 2 or (2 * counts[:, largest] < counts.sum(axis=1)).any():
            break
        marked[largest] = True
    return marked


def _are_terms(numbers: Floats, is_word: Mask) -> bool:
    has_terms = is_word.sum() >= max(_LEAST_TERMS, 0.7 * len(is_word))
    return bool(has_terms and (numbers[:, is_word] == 0).mean() >= _LEAST_ZEROS)


def _count(cell: str) -> float:
    try:
        number = float(cell.strip() or 0)
    except ValueError:
        return np.nan
    return number if 0 <= number < np.inf else np.nan
