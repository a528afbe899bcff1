"""The letter groups in each word of a vocabulary."""

import numpy as np
import regex
from scipy import sparse

from ..runtime.arrays import Sparse
from .copies import scrambled
from .corpus import compact
from .text.words import SYLLABLE
from .vocabulary import Vocabulary

_GROUP_LENGTH = 4
_DIGIT = regex.compile(r"\d")


def spelling(vocabulary: Vocabulary) -> Sparse:
    """Words x letter groups counts, with the groups in order of first appearance.

    A group is every four letters in a row, counting the word's ends; one or two where a letter is a syllable.
    """
    rows, texts, lengths = _runs(vocabulary)
    if not texts:
        return compact(sparse.csr_array((len(vocabulary), 0)))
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


def _runs(vocabulary: Vocabulary) -> tuple[list[int], list[str], list[int]]:
    """Texts, each with its word and the length of the groups to take from it.

    A tuple for each would wake the garbage collector, which then walks through the user's corpus.
    """
    rows, texts, lengths = list[int](), list[str](), list[int]()
    for row, word in enumerate(vocabulary):
        is_plain = word.isascii() and word.isalpha()
        if not is_plain and _DIGIT.search(word):  # codes and ids that look alike do not mean alike
            continue
        is_syllabic = not is_plain and SYLLABLE.match(word)
        for length in (1, 2) if is_syllabic else (_GROUP_LENGTH,):
            rows.append(row)
            texts.append(word if is_syllabic else f" {word.lower()} ")
            lengths.append(length)
    return rows, texts, lengths
