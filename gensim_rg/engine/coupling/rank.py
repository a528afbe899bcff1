"""The rank of the counts: K topics give K modes and then noise, however the documents mix them.

Neighbours cannot show that. They make a group of every common mixture, and none where all mixtures differ.
"""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Sparse
from ...runtime.parallel import run_slices
from .modes import Modes
from .packed import WIDE_PANEL, rounded_product
from .subspace import cross_products, inverse_root, orthonormal, scaled
from .vectors import spans, squared_lengths, times, transposed

_MOST_MODES, _SPARE_MODES = 116, 12
_ROUNDS = 4
_SHIFTS = (1.0, 0.3)  # of the diagonal's mean. A round's two steps damp the negative eigenvalues between them
_LEAST_EDGE = 0.25  # likewise: in long documents the noise can lie wholly below zero
_NOISE_MODES = 10
# The fall into the noise over the fall across it, and that again over the share by which the noise falls.
# Noise alone stays under the first, and real text under the second, since it falls off at every scale.
_LEAST_STEP, _LEAST_STRENGTH = 1.5, 20.0
_FEWEST_DOCUMENTS = 4  # a mode on fewer is a coincidence of rare words
_NOISE_MARGIN = 1.25
_FAINT, _PLAIN = 1.5, 4.0  # times the edge: a mode that may hide fainter ones, and one that can stand alone
_HIDDEN = 1.25  # how many more topics there may be behind a faint one


class WordCoupling:
    """Documents coupled by their plain counts, as in correspondence analysis, but none with itself."""

    def __init__(self, counts: Sparse) -> None:
        is_shared = np.bincount(counts.indices, minlength=counts.shape[1]) > 1
        self._rows = scaled(counts, inverse_root(counts.sum(axis=1)))
        self._rows.data *= (inverse_root(counts.sum(axis=0)) * is_shared)[self._rows.indices]
        self._columns, self._diagonal = transposed(self._rows), squared_lengths(self._rows)[:, None]
        self.mean_diagonal = float(self._diagonal.mean())

    def modes(self, num_modes: int, rng: np.random.Generator) -> Modes:
        size = self._rows.shape[0]
        block = rng.random((size, min(size, num_modes + _SPARE_MODES)), np.float32) - np.float32(0.5)
        for _ in range(_ROUNDS):
            run_slices(self._advance, [block[:, span] for span in spans(block.shape[1], WIDE_PANEL)])
            block = orthonormal(block)
        found = self.within(block)
        return Modes(found.values[:num_modes], found.vectors[:, :num_modes])

    def within(self, block: Floats) -> Modes:
        """The modes that the columns of `block` can express."""
        block = orthonormal(block)
        coupled = times(self._rows, times(self._columns, block)) - self._diagonal * block
        values, rotation = np.linalg.eigh(cross_products(block, coupled))
        return Modes(values[::-1], times(block, rotation[:, ::-1]))

    def noise(self) -> float:
        """About the largest eigenvalue that there would be if words fell independently (Marchenko-Pastur)."""
        weights = squared_lengths(self._columns).astype(np.float64)
        squares = weights @ weights
        return float(2 * math.sqrt(squares / len(self._diagonal)) + squares / (weights.sum() + 1e-30))

    def word_axes(self, axes: Floats) -> Floats:
        """The same modes as orthonormal (words, modes) columns."""
        return orthonormal(times(self._columns, axes))

    def _advance(self, panel: Floats) -> None:
        for shift in _SHIFTS:
            coupled = rounded_product([self._rows, self._columns], panel)
            panel *= shift * self.mean_diagonal - self._diagonal
            panel += coupled[:, : panel.shape[1]]


class Rank(NamedTuple):
    """(documents, topics) `axes`, the eigenvalues on either side of their end, and how plain that is."""

    coupling: WordCoupling
    axes: Floats
    weakest: float
    edge: float
    strength: float

    @property
    def size(self) -> int:
        return int(self.axes.shape[1])

    @property
    def most(self) -> int:
        """The size, with the topics that the noise may hide."""
        return math.ceil(_HIDDEN * self.size) if self.weakest < _FAINT * self.edge else self.size

    def gaps(self, among_neighbours: Floats) -> Floats:
        """Those gaps, with one at the rank that outweighs them, and none for the mixtures beyond."""
        gaps = among_neighbours * (np.arange(len(among_neighbours)) < self.size)
        gaps[self.size - 1] = gaps[1:].max() + self.strength
        return np.asarray(gaps)


def find_rank(counts: Sparse, rng: np.random.Generator) -> Rank | None:
    """None unless the modes plainly end in noise, which in real text they do not."""
    coupling = WordCoupling(counts)
    modes = coupling.modes(_MOST_MODES, rng)
    kept = np.flatnonzero(_FEWEST_DOCUMENTS * squared_lengths(modes.vectors.T**2) <= 1)
    values = modes.values[kept]
    weakest, first, last = values[: -_NOISE_MODES - 1], values[1:-_NOISE_MODES], values[_NOISE_MODES + 1 :]
    edges, widths = np.maximum(first, _LEAST_EDGE * coupling.mean_diagonal), first - last + 1e-9
    steps = (weakest - edges) / widths
    strengths = steps * edges / widths
    is_end = (
        (steps >= _LEAST_STEP) & (strengths >= _LEAST_STRENGTH) & (first < _NOISE_MARGIN * coupling.noise())
    )
    end = int(np.flatnonzero(is_end).max(initial=0))
    # The first mode is only the words' frequencies, and one faint mode after it could be the tip of many.
    if end == 0 or (end == 1 and weakest[end] < _PLAIN * edges[end]):
        return None
    return Rank(
        coupling,
        modes.vectors[:, kept[: end + 1]],
        *(float(each[end]) for each in (weakest, edges, strengths)),
    )
