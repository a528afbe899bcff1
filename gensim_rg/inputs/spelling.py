"""The letter groups in each word of a vocabulary."""

import numpy as np
import regex
from scipy import sparse

from ..runtime.arrays import Sparse
from .copies import scrambled
from .corpus import compact
from .vocabulary import Vocabulary

_GROUP_LENGTH = 4
_SYLLABIC = regex.compile(r"[\p{Han}\p{Hangul}]")
_DIGIT = regex.compile(r"\d")


def spelling(vocabulary: Vocabulary) -> Sparse:
    """Words x letter groups counts, with the groups in order of first appearance.

    A group is every four letters in a row, counting the word's ends; one or two where a letter is a syllable.
    """
    runs = [(row, *run) for row, word in enumerate(vocabulary) for run in _runs(word)]
    if not runs:
        return compact(sparse.csr_array((len(vocabulary), 0)))
    rows, texts, lengths = zip(*runs, strict=True)
    letters = np.frombuffer(
        "".join([*texts, " " * _GROUP_LENGTH]).encode("utf-32-le", "surrogatepass"), "<u4"
    )
    sizes = np.fromiter(map(len, texts), np.int64)
    run_of = np.repeat(np.arange(len(sizes)), sizes)
    length = np.minimum(lengths, np.maximum(sizes, 2))[run_of]
    starts = np.flatnonzero(np.arange(len(run_of)) + length <= sizes.cumsum()[run_of])
    hashes = np.zeros(len(starts), np.uint64)
    for place in range(_GROUP_LENGTH):
        hashes = scrambled(hashes ^ (letters[starts + place] + 1) * (place < length[starts]))
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    cells = np.array(rows)[run_of[starts]], firsts.argsort().argsort()[groups]
    return compact(sparse.csr_array((np.ones(len(starts)), cells), (len(vocabulary), len(firsts))))


def _runs(word: str) -> tuple[tuple[str, int], ...]:
    """Texts, each with the length of the groups to take from it."""
    if not (word.isascii() and word.isalpha()):
        if _DIGIT.search(word):  # codes and ids that look alike do not mean alike
            return ()
        if _SYLLABIC.match(word):
            return (word, 1), (word, 2)
    return ((f" {word.lower()} ", _GROUP_LENGTH),)
