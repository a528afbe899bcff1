"""One answer from several models."""

from collections.abc import Sequence

import numpy as np

from ..runtime.arrays import Floats
from .coupling.support import ROOM, Evidence, quantile

_CLEAR_GAP = 2.0
_HIGH_PEAK, _CLEAR_DIP = 0.8, 0.05  # of the best cohesion
_DISTINCT = 1.5  # two sizes within this factor are one scale


def pool(supports: Sequence[Floats]) -> Floats:
    """The mean of supports of different lengths."""
    length = max(map(len, supports))
    return np.asarray(np.mean([np.pad(each, (0, length - len(each))) for each in supports], axis=0))


def best_guess(support: Floats) -> int:
    """The T of least expected sqrt|ln ratio| to the truth: a spike, or else a plateau's middle."""
    log_sizes = np.log(np.arange(1, len(support) + 1))
    return int((np.sqrt(np.abs(log_sizes[:, None] - log_sizes)) @ support).argmin()) + 1


def answer(supports: Sequence[Floats]) -> tuple[int, tuple[int, int]]:
    """The best guess under the pooled support, and an interval that holds every model's own.

    One model's interval spans 95% of its support, to allow for the luck of its fit. More models take
    that luck away, so theirs tends to 92%; if they disagree, the pooled support is itself wider.
    """
    pooled, tail = pool(supports), 0.04 - 0.015 / len(supports)
    guesses = [best_guess(support) for support in (pooled, *supports)]
    interval = min(quantile(pooled, tail), *guesses), max(quantile(pooled, 1 - tail), *guesses)
    return guesses[0], interval


def other_scales(evidence: Sequence[Evidence], num_topics: int) -> tuple[int, ...]:
    """Sizes apart from the answer that have a clear spectral gap, or a peak of cohesion of their own."""
    length = min(len(each.gap) for each in evidence)
    gap = np.exp(np.mean([np.log(each.gap[:length]) for each in evidence], axis=0))
    cohesion = np.mean([each.cohesion[:length] / each.cohesion.max() for each in evidence], axis=0)
    candidates = [index for index in np.argsort(-gap, kind="stable") if gap[index] >= _CLEAR_GAP]
    main = min(num_topics, length) - 1
    padded = np.pad(cohesion, 1, mode="edge")
    is_peak = (cohesion > padded[:-2]) & (cohesion >= padded[2:]) & (np.arange(length) < ROOM * length)
    peaks = np.flatnonzero(is_peak & (cohesion >= _HIGH_PEAK))
    for index in peaks[np.argsort(-cohesion[peaks])].tolist():
        if cohesion[index] - cohesion[min(index, main) : max(index, main) + 1].min() >= _CLEAR_DIP:
            candidates.append(index)
    scales = [num_topics]
    for size in (int(index) + 1 for index in candidates if cohesion[index] >= 0.5):
        if all(max(size, other) > _DISTINCT * min(size, other) for other in scales):
            scales.append(size)
    return tuple(sorted(scales[1:]))


def region_of_minima(minima: Sequence[int]) -> tuple[int, tuple[int, int]]:
    """The paper's consensus (section 3.9): the median and range of the minima that lie together.

    Together means the largest group within a factor of two, if that is more than half of them.
    """
    ordered = sorted(minima)
    group = max(([other for other in ordered if low <= other <= 2 * low] for low in ordered), key=len)
    region = group if 2 * len(group) > len(ordered) else ordered
    return round(float(np.median(region))), (region[0], region[-1])
