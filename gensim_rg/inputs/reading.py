"""From an opened corpus to `Rows`, in one pass."""

from collections.abc import Callable
from typing import Any

from ..runtime.progress import progress
from .corpus import chunk_reader
from .origin import Opened
from .rows import Rows
from .spool import Spool
from .text.markup import visible_text
from .text.word_reader import WordReader
from .text.words import ModelWords, plain_words
from .vocabulary import read_vocabulary


def read_rows(
    opened: Opened,
    id2word: Any = None,
    *,
    keep_unknown: bool = False,
    words_in: Callable[[str], list[str]] = plain_words,
) -> Rows:
    """Given `id2word`, raw text is matched to its words. Otherwise `words_in` finds them in each token."""
    if not opened.is_raw:
        reader = chunk_reader(opened.documents, id2word, keep_unknown=keep_unknown)
        spool = Spool(reader.sequences())
        flags = bool(reader.holds_tokens), reader.names_words, reader.assigns_ids
        return Rows(spool, sum(map(len, spool)), reader.vocabulary, reader.num_words, opened.origin, *flags)
    vocabulary = read_vocabulary(id2word)
    words = WordReader(ModelWords(vocabulary) if vocabulary else words_in)
    spool = Spool(
        words.read(map(str.split, map(visible_text, progress("Reading documents", opened.documents))))
    )
    rows = Rows(spool, sum(map(len, spool)), tuple(words.words), len(words.words), opened.origin)
    return rows.in_vocabulary(vocabulary) if vocabulary else rows
