"""From what the flow measured to the support for each number of topics, and from that to an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...runtime.arrays import Floats, Integers
from .modes import CLEAR_GAP
from .tuning import TUNED, Tuning

_NOISE_WIDTH = 0.15  # in ln T: measurements at neighbouring sizes differ mostly by luck
_TOLERANCE = 0.5  # in ln T: a size also gains from the support for those near it
_LEAST_NEARNESS = 2e-3  # so that a gap far from the hill can still decide
_DISTINCT = 1.5  # two sizes within this factor are one scale
_LOCAL_PEAK = 0.7  # of the highest peak, for another to count as a scale


@dataclass(frozen=True, eq=False)
class Evidence:
    """What was measured at each of `sizes`, which rise.

    Attributes
    ----------
    cohesion : the modularity of the topics among the documents' neighbours. With embeddings, the factor
        by which the topics narrow down where a link leads.
    halves : the adjusted mutual information between the topics of two halves of the documents.
    runs : the adjusted Rand index between runs.
    imbalance : T times the sum of the topics' squared shares, which is 1 if they are equal.
    gaps : element T - 1 is the strength of the spectral gap at T, for every T up to the largest size.
    """

    sizes: Integers
    cohesion: Floats
    halves: Floats
    runs: Floats
    imbalance: Floats
    gaps: Floats

    def terms(self) -> Floats:
        """(largest size - 1, 6): what the score weighs, in the order of `Tuning`, for T = 2, 3, ..."""
        measured, wanted = np.log(self.sizes), np.log(np.arange(2, self.sizes[-1] + 1))
        closeness = np.exp(-0.5 * ((measured[:, None] - measured) / _NOISE_WIDTH) ** 2)
        smoothing = closeness / closeness.sum(axis=1, keepdims=True)
        halves = (smoothing @ self.halves) ** 2  # says more where the halves nearly agree
        columns = (
            np.log(np.maximum(self.cohesion, 1e-3)),
            halves,
            halves * measured,  # agreement on many topics says more than on few
            -np.log(1.1 - smoothing @ self.runs),
            smoothing @ np.log(self.imbalance),
            measured,
        )
        return np.column_stack([np.interp(wanted, measured, each) for each in columns])

    def support(self, tuning: Tuning = TUNED) -> Floats:
        """Element T - 1 is the weight of evidence for T topics: a broad hill, with a spike at a clear gap."""
        terms, sizes = self.terms(), np.arange(2, self.sizes[-1] + 1)
        score = terms @ np.array(tuning[: terms.shape[1]])
        nearness = np.exp(-0.5 * (np.log(sizes[:, None] / sizes) / _TOLERANCE) ** 2) + _LEAST_NEARNESS
        score = np.log(nearness @ (np.exp(score - score.max()) / sizes))
        score += np.maximum(self.gaps[1:] - CLEAR_GAP, 0)
        weights = np.exp(score - score.max())
        return np.concatenate([[0], weights / weights.sum()])


def peak(support: Floats) -> int:
    return int(support.argmax()) + 1


def interval(support: Floats, level: float, also: Sequence[int] = ()) -> tuple[int, int]:
    """The range of the sizes with this share of the peak's support, and of `also`."""
    plausible = [*(np.flatnonzero(support >= level * support.max()) + 1).tolist(), *also]
    return min(plausible), max(plausible)


def other_scales(evidence: Evidence, support: Floats) -> tuple[int, ...]:
    """Sizes apart from the answer with a clear gap, or that lead the support for some way around them."""
    sizes, scales = np.arange(1, len(support) + 1), [peak(support)]
    is_near = np.maximum(sizes[:, None], sizes) <= _DISTINCT * np.minimum(sizes[:, None], sizes)
    is_peak = (support >= (is_near * support).max(axis=1)) & (support >= _LOCAL_PEAK * support.max())
    candidates = sizes[(is_peak | (evidence.gaps >= CLEAR_GAP)) & (sizes > 1)]
    for size in candidates[np.argsort(-support[candidates - 1], kind="stable")].tolist():
        if not is_near[size - 1, np.array(scales) - 1].any():
            scales.append(size)
    return tuple(sorted(scales[1:]))
