"""Copies that were cut, added to or reworded too much to count as near copies when they were read.

Documents on one narrow topic can be as alike as copies, but they differ as two draws of its words would.
Copies differ less than that.
"""

import numpy as np
from scipy import sparse

from ...inputs.copies import connected_groups
from ...runtime.arrays import Integers, Mask, Sparse
from .neighbours import nearest
from .vectors import fingerprints
from .weighting import with_values

_LEAST_COSINE, _CANDIDATES = 0.5, 2
_LEAST_SHORTFALL = 1.8  # standard deviations, which four shared words reach
_LARGEST_FAMILY, _LEAST_KEPT = 25, 0.25
_FEWEST_KEPT = 200  # a smaller corpus needs its paraphrases to show its topics
_MOST_CELLS = 500_000  # beyond these, some of the words stand for all


def without_edited_copies(counts: Sparse) -> Sparse:
    """One row of each family, unless one is large or few rows would be left: then they may be topics."""
    others, cosines = nearest(fingerprints(counts))
    rows, ranks = np.nonzero(cosines[:, :_CANDIDATES] > _LEAST_COSINE)
    pairs = np.column_stack([rows, others[rows, ranks]])
    some_words = counts[:, :: 1 + counts.nnz // _MOST_CELLS]
    pairs = pairs[(np.diff(some_words.indptr)[pairs] > 0).all(axis=1)]
    families = connected_groups(pairs[differ_too_little(some_words, pairs)], len(others))
    _, firsts, sizes = np.unique(families, return_index=True, return_counts=True)
    are_topics = sizes.max() > _LARGEST_FAMILY or len(firsts) < max(_LEAST_KEPT * len(others), _FEWEST_KEPT)
    return counts if are_topics else counts[np.sort(firsts)]


def differ_too_little(counts: Sparse, pairs: Integers) -> Mask:
    """Whether each pair's chi-square falls short of that of its tokens dealt out again, which is 1 a word."""
    first, second = counts[pairs[:, 0]], counts[pairs[:, 1]]
    both = first + second
    share = first.sum(axis=1) / both.sum(axis=1)
    excess, rarity = first - sparse.diags_array(share) @ both, with_values(both, 1 / both.data)
    chi_square = (excess * excess * rarity).sum(axis=1) / (share * (1 - share))
    num_words = np.diff(both.indptr)
    variance = 2 * np.maximum(num_words - rarity.sum(axis=1), 0.5)
    return np.asarray(num_words - chi_square > _LEAST_SHORTFALL * np.sqrt(variance))
