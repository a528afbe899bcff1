"""Telling whether a matrix's rows are documents or words."""

from typing import Any

import numpy as np
from scipy import sparse

from ..runtime.arrays import Floats, Integers
from .usage import WordUsage

_CERTAIN = 5  # standard deviations


def check_orientation(matrix: Any, num_words: int, usage: WordUsage | None) -> None:
    """Refuse a words x documents matrix, which is what gensim's corpus2csc and corpus2dense make."""
    rows, columns = matrix.shape
    if not 0 < rows <= num_words or not columns or (columns == num_words and rows != num_words):
        return
    # corpus2csc leaves out the last words if no document uses them.
    is_transposed = columns != num_words and (
        rows == num_words or (getattr(matrix, "format", None) == "csc" and rows > columns)
    )
    if usage is not None and columns <= num_words:
        present = sparse.csr_array(matrix if sparse.issparse(matrix) else np.asarray(matrix)) != 0
        by_row, by_column = (_likeness(present.sum(axis=axis), usage.dfs) for axis in (1, 0))
        if max(by_row, by_column) > _CERTAIN:
            is_transposed = by_row > by_column
    if is_transposed:
        raise ValueError(
            f"The matrix is {rows:,} x {columns:,} and the vocabulary has {num_words:,} words, so its rows "
            "seem to be words, as from gensim's corpus2csc. Rows must be documents: transpose it, with .T."
        )


def _likeness(found: Floats, expected: Integers) -> float:
    """How far two lists of frequencies correlate over their shared ids, in standard deviations of chance."""
    left, right = (each[: len(found)] - each[: len(found)].mean() for each in (found, expected))
    return float(
        np.sqrt(len(left)) * (left @ right) / max(np.linalg.norm(left) * np.linalg.norm(right), 1e-30)
    )
