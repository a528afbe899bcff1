"""Splitting the lowest groups of a hierarchy, for moves and merges to refine."""

import math
from collections.abc import Container

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from ...runtime.parallel import checkpoint
from .hierarchy import DOCUMENTS, SIDES, Hierarchy
from .pooling import Rows, count_groups

_POWER_STEPS, _UPPER_POWER_STEPS = 8, 2  # the networks of groups are denser, with clearer axes
_LEAST_DISTANCE = 0.3  # standard deviations from the group's centre
_LEAST_DEGREE = 3


def split_groups(hierarchy: Hierarchy, limits: dict[int, int], rng: np.random.Generator) -> Hierarchy:
    """Split each group of the sides in `limits`, or a random few where a side would pass its limit.

    The new group takes the smaller end of the old one's main axis, without the nodes whose few edges
    say little. Rare words are cheapest together in a large group, which moves are slow to rebuild.
    """
    axes = _main_axes(hierarchy, limits, rng)
    for side, limit in limits.items():
        labels, num_groups = hierarchy.labels[side][0], hierarchy.num_groups[side]
        axis, degrees = axes[side], hierarchy.network.degrees[side]
        ends = np.where(np.bincount(labels, np.sign(axis)) > 0, -1, 1)
        ends *= rng.permutation(num_groups) < limit - num_groups
        leaves = (axis * ends[labels] > _LEAST_DISTANCE) & (degrees >= min(_LEAST_DEGREE, degrees.mean()))
        halves = labels + num_groups * leaves
        hierarchy = hierarchy.relabelled(side, halves, np.tile(np.arange(num_groups), 2))
    return hierarchy


def _main_axes(hierarchy: Hierarchy, sides: Container[int], rng: np.random.Generator) -> list[Floats]:
    """Each node's place on its group's first axis of correspondence analysis, by power iteration.

    Centring and scaling within groups lets one vector serve them all. The mean degree is added to each
    degree, or an axis would single out a few rare nodes.
    """
    network = hierarchy.network
    axes: list[Floats] = [rng.standard_normal(len(degrees)) for degrees in network.degrees]
    labels = [levels[0] * np.int32(side in sides) for side, levels in enumerate(hierarchy.labels)]
    counts = network.rows[DOCUMENTS]
    for side in SIDES * (_POWER_STEPS if network.finest else _UPPER_POWER_STEPS):
        checkpoint()
        pull = _pull(Rows(counts.indptr, counts.indices, counts.data), axes[1 - side], len(axes[side]), side)
        axes[side] = _standardized(pull, labels[side], network.degrees[side])
    return axes


@kernel
def _pull(counts: Rows, other: Floats, size: int, side: int) -> Floats:
    """Each node's sum of its neighbours' places. Words' own rows are too short to run through quickly."""
    pull = np.zeros(size)
    for document in range(len(counts.indptr) - 1):
        cells = range(np.uint32(counts.indptr[document]), np.uint32(counts.indptr[document + 1]))
        if side == DOCUMENTS:
            total = 0.0
            for cell in cells:
                total += counts.data[cell] * other[np.uint32(counts.indices[cell])]
            pull[document] = total
        else:
            place = other[document]
            for cell in cells:
                pull[np.uint32(counts.indices[cell])] += counts.data[cell] * place
    return pull


@kernel
def _standardized(pull: Floats, labels: Integers, degrees: Integers) -> Floats:
    """The pull per edge, with mean 0 and variance 1 over each group's edges."""
    axis, moments, mean_degree = np.zeros(len(pull)), np.zeros((count_groups(labels), 4)), 0.0
    for node in range(len(pull)):
        own = moments[np.uint32(labels[node])]
        own[0] += degrees[node]
        own[1] += pull[node]
        mean_degree += degrees[node] / len(pull)
    for node in range(len(pull)):
        own, degree = moments[np.uint32(labels[node])], degrees[node]
        axis[node] = place = (pull[node] - degree * own[1] / own[0]) / (degree + mean_degree)
        own[2] += degree * place
        own[3] += degree * place * place
    for own in moments:
        own[2] /= own[0]
        own[3] = 1 / math.sqrt(max(own[3] / own[0] - own[2] * own[2], 1e-20))
    for node in range(len(pull)):
        own = moments[np.uint32(labels[node])]
        axis[node] = (axis[node] - own[2]) * own[3]
    return axis
