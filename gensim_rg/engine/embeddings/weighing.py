"""How much the words know beside the vectors, judged on words that are held out."""

import numpy as np

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Sparse
from ..coupling.modes import slow_modes
from ..coupling.neighbours import nearest
from ..coupling.vectors import Vectors, squared_lengths, times, transposed

_DIRECTIONS = 8
_SHUFFLES, _STANDARD_ERRORS = 8, 3


def words_over_vectors(points: Floats, words: Sparse, rng: np.random.Generator) -> float:
    """How well half of the vocabulary predicts the other half, over how well the vectors do.

    An encoder has read both halves, so it does better than either unless it cannot read these texts.
    `words` holds the tf-idf of whole words: letter groups would pass from one half to the other.
    """
    is_first = rng.random(words.shape[1]) < 0.5
    halves = [compact(words[:, np.flatnonzero(side)]) for side in (is_first, ~is_first)]
    if not all(half.nnz for half in halves):
        return 0.0
    of_vectors = _main_directions(points, rng)
    by_words = by_vectors = 0.0
    for seen, unseen in (halves, halves[::-1]):
        chance = [_explained(unseen, rng.permutation(of_vectors)) for _ in range(_SHUFFLES)]
        by_words += max(_explained(unseen, _main_directions(seen, rng)) - np.mean(chance), 0)
        # The margin gives words that are noise a ratio near 0, even if the vectors predict them no better.
        margin = _STANDARD_ERRORS * np.std(chance)
        by_vectors += max(_explained(unseen, of_vectors) - np.mean(chance), 0) + margin
    return float(by_words / (by_vectors + 1e-9))


def _main_directions(vectors: Vectors, rng: np.random.Generator) -> Floats:
    """Orthonormal (documents, directions) contrasts that span the slowest modes."""
    modes = slow_modes(vectors, nearest(vectors).links(), min(_DIRECTIONS + 1, vectors.shape[0]), rng).vectors
    return np.linalg.svd(modes - modes.mean(axis=0), full_matrices=False)[0][:, :-1]


def _explained(words: Sparse, directions: Floats) -> float:
    """The covariance of different documents' words along the directions."""
    projected = times(transposed(words), directions)
    return float(np.vdot(projected, projected) - squared_lengths(words) @ squared_lengths(directions))
