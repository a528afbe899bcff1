"""Self-similarity: the ranges of T over which the partition function follows a power law."""

from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.limits import whole_number

_MIN_POINTS = 3  # any two points lie on a line
_MAX_SEGMENTS = 5
_STRAIGHT_ENOUGH = 0.005  # root mean square residual, as a share of the range of ln Z


class Segment(NamedTuple):
    """ln Z = slope ln T + intercept, from `low` to `high` topics inclusive."""

    low: int
    high: int
    slope: float
    intercept: float
    r_squared: float


def find_segments(
    num_topics: Integers, log_partition: Floats, num_segments: int | None
) -> tuple[Integers, Floats, tuple[Segment, ...]]:
    """Cut the points into the segments of least squared error, exactly, in O(points^2) a segment.

    Returns the finite points in rising order, and the segments.
    Neighbouring segments share a point. Unless given, their number is the one of least BIC, with all
    residuals under half a percent of the range counted alike: a smooth bend would always gain by more.
    """
    rising = np.argsort(num_topics)
    rising = rising[np.isfinite(log_partition[rising])]
    sizes, y = num_topics[rising], log_partition[rising]
    most = _MAX_SEGMENTS if num_segments is None else whole_number("num_segments", num_segments, 1)
    needed = 1 + (_MIN_POINTS - 1) * (num_segments or 1)
    if len(y) < needed:
        raise ValueError(f"{num_segments or 1} segment(s) need {needed} points; the curve has {len(y)}.")

    errors = _line_errors(np.log(sizes), y)
    least, previous_cuts, totals = np.where(np.arange(len(y)) == 0, 0, np.inf), [], []
    for _ in range(most):
        extended = least[:, None] + errors
        previous_cuts.append(extended.argmin(axis=0))
        least = extended.min(axis=0)
        totals.append(least[-1])
    if num_segments is None:
        variances = np.maximum(np.array(totals) / len(y), (_STRAIGHT_ENOUGH * np.ptp(y)) ** 2 + 1e-24)
        parameters = 3 * np.arange(1, most + 1)  # a slope, an intercept and an end
        num_segments = 1 + int(np.argmin(len(y) * np.log(variances) + parameters * np.log(len(y))))

    segments, last = [], len(y) - 1
    for cuts in reversed(previous_cuts[:num_segments]):
        first = cuts[last]
        segments.append(_fit_line(sizes[first : last + 1], y[first : last + 1]))
        last = first
    return sizes, y, tuple(reversed(segments))


def _line_errors(x: Floats, y: Floats) -> Floats:
    """[i, j] is the squared error of the best line through points i to j; infinite if they are too few."""
    errors = np.full((len(x), len(x)), np.inf)
    for first in range(len(x) - _MIN_POINTS + 1):
        u, v = x[first:] - x[first], y[first:] - y[first]
        sums = np.cumsum([np.ones_like(u), u, v, u * u, u * v, v * v], axis=1)
        n, su, sv, suu, suv, svv = sums[:, _MIN_POINTS - 1 :]
        explained = (suv - su * sv / n) ** 2 / (suu - su * su / n)
        errors[first, first + _MIN_POINTS - 1 :] = np.maximum(svv - sv * sv / n - explained, 0)
    return errors


def _fit_line(sizes: Integers, y: Floats) -> Segment:
    x = np.log(sizes)
    slope, intercept = np.polyfit(x, y, 1)
    r_squared = 1 - np.var(y - slope * x) / np.var(y) if np.ptp(y) else 1
    return Segment(int(sizes[0]), int(sizes[-1]), float(slope), float(intercept), float(r_squared))
