"""From `embeddings=` to rows that carry checked vectors."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ...runtime.arrays import Floats, Mask
from ..rows import Rows
from ..spool import Spool
from .encoder import Encoder

MAX_DIMENSIONS = 8192
_FILE_SUFFIXES = (".npy", ".npz", ".csv", ".tsv", ".txt", ".parquet", ".pkl", ".pickle", ".pt", ".json")


def open_embeddings(embeddings: Any, cache: str | os.PathLike[str] | None = None) -> Encoder | Floats | None:
    """An encoder, which is not loaded yet, or a matrix."""
    is_named = isinstance(embeddings, str | os.PathLike)
    if is_named and _names_a_file(path := Path(embeddings).expanduser()):
        embeddings = _read_matrix(path)
    elif is_named or hasattr(embeddings, "encode"):
        return Encoder(embeddings, cache)
    if cache is not None:
        raise ValueError("embedding_cache (--embedding-cache) keeps an encoder's work, so name an encoder.")
    return None if embeddings is None else _as_matrix(embeddings)


def with_vectors(rows: Rows, source: Encoder | Floats) -> Rows:
    """The same rows, each with a vector of length 1, or of zeros if the row is blank."""
    matrix = source.encode(rows) if isinstance(source, Encoder) else source
    if len(matrix) != len(rows):
        hint = (
            "Transpose them." if matrix.shape[1] == len(rows) else "Give one for each, blank rows included."
        )
        raise ValueError(
            f"embeddings has {len(matrix):,} vectors, but {rows.origin.name} has {len(rows):,} rows. {hint}"
        )
    return replace(rows, vectors=Spool(_unit_chunks(matrix, rows)))


def _names_a_file(path: Path) -> bool:
    """A mistyped file name must not be sent to a model hub."""
    return path.is_file() or (path.suffix.lower() in _FILE_SUFFIXES and not path.is_dir())


def _read_matrix(path: Path) -> Any:
    if not path.exists():
        raise ValueError(f"There is no file {path}, which was given as embeddings.")
    try:
        return np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise ValueError(
            f"{path} is not a whole .npy file of numbers. Write the vectors with numpy.save."
        ) from error


def _as_matrix(values: Any) -> Floats:
    wanted = "embeddings must be a dense documents x dimensions array of numbers"
    try:
        matrix = np.asarray(values)
        if matrix.dtype.kind == "O":  # a column that holds a list in each cell
            matrix = _stacked(matrix)
    except (TypeError, ValueError):
        raise ValueError(f"{wanted}, with rows of one length, or an encoder's name or folder.") from None
    if matrix.dtype.kind not in "fiub":
        raise TypeError(f"{wanted}, not of {matrix.dtype}.")
    if matrix.ndim != 2 or not 2 <= matrix.shape[1] <= MAX_DIMENSIONS:
        raise ValueError(f"{wanted}, with 2 to {MAX_DIMENSIONS:,} dimensions, not of shape {matrix.shape}.")
    return matrix


def _stacked(cells: Any) -> Floats:
    """A table's missing cell, None or NaN, becomes a row of NaN, which is allowed beside a blank text."""
    is_missing = [cell is None or (isinstance(cell, float) and np.isnan(cell)) for cell in cells]
    given = np.array([cell for cell, missing in zip(cells, is_missing, strict=True) if not missing], float)
    matrix = np.full((len(cells), *given.shape[1:]), np.nan)
    matrix[np.logical_not(is_missing)] = given
    return matrix


def _unit_chunks(matrix: Floats, rows: Rows) -> Iterator[Floats]:
    is_blank, start = _blank_rows(rows), 0
    for size in map(len, rows.spool):
        own = slice(start, start := start + size)
        chunk = np.array(matrix[own], np.result_type(matrix, np.float32), order="C")
        chunk[is_blank[own]] = 0
        lengths = np.sqrt(np.einsum("dm,dm->d", chunk, chunk, dtype=np.float64))
        if len(bad := np.flatnonzero(~np.isfinite(lengths))):
            raise ValueError(
                f"embeddings holds missing, NaN or infinite values, first in row {own.start + bad[0]:,} "
                "(counting from 0). Encode it again, or set it to zeros to leave the row unassigned."
            )
        chunk /= np.where(lengths, lengths, 1).astype(chunk.dtype)[:, None]
        yield chunk.astype(np.float32, copy=False)


def _blank_rows(rows: Rows) -> Mask:
    """An encoder gives empty text a vector too, which would land it in some topic."""
    if rows.origin.texts is None:
        return np.zeros(len(rows), bool)
    return np.fromiter((not text.strip() for text in chain.from_iterable(rows.texts())), bool, len(rows))
