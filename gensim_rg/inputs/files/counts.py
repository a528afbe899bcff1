"""Documents that are already counted, and the dictionary that names their words."""

import io
from collections.abc import Iterator
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ...runtime.limits import check_model_size
from ...runtime.outputs import word_file_beside
from ..corpus import as_corpus
from ..vocabulary import Vocabulary, read_vocabulary
from .rows import CountRows, Table, cell_text
from .source import Source, open_source
from .term_tables import rows_are_words

_MAX_EMPTY_DOCUMENTS = 20_000_000
_CELLS_PER_BATCH = 500_000
_BANNER = "%%MatrixMarket matrix coordinate real general\n"
_TITLES = {"mm": "Matrix Market", "uci": "UCI bag-of-words"}


def count_rows(source: Source, file_format: str, dictionary: Path | None) -> CountRows:
    """Matrix Market, UCI or LDA-C counts. The last two keep their words in a file beside them."""
    notes, vocabulary = [], None
    if dictionary is not None:
        vocabulary = _read_dictionary(dictionary, source.given_encoding)
    elif file_format != "mm" and (dictionary := word_file_beside(source.path)):
        vocabulary = _read_words(Source(dictionary, str(dictionary), source.given_encoding))
        notes.append(f"Took the words from {dictionary}; dictionary= (--dictionary) names another file.")
    counts = _ldac_bags(source) if file_format == "ldac" else _read_matrix(source, file_format, vocabulary)
    corpus = as_corpus(counts, vocabulary, allow_empty=True)
    return CountRows(source.name, corpus, notes=notes, paths=[Path(dictionary)] if dictionary else [])


def table_counts(table: Table, is_count: list[bool], name: str, notes: list[str]) -> CountRows:
    """A document-term table, or a term-document one if its first column holds the words."""
    ids: dict[str, list[Any]] = {
        column: [] for column, counted in zip(table.columns, is_count, strict=True) if not counted
    }
    words = list(compress(table.columns, is_count))
    if not words:
        raise ValueError(f"Found no columns of counts in {name}. It needs a header that names the words.")
    rows, chunks = iter(table.rows()), []
    while batch := list(islice(rows, 1 + _CELLS_PER_BATCH // len(is_count))):
        cells = np.array(batch, dtype=object)
        for column, values in zip(ids.values(), cells[:, np.logical_not(is_count)].T, strict=True):
            column.extend(values)
        cells = cells[:, is_count]
        try:
            chunks.append(sparse.csr_array(np.where(cells.astype(bool), cells, 0).astype(np.float32)))
        except (ValueError, TypeError) as error:
            raise ValueError(
                f"{name} is read as a table of counts, but a cell is not one: {error}."
            ) from None
    counts = sparse.vstack(chunks, format="csr")
    first_cells = list(map(cell_text, ids.get(table.columns[0], ())))
    if first_cells and rows_are_words(table.columns[0], first_cells, words):
        counts, words, ids = counts.T, first_cells, {"document": words}
    elif ids:
        notes.append(f"Columns that are not taken for words: {', '.join(map(repr, ids))}.")
    notes.append(f"Read {name} as counts of {len(words):,} words in {counts.shape[0]:,} documents.")
    return CountRows(name, as_corpus(counts, words, allow_empty=True), ids, notes)


def _read_matrix(source: Source, file_format: str, vocabulary: Vocabulary | None) -> sparse.coo_array:
    from scipy.io import mmread

    content = io.BytesIO()
    with source.text() as text:
        start = text.readline().removeprefix("\ufeff")
        if file_format == "uci":  # Matrix Market, but for the header
            start = f"{_BANNER}{start.strip()} {text.readline().strip()} {text.readline().strip()}\n"
        content.write(start.encode())
        content.writelines(block.encode() for block in iter(lambda: text.read(1 << 20), ""))
    try:
        cells = sparse.coo_array(mmread(io.BytesIO(content.getvalue().rstrip() + b"\n")))
    except (ValueError, OverflowError, MemoryError) as error:
        raise ValueError(f"{source.name} is not a valid {_TITLES[file_format]} file: {error}") from None
    if cells.shape[0] == len(vocabulary or ()) != cells.shape[1]:  # written as words x documents
        cells = cells.T
    check_model_size(2, cells.shape[1])
    if cells.shape[0] > cells.nnz + _MAX_EMPTY_DOCUMENTS:
        raise ValueError(
            f"{source.name} claims {cells.shape[0]:,} documents, and the limit is {_MAX_EMPTY_DOCUMENTS:,} "
            "empty ones. Correct its header."
        )
    return cells


def _ldac_bags(source: Source) -> Iterator[list[tuple[int, float]]]:
    for number, line in enumerate(source.lines(), 1):
        if fields := line.replace(":", " ").split():
            try:
                bag = list(zip(map(int, fields[1::2]), map(float, fields[2::2]), strict=True))
                is_valid = len(bag) == int(fields[0])
            except ValueError:
                is_valid = False
            if not is_valid:
                raise ValueError(
                    f"Line {number} of {source.name} is not LDA-C: a number N, then N pairs such as 12:3."
                )
            yield bag


def _read_dictionary(path: Path, encoding: str | None) -> Vocabulary | None:
    """Only this file, which the user named as a dictionary, may be a pickle."""
    from ..trained.saved_models import PICKLE_MARK, load_gensim

    with open_source(str(path), encoding) as source:
        if source.first_bytes.startswith(PICKLE_MARK):
            return read_vocabulary(load_gensim(source.path))
        return _read_words(source)


def _read_words(source: Source) -> Vocabulary | None:
    """One word a line, or a gensim Dictionary from `save_as_text`."""
    lines = [line.strip() for line in source.lines() if line.strip()]
    if not lines:
        raise ValueError(f"The dictionary {source.name} is empty.")
    if "\t" not in lines[-1]:
        return tuple(lines)
    entries = [line.split("\t") for line in lines[lines[0].isdecimal() :]]  # after the document count
    if not all(len(entry) > 1 and entry[0].isdecimal() for entry in entries):
        raise ValueError(f"Each line of {source.name} must be one word, or an id, a tab and a word.")
    return read_vocabulary({int(entry[0]): entry[1] for entry in entries})
