"""The coupling between documents, and its slow modes: the directions in which whole groups differ."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Sparse
from ...runtime.kernels import summing_kernel
from ...runtime.parallel import run_slices
from ...runtime.simd import HAS_FAST_PAIRS, VECTOR_SIZE
from .packed import WIDE_PANEL, rounded_product
from .panels import WHOLE_LENGTH
from .subspace import cross_products, inverse_root, orthonormal, scaled
from .vectors import Vectors, spans, squared_lengths, times, transposed

CLEAR_GAP = 7.0  # real text seldom has a stronger one, and planted topics seldom a weaker
_SHIFT = 0.1  # keeps negative eigenvalues from outgrowing the small positive ones
# Steps between orthonormalisations, and the leading columns to which they apply the coupling of all pairs.
# Fewer leave the leading modes depending on the seed enough to move the answer.
_ROUNDS = ((3, 0), (3, 0), (3, 2 * WIDE_PANEL))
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

        Rows have length `WHOLE_LENGTH`, unless the spectrum has a clear gap. Then they share one scale, and
        are longer in a small topic, so that the noise in a dominant topic cannot outweigh it.
        """
        values = self.values[: 4 * num_topics + 32]
        beyond = np.minimum(1, values / values[:num_topics][-1]) ** _FADING
        weights = (beyond / (1 + np.arange(len(values)) / num_topics)).astype(np.float32)
        width = -(-len(values) // VECTOR_SIZE) * VECTOR_SIZE
        points = np.zeros((len(self.vectors), width), np.int16 if HAS_FAST_PAIRS else np.float32)
        _weigh(self.vectors, weights, self._least_length, points)
        return points

    @cached_property
    def _least_length(self) -> float:
        """Shorter rows are scaled as if they were this long. A gap after the first mode counts too."""
        return math.sqrt(squared_lengths(self.vectors).max()) if self.gaps().max() > CLEAR_GAP else 1e-20

    def leverage(self, num_topics: int) -> Floats:
        """Each document's part in the leading modes. A topic's documents add up to about 1, however few."""
        return squared_lengths(self.vectors[:, :num_topics])


@summing_kernel
def _weigh(vectors: Floats, weights: Floats, least_length: float, points: Floats) -> None:
    for row in range(len(points)):
        squared = np.float32(0)
        for i in range(len(weights)):
            squared += (vectors[row, i] * weights[i]) ** 2
        scale = np.float32(WHOLE_LENGTH / max(math.sqrt(squared), least_length))
        for i in range(len(weights)):
            points[row, i] = np.rint(vectors[row, i] * weights[i] * scale)


def slow_modes(vectors: Vectors, links: Sparse, num_modes: int, rng: np.random.Generator) -> Modes:
    """By subspace iteration on the sum of two couplings, each normalised as D^-1/2 W D^-1/2.

    One W holds the links to neighbours, which show small topics. The other holds the dot products of all
    pairs of different documents, which show broad ones, and is never formed. Dense vectors do without it:
    their neighbours already reach across a broad topic, and it only blurs the rest.

    The second costs several times the first and adds little to later modes, so it comes in only at the end.
    """
    size = vectors.shape[0]
    near = scaled(links, scale := inverse_root(links.sum(axis=1)))
    near.data *= scale[near.indices]
    near = compact(near + sparse.diags_array(np.full(size, _SHIFT, np.float32)))
    if not sparse.issparse(vectors):
        vectors = compact(sparse.csr_array((size, 1)))
    degrees = vectors @ vectors.sum(axis=0) - squared_lengths(vectors)
    far = scaled(vectors, inverse_root(degrees))
    far_columns, diagonal = transposed(far), squared_lengths(far)[:, None]

    def couple(block: Floats, steps: int, num_broad: int) -> Floats:
        coupled = np.empty_like(block)

        def fill(span: slice) -> None:
            panel = block[:, span]
            if span.start < num_broad and far.nnz:
                for _ in range(steps):
                    summed = rounded_product([near], panel)
                    summed += rounded_product([far, far_columns], panel)
                    summed[:, : panel.shape[1]] -= diagonal * panel
                    panel = summed
            else:
                panel = rounded_product([near] * steps, panel)
            coupled[:, span] = panel[:, : span.stop - span.start]

        run_slices(fill, spans(block.shape[1], WIDE_PANEL))
        return coupled

    width = num_modes + _SPARE_MODES
    block: Floats
    if size <= width:
        block = np.eye(size, dtype=np.float32)
    else:
        block = rng.random((size, width), dtype=np.float32) - np.float32(0.5)
        for steps, num_broad in _ROUNDS:
            block = orthonormal(couple(block, steps, num_broad))
    coupled = couple(block, 1, width)
    values, rotation = np.linalg.eigh(cross_products(block, coupled))
    values, rotation = values[::-1][:num_modes], rotation[:, ::-1][:, :num_modes]
    axes = times(coupled, rotation)
    axes /= np.sqrt(squared_lengths(axes.T)) + 1e-20
    return Modes(np.maximum(values - _SHIFT, _LEAST_EIGENVALUE), axes)
