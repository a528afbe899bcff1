"""The topics of any documents, from their vectors: a linear discriminant at every size."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg, optimize, special

from ...runtime.arrays import Floats, Integers, Sparse
from ..coupling.vectors import topic_sums

_CALIBRATION_DOCUMENTS = 2000
_LOG_SHARPNESS_BOUNDS = -6.0, 2.0
_ABSENT = -1e9  # the score of a topic that has no documents


@dataclass(frozen=True, eq=False)
class Centroids:
    """The (topics, dimensions) sums of each topic's whitened vectors, and how many there were."""

    sums: Floats
    sizes: Floats
    sharpness: float

    @classmethod
    def fit(cls, whitened: Floats, labels: Integers, num_topics: int) -> "Centroids":
        """The sharpness is that under which `labels` are likeliest, each judged without its own vector."""
        sizes = np.bincount(labels, minlength=num_topics).astype(np.float32)
        plain = cls(topic_sums(whitened, labels, num_topics), sizes, 1.0)
        rows = np.flatnonzero(sizes[labels] > 1)[:_CALIBRATION_DOCUMENTS]
        points, own = whitened[rows], labels[rows]
        others = (plain.sums[own] - points) / (sizes[own, None] - 1)
        scores, own_scores = plain.scores(points), np.einsum("dm,dm->d", others, points - others / 2)
        scores[np.arange(len(rows)), own] = own_scores
        best = scores.max(axis=1)
        scores, shortfall = scores - best[:, None], (best - own_scores).sum()

        def loss(log_sharpness: float) -> float:
            sharpness = np.float32(np.exp(log_sharpness))
            weights = np.exp(np.maximum(sharpness * scores, -50))
            return float(sharpness * shortfall + np.log(weights.sum(axis=1)).sum())

        found = optimize.minimize_scalar(loss, bounds=_LOG_SHARPNESS_BOUNDS, options={"xatol": 0.05})
        return replace(plain, sharpness=float(np.exp(found.x)))

    def merged(self, summing: Sparse) -> "Centroids":
        sums, sizes = ((summing @ each).astype(np.float32) for each in (self.sums, self.sizes))
        return Centroids(sums, sizes, self.sharpness)

    def scores(self, whitened: Floats) -> Floats:
        """Minus half the squared distance to each topic's mean, but for a constant for each document."""
        means = self.sums / np.maximum(self.sizes, 1)[:, None]
        return np.asarray(whitened @ means.T + np.where(self.sizes, -(means**2).sum(axis=1) / 2, _ABSENT))


@dataclass(frozen=True, eq=False)
class Whitening:
    """Takes the centre away, and shrinks the directions in which documents of one topic differ."""

    centre: Floats
    matrix: Floats

    @classmethod
    def fit(cls, vectors: Floats, labels: Integers) -> "Whitening":
        """Half of the covariance is taken to be the same in all directions, so few documents suffice."""
        size, width = int(labels.max()) + 1, vectors.shape[1]
        means = topic_sums(vectors, labels, size) / np.maximum(np.bincount(labels), 1)[:, None]
        residuals = vectors - means.astype(np.float32)[labels]
        covariance = (residuals.T @ residuals).astype(np.float64) / len(vectors)
        covariance += (np.trace(covariance) + 1e-4) / width * np.eye(width)
        root = linalg.cholesky(covariance / 2)
        return cls(vectors.mean(axis=0), linalg.solve_triangular(root, np.eye(width)).astype(np.float32))

    def __call__(self, vectors: Floats) -> Floats:
        return np.asarray((vectors - self.centre) @ self.matrix)


@dataclass(frozen=True, eq=False)
class VectorLabeller:
    """A document's result does not depend on the others beside it."""

    whitening: Whitening
    centroids: Centroids

    def mixtures(self, vectors: Floats) -> Floats:
        """(documents, topics) probabilities that sum to 1, or zeros for a vector of zeros."""
        scores = self.centroids.sharpness * self.centroids.scores(self.whitening(vectors))
        return np.asarray(special.softmax(scores, axis=1) * vectors.any(axis=1, keepdims=True), np.float32)

    def closeness(self, vectors: Floats, topics: Integers) -> Floats:
        """The cosine of each document with its topic, from 0 for the opposite direction to 1."""
        points, directions = self.whitening(vectors), self.centroids.sums[topics]
        lengths = np.linalg.norm(points, axis=1) * np.linalg.norm(directions, axis=1)
        return np.asarray(0.5 + 0.5 * np.einsum("dm,dm->d", points, directions) / np.maximum(lengths, 1e-20))
