"""The sample's vectors as the flow takes them, and whether they hold any topics."""

from collections.abc import Iterable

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
_GROUPS_ON_AN_AXIS = 10
_EVIDENT = 2  # standard errors; a smaller allowance would only add noise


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
    tested = unit_rows(vectors[:_TESTED_DOCUMENTS])
    real, repeats = centred(tested), range(min(_SHUFFLED_DOCUMENTS // len(tested), _MOST_SHUFFLES))
    nearness = _nearness(real)

    def shuffled(coordinates: Floats) -> Floats:
        """Of length 1 before they are centred, as the real ones were."""
        return unit_rows(rng.permuted(coordinates, axis=0))

    def pooled(samples: Iterable[Floats]) -> Floats:
        return np.concatenate([_nearness(centred(each)) for each in samples])

    rotated = tested @ np.linalg.qr(rng.standard_normal((real.shape[1],) * 2, np.float32))[0]
    if _lead(nearness, pooled(shuffled(rotated) for _ in repeats)) < SIGNIFICANT:
        return False
    # Scaling to length 1 ties even independent coordinates together. A second shuffle shows how much.
    once = [shuffled(tested) for _ in repeats]
    chance, twice = pooled(once), pooled(map(shuffled, once))
    if _lead(chance, twice) > _EVIDENT:
        chance += chance.mean() - twice.mean()
    most = max(real.shape[1] - 1, _GROUPS_ON_AN_AXIS)  # even noise has a gap, after a mode for each dimension
    return _lead(nearness, chance) >= SIGNIFICANT or has_separate_groups(real, rng, most)


def has_separate_groups(points: Floats, rng: np.random.Generator, most: int = _MODES_FOR_A_GAP) -> bool:
    """Whether the vectors alone have a clear spectral gap, at no more than `most` groups."""
    modes = slow_modes(points, nearest(points).links(), min(_MODES_FOR_A_GAP, len(points) // 2), rng)
    return bool(modes.gaps()[1:most].max(initial=0) >= CLEAR_GAP)


def _nearness(points: Floats) -> Floats:
    similarities = nearest(points).similarities
    return similarities[:, min(_TESTED_RANK, similarities.shape[1] // 2 + 1) - 1].astype(np.float64)


def _lead(nearness: Floats, chance: Floats) -> float:
    """In standard errors."""
    error = chance.std() * np.sqrt(1 / len(nearness) + 1 / len(chance))
    return float((nearness.mean() - chance.mean()) / (error + 1e-9))
