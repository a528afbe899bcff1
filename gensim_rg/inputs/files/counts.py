"""Documents that are already counted, and the dictionary that names their words."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from scipy import sparse

from ...runtime.limits import check_model_size
from ...runtime.outputs import word_file_beside
from ..corpus import as_corpus
from ..vocabulary import Vocabulary, read_vocabulary
from .rows import CountRows
from .source import Source, open_source

_MAX_EMPTY_DOCUMENTS = 20_000_000


def count_rows(source: Source, file_format: str, dictionary: Path | None) -> CountRows:
    """Matrix Market, UCI or LDA-C counts. The last two keep their words in a file beside them."""
    vocabulary, is_named = None, dictionary is not None
    if not is_named and file_format != "mm" and (dictionary := word_file_beside(source.path)):
        source.notes.append(
            f"Took the words from {dictionary}; dictionary= (--dictionary) names another file."
        )
    if dictionary:
        source.paths.append(Path(dictionary))
        with open_source(str(dictionary), source.given_encoding) as words:
            vocabulary = _read_words(words, may_unpickle=is_named)
    counts = _ldac_bags(source) if file_format == "ldac" else _read_matrix(source, file_format, vocabulary)
    return CountRows(source, as_corpus(counts, vocabulary, allow_empty=True))


def _read_matrix(source: Source, file_format: str, vocabulary: Vocabulary | None) -> sparse.coo_array:
    from scipy.io import mmread

    with source.text() as text:
        content = text.read().removeprefix("\ufeff").strip() + "\n"
    if file_format == "uci":  # Matrix Market, but for the header
        content = "%%MatrixMarket matrix coordinate real general\n" + re.sub(r"\s+", " ", content, count=2)
    try:
        cells = sparse.coo_array(mmread(io.BytesIO(content.encode())))
    except (ValueError, OverflowError, MemoryError) as error:
        title = "UCI bag-of-words" if file_format == "uci" else "Matrix Market"
        raise ValueError(f"{source.name} is not a valid {title} file: {error}") from None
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
    """gensim's reader needs a word list, and takes only plain UTF-8."""
    for number, line in enumerate(source.lines(), 1):
        if fields := line.replace(":", " ").split():
            try:
                pairs = zip(range(int(fields[0])), fields[1::2], fields[2::2], strict=True)
                yield [(int(word), float(count)) for _, word, count in pairs]
            except ValueError:
                raise ValueError(
                    f"Line {number} of {source.name} is not LDA-C: a number N, then N pairs such as 12:3."
                ) from None


def _read_words(source: Source, may_unpickle: bool) -> Vocabulary | None:
    """One word a line, or a gensim Dictionary. Only a file that the user named may be a pickle."""
    from ..trained.saved_models import PICKLE_MARK, load_gensim

    if may_unpickle and source.first_bytes.startswith(PICKLE_MARK):
        return read_vocabulary(load_gensim(source.path))
    if not (lines := [line.strip() for line in source.lines() if line.strip()]):
        raise ValueError(f"The dictionary {source.name} is empty.")
    if "\t" not in lines[-1]:
        return tuple(lines)
    entries = [line.split("\t") for line in lines[lines[0].isdecimal() :]]  # after the document count
    if not all(len(entry) > 1 and entry[0].isdecimal() for entry in entries):
        raise ValueError(f"Each line of {source.name} must be one word, or an id, a tab and a word.")
    return read_vocabulary({int(entry[0]): entry[1] for entry in entries})
