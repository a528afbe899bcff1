"""The sample's vectors as the flow takes them, and whether they hold any topics."""

import numpy as np

from ...runtime.arrays import Floats, Integers
from ..coupling.neighbours import nearest
from ..coupling.vectors import unit_rows

_DECIMALS = 4  # an encoder's result for one text varies by less from batch to batch
_TESTED_DOCUMENTS, _TESTED_RANK = 2000, 8  # far enough for a few near copies to make no topic
_SHUFFLED_DOCUMENTS, _MOST_SHUFFLES = 2000, 20


def distinct_rows(vectors: Floats) -> Integers:
    """The rows that have a vector, without repeats. One in the other half would pass for replication."""
    filled = np.flatnonzero(vectors.any(axis=1))
    keys = np.rint(vectors[filled] * 10**_DECIMALS).astype(np.int16)
    return filled[sorted({key.tobytes(): row for row, key in enumerate(keys)}.values())]


def centred(vectors: Floats) -> Floats:
    """Without what all the documents share, and of length 1."""
    return unit_rows(vectors - vectors.mean(axis=0))


def vector_signal(vectors: Floats, rng: np.random.Generator) -> float:
    """How near the documents' neighbours are, in standard errors above chance. Rows come in random order.

    Chance is the same vectors with each coordinate shuffled, after a random rotation, without which
    groups that differ along one axis would survive.
    """
    real = centred(vectors[:_TESTED_DOCUMENTS])
    rotated = real @ np.linalg.qr(rng.standard_normal((real.shape[1],) * 2, np.float32))[0]
    repeats = min(_SHUFFLED_DOCUMENTS // len(real), _MOST_SHUFFLES)
    chance = np.concatenate([_nearness(centred(rng.permuted(rotated, axis=0))) for _ in range(repeats)])
    error = chance.std() * np.sqrt(1 / len(real) + 1 / len(chance))
    return float((_nearness(real).mean() - chance.mean()) / (error + 1e-9))


def _nearness(points: Floats) -> Floats:
    similarities = nearest(points).similarities
    return similarities[:, min(_TESTED_RANK, similarities.shape[1] // 2 + 1) - 1].astype(np.float64)
