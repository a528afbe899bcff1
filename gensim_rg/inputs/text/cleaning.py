"""From raw texts to counts, with a record that cleans new texts in the same way."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..corpus import Corpus
from ..vocabulary import Vocabulary
from .function_words import listed_function_words
from .markup import visible_text
from .options import CleaningOptions
from .sequences import Sequences, WordReader
from .words import plain_words

MAX_WORDS = 30_000


@dataclass(frozen=True)
class Cleaning:
    """What was done to the texts."""

    vocabulary: Vocabulary
    languages: tuple[str, ...]
    removed: tuple[str, ...]


def clean(texts: Iterable[str], options: CleaningOptions = CleaningOptions()) -> tuple[Corpus, Cleaning]:  # noqa: B008
    """Counts with one row for each text, and what was done."""
    reader = WordReader(plain_words)
    sequences = Sequences.stack(reader.read(visible_text(text).split() for text in texts))
    words = reader.words
    corpus = Corpus(sequences.counts(len(words)), tuple(words))
    by_language = listed_function_words(corpus)
    stop = np.any([np.zeros(len(words), bool), *by_language.values()], axis=0)
    spread = np.bincount(corpus.counts.indices, minlength=len(words))
    ranked = np.lexsort((np.array([zlib.crc32(word.encode()) for word in words]), -spread))
    kept = ranked[~stop[ranked] & (spread[ranked] >= (options.min_df or 1))][: options.max_words or MAX_WORDS]
    new_ids = np.full(len(words), -1, np.int32)
    new_ids[kept] = np.arange(len(kept))
    vocabulary = tuple(words[i] for i in kept)
    cleaning = Cleaning(vocabulary, tuple(by_language), tuple(words[i] for i in ranked[stop[ranked]][:50]))
    return Corpus(sequences.renumbered(new_ids).counts(len(kept)), vocabulary), cleaning
