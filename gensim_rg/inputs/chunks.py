"""Reading tokens, bags of words or a matrix as checked chunks of counts."""

import os
from array import array
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice, repeat
from typing import Any

import numpy as np
from scipy import sparse

from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.limits import check_model_size
from ..runtime.progress import progress
from .orientation import check_orientation
from .sequences import Sequences
from .usage import WordUsage
from .vocabulary import Vocabulary, read_vocabulary, words_or_ids

_ENTRIES_PER_CHUNK = 500_000
_ENTRIES_IN_CACHE = 4000  # Python objects lie scattered, and converting one takes several looks at it
_FORMS = "strings, a path, lists of tokens, gensim (id, count) documents, or a documents x words matrix"


class ChunkReader:
    """Turns documents into validated CSR chunks of bounded size, learning the vocabulary on the way."""

    def __init__(
        self, documents: Any, own_words: Vocabulary | None, id2word: Any, keep_unknown: bool
    ) -> None:
        """`own_words` name a matrix's columns.

        With `keep_unknown`, words that `id2word` lacks are not dropped, but get the ids after its own.
        """
        is_counts = is_matrix(documents)
        if isinstance(documents, str | bytes | os.PathLike | Mapping) or not (
            is_counts or isinstance(documents, Iterable) or hasattr(documents, "__getitem__")
        ):
            raise TypeError(f"A corpus must be {_FORMS}, not {type(documents).__name__}.")
        self._chunks = self._matrix_chunks(documents) if is_counts else self._document_chunks(documents)
        self._given_words = read_vocabulary(id2word) or own_words or ()
        self._width = len(self._given_words)
        self._drops_unknown = bool(self._given_words) and not keep_unknown
        self._token_ids: dict[str, int] = defaultdict(count(self._width).__next__)
        self._token_ids.update(zip(self._given_words, count()))
        self._num_given = len(self._token_ids)
        self._own_words = own_words
        self.holds_tokens: bool | None = None
        if is_counts and own_words is None and self._given_words:
            check_orientation(documents, self._width, WordUsage.of_dictionary(id2word))

    @property
    def names_words(self) -> bool:
        """Whether the documents spell their words out, as tokens or as column names."""
        return bool(self.holds_tokens or self._own_words)

    @property
    def assigns_ids(self) -> bool:
        """Whether the ids were looked up here, word by word, and so cannot be wrong."""
        return bool(self.holds_tokens) or self._own_words not in (None, self._given_words)

    @property
    def num_words(self) -> int:
        return self._width

    @property
    def vocabulary(self) -> Vocabulary | None:
        """As far as it has been read."""
        return self._given_words + tuple(islice(self._token_ids, self._num_given, None)) or None

    def sequences(self) -> Iterator[Sequences]:
        """The chunks, with tokens left in their order."""
        for chunk in self._checked_chunks():
            if self.holds_tokens:
                yield Sequences(chunk.indices, chunk.indptr).where(chunk.data > 0)
            else:
                yield Sequences.of_counts(_tidied(chunk))

    def _checked_chunks(self) -> Iterator[Sparse]:
        for chunk in self._chunks:
            if not np.isfinite(chunk.data).all() or (chunk.data < 0).any():
                raise ValueError("The corpus holds NaN, infinite or negative counts; they must be 0 or more.")
            if self._given_words and not self.names_words and chunk.shape[1] > self._width:
                raise ValueError(
                    f"The corpus uses word ids up to {chunk.shape[1] - 1}, but the vocabulary has only "
                    f"{self._width} words. Pass the corpus that was built with this dictionary, and "
                    "transpose a matrix whose rows are words."
                )
            self._width = max(self._width, chunk.shape[1])
            check_model_size(1, self._width)
            yield chunk

    def whole(self, *, allow_empty: bool) -> Sparse:
        """All the chunks stacked, as wide as the whole vocabulary."""
        chunks = list(map(_tidied, self._checked_chunks()))
        if not allow_empty and not any(chunk.nnz for chunk in chunks):
            cause = "none of its words is in the vocabulary" if self.names_words else "it holds no words"
            raise ValueError(f"The corpus is empty: {cause}. (A generator can be read only once.)")
        for chunk in chunks:
            chunk.resize((chunk.shape[0], self._width))
        return sparse.vstack(chunks, format="csr") if chunks else sparse.csr_array((0, self._width))

    def _matrix_chunks(self, matrix: Any) -> Iterator[Sparse]:
        rows = sparse.csr_array(matrix if sparse.issparse(matrix) else np.asarray(matrix, dtype=np.float32))
        step = max(1, _ENTRIES_PER_CHUNK * rows.shape[0] // max(rows.nnz, 1))
        moving = self._moving_columns()
        for start in range(0, rows.shape[0], step):
            chunk = rows[start : start + step].astype(np.float32)  # a copy, safe to tidy in place
            chunk.check_format(full_check=True)  # a kernel would follow a wrong index out of bounds
            yield chunk if moving is None else chunk @ moving

    def _moving_columns(self) -> Sparse | None:
        """The matrix that takes named columns to the ids of their words, if they are not there already."""
        if self._own_words in (None, self._given_words):
            return None
        ids, is_kept = self._read_tokens(list(self._own_words or ()))
        shape = len(ids), max(self._width, ids.max() + 1)
        return sparse.csr_array((is_kept, (np.arange(len(ids)), ids)), shape)

    def _document_chunks(self, documents: Iterable[Any]) -> Iterator[Sparse]:
        entries: list[Any] = []
        pieces, bounds, done = [], [0], 0
        for document in progress("Reading documents", documents):
            if type(document) is not list and (
                isinstance(document, str | bytes | Mapping) or not isinstance(document, Iterable)
            ):
                raise TypeError(
                    f"A corpus must be {_FORMS}, but one document is a {type(document).__name__}. "
                    "Give every document in the same form."
                )
            entries.extend(document)
            bounds.append(done + len(entries))
            if len(entries) >= _ENTRIES_IN_CACHE or bounds[-1] >= _ENTRIES_PER_CHUNK:
                pieces.append(self._converted(entries))
                entries, done = [], bounds[-1]
            if done >= _ENTRIES_PER_CHUNK:
                yield _to_chunk(pieces, bounds)
                pieces, bounds, done = [], [0], 0
        yield _to_chunk([*pieces, self._converted(entries)], bounds)

    def _converted(self, entries: list[Any]) -> tuple[Integers, Floats]:
        if self.holds_tokens is None and entries:
            self.holds_tokens = isinstance(entries[0], str)
        return self._read_tokens(entries) if self.holds_tokens else _read_pairs(entries)

    def _read_tokens(self, tokens: list[Any]) -> tuple[Integers, Floats]:
        if not all(issubclass(kind, str) for kind in set(map(type, tokens))):
            raise TypeError("The corpus mixes tokens with values that are not strings.")
        if not self._drops_unknown:
            ids = np.fromiter(map(self._token_ids.__getitem__, tokens), np.int32, len(tokens))
        else:
            ids = np.fromiter(map(self._token_ids.get, tokens, repeat(-1)), np.int32, len(tokens))
        return np.maximum(ids, 0), (ids >= 0).astype(np.float32)


def column_names(documents: Any) -> Vocabulary | None:
    """The words that head a DataFrame of counts."""
    columns = tuple(getattr(documents, "columns", ())) if is_matrix(documents) else ()
    are_words = all(isinstance(column, str) for column in columns)
    return columns if are_words and columns != words_or_ids(None, len(columns)) else None


def is_matrix(documents: Any) -> bool:
    if getattr(documents, "ndim", None) != 2:
        return False
    return bool(sparse.issparse(documents)) or np.asarray(documents).dtype.kind in "biuf"


def _to_chunk(pieces: list[tuple[Integers, Floats]], bounds: list[int]) -> Sparse:
    ids, values = map(np.concatenate, zip(*pieces, strict=True))
    shape = (len(bounds) - 1, int(ids.max(initial=-1)) + 1)
    return sparse.csr_array((values, ids, np.array(bounds, dtype=np.int32)), shape=shape)


def _tidied(chunk: Sparse) -> Sparse:
    chunk.sum_duplicates()
    chunk.eliminate_zeros()
    return chunk


def _read_pairs(pairs: list[Any]) -> tuple[Integers, Floats]:
    flat: list[Any] = []
    try:
        deque(map(flat.extend, pairs), 0)  # a third quicker than `chain`
        table = _as_numbers(flat).reshape(len(pairs), 2)
    except (TypeError, ValueError):
        raise TypeError(f"A corpus must be {_FORMS}; found entries such as {pairs[0]!r}.") from None
    ids = table[:, 0]
    if not ((ids >= 0) & (ids < 2**31 - 1) & (ids == ids.round())).all():
        raise ValueError("Word ids in the corpus must be whole numbers from 0 to 2 billion.")
    return ids.astype(np.int32), table[:, 1].astype(np.float32)


def _as_numbers(values: list[Any]) -> Integers | Floats:
    """Whole counts, the usual kind, convert five times as fast as others."""
    try:
        return np.frombuffer(array("I", values), np.uintc)
    except (TypeError, OverflowError):
        return np.fromiter(values, np.float64, len(values))
