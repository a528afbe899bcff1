"""The letter groups in each word of a vocabulary."""

import numpy as np
import regex

from ..runtime.arrays import Sparse
from .corpus import as_corpus
from .vocabulary import Vocabulary

_GROUP_LENGTH = 4
_SYLLABIC = regex.compile(r"[\p{Han}\p{Hangul}]")
_DIGIT = regex.compile(r"\d")


def spelling(vocabulary: Vocabulary) -> Sparse:
    """Words x letter groups counts."""
    counts = as_corpus(map(_letter_groups, vocabulary), allow_empty=True).counts
    return counts[:, np.flatnonzero(counts.sum(axis=0))]


def _letter_groups(word: str) -> list[str]:
    """Every four letters in a row, counting the word's ends; one or two where a letter is a syllable."""
    if _DIGIT.search(word):  # codes and ids that look alike do not mean alike
        return []
    if _SYLLABIC.match(word):
        return [*word, *(word[i : i + 2] for i in range(len(word) - 1))]
    spaced = f" {word.lower()} "
    return [spaced[i : i + _GROUP_LENGTH] for i in range(max(1, len(spaced) - _GROUP_LENGTH + 1))]
