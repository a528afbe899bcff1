"""The coupling between documents, and its slow modes: the directions in which whole groups differ."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Sparse
from ...runtime.parallel import run_slices
from .panels import PANEL
from .vectors import Vectors, panel_times, spans, squared_lengths, times, transposed

CLEAR_GAP = 7.0  # real text seldom has a stronger one, and planted topics seldom a weaker
_DEGREE_FLOOR = 0.1  # of the mean, so that a few stray documents make no mode of their own
_SHIFT = 0.1  # keeps negative eigenvalues from outgrowing the small positive ones
_ITERATIONS = 7
_SPARE_MODES = 16  # the last ones of a block converge slowly
_LEAST_EIGENVALUE = 0.05  # so that a ratio of two tiny ones is no gap
_WEAKEST_TOPIC = 0.3  # the eigenvalue below which a mode is no topic
_FALLS_COMPARED, _USUAL_FALL = 6, 0.005
_FADING = 4


@dataclass(frozen=True, eq=False)
class Modes:
    """The leading eigenvalues of the coupling, falling, and its (documents, modes) eigenvectors."""

    values: Floats
    vectors: Floats

    def gaps(self) -> Floats:
        """Element T - 1 is how strongly the spectrum says T: K separate topics make K slow modes, then noise.

        It is the fall of ln(eigenvalue) after mode T, squared, over the mean of the next few falls, and
        times sqrt(T), because the first eigenvalues of any corpus lie far apart.
        """
        falls = -np.diff(np.log(self.values), append=np.log(self.values[-1]))
        following = np.convolve(falls, np.ones(_FALLS_COMPARED))[_FALLS_COMPARED:] / _FALLS_COMPARED
        strength = falls**2 / (np.append(following, 0) + _USUAL_FALL) * np.sqrt(np.arange(1, len(falls) + 1))
        return np.asarray(strength * (self.values >= _WEAKEST_TOPIC))

    def positions(self, num_topics: int) -> Floats:
        """The documents as seen at this scale: modes past `num_topics` fade out.

        Rows have length 1, unless the spectrum has a clear gap. Then they keep their own, which is
        larger in a small topic, so that the noise in a dominant topic cannot outweigh it.
        """
        values = self.values[: 4 * num_topics + 32]
        beyond = np.minimum(1, values / values[:num_topics][-1]) ** _FADING
        weights = beyond / (1 + np.arange(len(values)) / num_topics)
        points = self.vectors[:, : len(values)] * weights.astype(np.float32)
        if self.gaps().max() <= CLEAR_GAP:
            points /= np.maximum(np.sqrt(squared_lengths(points)), 1e-20)[:, None]
        return np.asarray(points)

    def leverage(self, num_topics: int) -> Floats:
        """Each document's part in the leading modes. A topic's documents add up to about 1, however few."""
        return squared_lengths(self.vectors[:, :num_topics])


def slow_modes(vectors: Vectors, links: Sparse, num_modes: int, rng: np.random.Generator) -> Modes:
    """By subspace iteration on the sum of two couplings, each normalised as D^-1/2 W D^-1/2.

    One W holds the links to neighbours, which show small topics. The other holds the dot products of all
    pairs of different documents, which show broad ones, and is never formed. Dense vectors do without it:
    their neighbours already reach across a broad topic, and it only blurs the rest.
    """
    size = vectors.shape[0]
    scale = _inverse_root(links.sum(axis=1))
    near = compact(scale @ links @ scale)
    if not sparse.issparse(vectors):
        vectors = sparse.csr_array((size, 1), dtype=np.float32)
    degrees = abs(vectors) @ abs(vectors).sum(axis=0) - squared_lengths(vectors)
    far = compact(_inverse_root(degrees) @ vectors)
    far_columns, diagonal = transposed(far), (_SHIFT - squared_lengths(far))[:, None]

    def couple(block: Floats) -> Floats:
        coupled = diagonal * block

        def add(span: slice) -> None:
            coupled[:, span] += panel_times([near], block[:, span]) + panel_times(
                [far, far_columns], block[:, span]
            )

        run_slices(add, spans(block.shape[1], PANEL))
        return coupled

    block = rng.standard_normal((size, min(size, num_modes + _SPARE_MODES)), dtype=np.float32)
    for _ in range(_ITERATIONS):
        block = _orthonormal(couple(block))
    values, rotation = np.linalg.eigh((block.T @ couple(block)).astype(np.float64))
    values, rotation = values[::-1][:num_modes], rotation[:, ::-1][:, :num_modes]
    return Modes(np.maximum(values - _SHIFT, _LEAST_EIGENVALUE), times(block, rotation))


def _inverse_root(degrees: Floats) -> Sparse:
    degrees = np.maximum(degrees, 0)
    return sparse.diags_array(((degrees + _DEGREE_FLOOR * degrees.mean() + 1e-12) ** -0.5).astype(np.float32))


def _orthonormal(block: Floats) -> Floats:
    """Columns that span the same space. Several times as fast as QR, and exact enough when repeated."""
    values, axes = np.linalg.eigh((block.T @ block).astype(np.float64))
    return times(block, axes / np.sqrt(np.maximum(values, 1e-6 * values[-1] + 1e-30)))
