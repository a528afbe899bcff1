"""Matrix Market counts, and the dictionary that names their columns."""

import io
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from ...runtime.limits import check_model_size
from ..corpus import Corpus, as_corpus
from ..streams import open_bytes
from ..trained.saved_models import PICKLE_MARK, load_gensim
from ..trained.solution import TopicSolution
from ..vocabulary import Vocabulary, read_vocabulary
from .source import Source


def read_matrix(source: Source, dictionary: Path | None, models: Collection[TopicSolution]) -> Corpus:
    """Documents x words counts, whose ids mean what the dictionary says, or else a model's own."""
    cells = _read_cells(source)
    if dictionary is None:
        sharing_ids = [model.vocabulary for model in models if not model.private_ids]
        if models and not sharing_ids:
            raise ValueError(f"This model cannot say what the ids in {source.name} mean. Give --dictionary.")
        vocabulary = next(iter(sharing_ids), None)
    else:
        vocabulary = _read_dictionary(replace(source, path=dictionary, name=str(dictionary)))
        if cells.shape[0] == len(vocabulary or ()) != cells.shape[1]:  # written as words x documents
            cells = cells.T
    check_model_size(2, cells.shape[1])
    # Empty documents are dropped in any case, and the header may claim any number of them.
    used, rows = np.unique(cells.row, return_inverse=True)
    counts = sparse.csr_array((cells.data, (rows, cells.col)), shape=(len(used), cells.shape[1]))
    return as_corpus(counts, vocabulary)


def _read_cells(source: Source) -> sparse.coo_array:
    from scipy.io import mmread

    with open_bytes(source.path) as stream:
        content = stream.read().removeprefix(b"\xef\xbb\xbf")
    try:
        return sparse.coo_array(mmread(io.BytesIO(content.rstrip() + b"\n")))
    except (ValueError, OverflowError, MemoryError) as error:
        raise ValueError(f"{source.name} is not a valid Matrix Market file: {error}") from None


def _read_dictionary(source: Source) -> Vocabulary | None:
    """A gensim Dictionary from `save` or `save_as_text`, or a list with one word a line."""
    with open_bytes(source.path) as stream:
        if stream.read(1) == PICKLE_MARK:
            return read_vocabulary(load_gensim(source.path))
    lines = [line.strip() for line in source.lines() if line.strip()]
    if not lines:
        raise ValueError(f"The dictionary {source.name} is empty.")
    if "\t" not in lines[-1]:
        return tuple(lines)
    entries = [line.split("\t") for line in lines[lines[0].isdecimal() :]]  # after the document count
    if not all(len(entry) > 1 and entry[0].isdecimal() for entry in entries):
        raise ValueError(f"Each line of {source.name} must be one word, or an id, a tab and a word.")
    return read_vocabulary({int(entry[0]): entry[1] for entry in entries})
