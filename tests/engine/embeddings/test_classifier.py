import numpy as np
import pytest
from scipy import sparse

from gensim_rg.engine.embeddings.classifier import Centroids, VectorLabeller, Whitening

from .blobs import blobs


def test_probabilities_are_right_as_often_as_they_say():
    vectors, labels = blobs(6000, 6, 30, 0.3)
    whitening = Whitening.fit(vectors[:600], labels[:600])
    labeller = VectorLabeller(whitening, Centroids.fit(whitening(vectors[:600]), labels[:600], 6))
    shares = labeller.mixtures(vectors[600:])
    accuracy = (shares.argmax(axis=1) == labels[600:]).mean()
    assert 0.5 < accuracy < 0.9 and shares.max(axis=1).mean() == pytest.approx(accuracy, abs=0.04)


def test_merged_centroids_score_by_distance_to_the_merged_means():
    vectors, labels = blobs(200, 4, 8, 1)
    merged = Centroids.fit(vectors, labels, 4).merged(sparse.csr_array([[1, 1, 0, 0], [0, 0, 1, 1]]))
    first, second = (((vectors - vectors[labels // 2 == t].mean(axis=0)) ** 2).sum(axis=1) for t in (0, 1))
    np.testing.assert_allclose(np.diff(merged.scores(vectors))[:, 0], (first - second) / 2, atol=1e-4)
