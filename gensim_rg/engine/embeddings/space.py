"""The sample's vectors as the flow takes them, and whether they hold any topics."""

import numpy as np

from ...runtime.arrays import Floats, Integers
from ..coupling.modes import CLEAR_GAP, slow_modes
from ..coupling.neighbours import nearest
from ..coupling.significance import SIGNIFICANT
from ..coupling.vectors import unit_rows

_KEY_WIDTH, _KEY_STEP = 8, 1e-3  # an encoder's result for one text varies by far less from batch to batch
_TESTED_DOCUMENTS, _TESTED_RANK = 2000, 8  # far enough for a few near copies to make no topic
_SHUFFLED_DOCUMENTS, _MOST_SHUFFLES = 2000, 20
_MODES_FOR_A_GAP = 200


def distinct_rows(vectors: Floats) -> Integers:
    """The rows that have a vector, without repeats. One in the other half would pass for replication."""
    filled = np.flatnonzero(vectors.any(axis=1))
    # A few projections, since among hundreds of coordinates one would nearly always round the other way.
    axes = np.random.default_rng(0).standard_normal((vectors.shape[1], _KEY_WIDTH), np.float32)
    keys = np.rint((vectors @ axes)[filled] / _KEY_STEP).astype(np.int32)
    return filled[sorted({key.tobytes(): row for row, key in enumerate(keys)}.values())]


def centred(vectors: Floats) -> Floats:
    """Without what all the documents share, and of length 1."""
    return unit_rows(vectors - vectors.mean(axis=0))


def has_topics(vectors: Floats, rng: np.random.Generator) -> bool:
    """Whether neighbours lie nearer than they do once each coordinate is shuffled. Rows come in random order.

    The shuffle is made after a random rotation, and again without one, since coordinates of unequal spread
    are no topics. Groups that differ along one axis survive the second, and are known by their gap.
    """
    real = centred(vectors[:_TESTED_DOCUMENTS])
    nearness = _nearness(real)

    def is_beyond(coordinates: Floats) -> bool:
        repeats = range(min(_SHUFFLED_DOCUMENTS // len(real), _MOST_SHUFFLES))
        chance = np.concatenate([_nearness(centred(rng.permuted(coordinates, axis=0))) for _ in repeats])
        error = chance.std() * np.sqrt(1 / len(real) + 1 / len(chance))
        return bool(nearness.mean() - chance.mean() >= SIGNIFICANT * (error + 1e-9))

    rotated = real @ np.linalg.qr(rng.standard_normal((real.shape[1],) * 2, np.float32))[0]
    return is_beyond(rotated) and (is_beyond(real) or has_separate_groups(real, rng))


def has_separate_groups(points: Floats, rng: np.random.Generator) -> bool:
    """Whether the vectors alone have a clear spectral gap."""
    modes = slow_modes(points, nearest(points).links(), min(_MODES_FOR_A_GAP, len(points) // 2), rng)
    return bool(modes.gaps()[1:].max(initial=0) >= CLEAR_GAP)


def _nearness(points: Floats) -> Floats:
    similarities = nearest(points).similarities
    return similarities[:, min(_TESTED_RANK, similarities.shape[1] // 2 + 1) - 1].astype(np.float64)
