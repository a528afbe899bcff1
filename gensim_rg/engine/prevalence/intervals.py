"""Means of documents' scores by group, with intervals that hold for rare topics and small groups."""

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from ...runtime.arrays import Floats, Integers

LEVEL = 0.95
_BORROWED = 10  # documents' worth of the variance within all groups, which steadies that of a small one


class GroupMeans:
    """Running sums, in O(groups x topics) memory."""

    def __init__(self, num_groups: int, num_topics: int) -> None:
        self._sizes, self._copies = np.zeros((2, num_groups, 1))
        self._sums, self._copied_sums, self._copied_squares = np.zeros((3, num_groups, num_topics))

    def add(self, scores: Floats, groups: Integers, copies: Integers) -> None:
        """`copies` is how often each document occurs in its group. Together those are one observation."""
        cells, shape = (groups, np.arange(len(groups))), (len(self._sizes), len(groups))
        once, copied = (
            sparse.csr_array((each, cells), shape) for each in (np.ones(len(groups)), 1.0 * copies)
        )
        self._sizes += once.sum(axis=1)[:, None]
        self._copies += copied.sum(axis=1)[:, None]
        self._sums += once @ scores
        self._copied_sums += copied @ scores
        self._copied_squares += copied @ np.square(scores, dtype=np.float64)

    def estimates(self, num_sampled: int) -> tuple[Floats, Floats, Floats]:
        """The (groups, topics) shares and the ends of their intervals; NaN for a group without documents.

        The scores were learnt from `num_sampled` documents. Further ones cannot make up for that error.
        """
        results = np.full((3, *self._sums.shape), np.nan)
        if (filled := self._sizes[:, 0] > 0).any():
            sizes, copies = self._sizes[filled], self._copies[filled]
            means = self._sums[filled] / sizes
            spread = (self._copied_squares[filled] - 2 * means * self._copied_sums[filled]) / copies
            shares = nearest_shares(means)
            observations = sizes**2 / copies
            unsampled = max(1 / num_sampled - 1 / observations.sum(), 0)
            low, high = _interval(means, np.maximum(spread + means**2, 0), observations, unsampled)
            results[:, filled] = shares, np.clip(low, 0, shares), np.clip(high, shares, 1)
        return results[0], results[1], results[2]


def nearest_shares(means: Floats) -> Floats:
    """Noise can take a mean below 0. The others make up for it in proportion, and so stay above 0."""
    positive = np.maximum(means, 0)
    return np.asarray(positive / positive.sum(axis=1, keepdims=True))


def _interval(means: Floats, variances: Floats, sizes: Floats, unsampled: float) -> tuple[Floats, Floats]:
    """Wilson's interval, for scores that need not be 0 or 1.

    It holds each share p that is near enough to the mean under the variance that p itself would bring: the
    measured one, plus `slope` x the change in p (1 - p). So a topic that a group never shows still gets room.
    """
    centres = np.clip(means, 0, 1)
    binomial, freedom = centres * (1 - centres), sizes - 1
    # One more observation of the widest kind covers the case where every group is a single document.
    slope = ((sizes * variances).sum(axis=0) + 0.25) / ((sizes * binomial).sum(axis=0) + 0.25)
    slope = np.where(freedom.sum() < len(sizes), 1, np.minimum(slope, 1))
    variances = (sizes * variances + _BORROWED * slope * binomial) / (freedom + _BORROWED)
    reach = stdtrit(freedom + 4 * _BORROWED, (1 + LEVEL) / 2) ** 2 * (1 / sizes + unsampled)
    # The roots of (p - centre)^2 = reach x (variance + slope x (p (1 - p) - binomial)), in p - centre.
    curvature, tilt = 1 + reach * slope, reach * slope * (0.5 - centres)
    root = np.sqrt(tilt**2 + curvature * reach * variances)
    return centres + (tilt - root) / curvature, centres + (tilt + root) / curvature
